// What the charts share: scales, axes, legends, and drawing at the size that there is room for.

import { fill, h, svg } from "../../dom.js";
import { styled } from "../parts/layout.js";

export const COLOURS = 12;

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

/** Right, left, below, above, and then the corners. */
const DIRECTIONS = [0, 4, 2, 6, 7, 1, 5, 3].map((eighth) => (eighth * Math.PI) / 4);

const isWide = (letter) => letter > "\u2e7f";

/** Gives labels their places, first come first served, so that none covers another. */
export class Labels {
  #taken = [];

  constructor(width, height) {
    Object.assign(this, { width, height });
  }

  avoid(x, y, radius) {
    this.#taken.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /** A label beside a dot, or null if there is no room. One that stands off has a line to its dot. */
  beside(x, y, radius, text) {
    const length = [...text].reduce((sum, letter) => sum + (isWide(letter) ? 12 : 7), 0);
    for (const gap of [radius + 4, radius + 24]) {
      for (const angle of DIRECTIONS) {
        const [across, down] = [Math.cos(angle), Math.sin(angle)];
        const side = Math.round(across);
        const [endX, endY] = [x + gap * across, y + gap * down];
        const [left, top] = [endX + ((side - 1) * length) / 2, endY + 7 * (Math.round(down) - 1)];
        const box = [left, top, left + length, top + 14];
        if (!this.#isFree(box)) continue;
        this.#taken.push(box);
        const leader = { x1: x + radius * across, y1: y + radius * down, x2: endX, y2: endY };
        return [
          gap > radius + 4 && svg("line", { ...leader, class: "leader" }),
          label(endX, top + 11, text, ["end", "middle", "start"][side + 1], "name"),
        ];
      }
    }
    return null;
  }

  #isFree([left, top, right, bottom]) {
    const isInside = left >= 0 && top >= 0 && right <= this.width && bottom <= this.height;
    return (
      isInside &&
      !this.#taken.some(([l, t, r, b]) => left < r && l < right && top < b && t < bottom)
    );
  }
}
