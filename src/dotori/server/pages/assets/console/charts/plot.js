// What the charts share: scales, axes, legends, and drawing at the size that there is room for.

import { fill, h, svg } from "../../dom.js";
import { styled } from "../parts/layout.js";

const COLOURS = 8;

/** The class that gives a series its colour, as `--series`. */
export const colour = (number) => `series-${number % COLOURS}`;

export const legend = (entries) =>
  h(
    "ul",
    { class: "legend" },
    entries.map(([name, number]) => h("li", { class: colour(number) }, name)),
  );

/** `draw(width)` gives the shapes. They are drawn anew at each width, so that text keeps its size. */
export function canvas(height, attributes, draw) {
  const drawing = svg("svg", { role: "img", ...attributes, height, width: "100%" });
  const holder = styled(h("div", { class: "chart" }, drawing), { height: `${height}px` });
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) fill(drawing, draw(contentRect.width));
  }).observe(holder);
  return holder;
}

/** From values to pixels. The domain is widened to round `ticks`. */
export function scale(values, from, to, { count = 3, leastStep = 0 } = {}) {
  const known = values.filter(Number.isFinite);
  const [least, most] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
  const rough = Math.max((most - least || Math.abs(most) || 1) / count, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(least / step);
  const steps = Math.max(Math.ceil(most / step) - first, 1);
  const place = (value) => from + ((value / step - first) / steps) * (to - from);
  place.ticks = Array.from({ length: steps + 1 }, (_, number) => (first + number) * step);
  return place;
}

export const label = (x, y, text, anchor = "middle", kind = "tick") =>
  svg("text", { x, y, "text-anchor": anchor, class: kind }, text);

export const gridLines = (y, left, right, format) =>
  y.ticks.map((tick) => [
    svg("line", {
      x1: left,
      x2: right,
      y1: y(tick),
      y2: y(tick),
      class: tick ? "grid" : "grid zero",
    }),
    label(left - 8, y(tick) + 4, format(tick), "end"),
  ]);

/** Gives labels their places, first come first served, so that none covers another. */
export class Labels {
  #taken = [];

  constructor(width, height) {
    Object.assign(this, { width, height });
  }

  avoid(x, y, radius) {
    this.#taken.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /** A label beside a dot, or null if there is no room. */
  beside(x, y, radius, text) {
    const length = [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 12 : 7), 0);
    const [gap, centred] = [radius + 4, x - length / 2];
    const corners = [
      [x + gap, y - 7],
      [x - gap - length, y - 7],
      [centred, y + gap],
      [centred, y - gap - 14],
    ];
    const box = corners
      .map(([left, top]) => [left, top, left + length, top + 14])
      .find((box) => this.#isFree(box));
    if (!box) return null;
    this.#taken.push(box);
    const isLeft = box[2] < x;
    const [at, anchor] = box[0] > x ? [box[0], "start"] : isLeft ? [box[2], "end"] : [x, "middle"];
    return label(at, box[1] + 11, text, anchor, "name");
  }

  #isFree([left, top, right, bottom]) {
    const isInside = left >= 0 && top >= 0 && right <= this.width && bottom <= this.height;
    return (
      isInside &&
      !this.#taken.some(([l, t, r, b]) => left < r && l < right && top < b && t < bottom)
    );
  }
}
