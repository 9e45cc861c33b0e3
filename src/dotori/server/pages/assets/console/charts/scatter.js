// Named points on two measures.

import { svg } from "../../dom.js";
import { Labels, canvas, colour, gridLines, label, scale } from "./plot.js";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 48, 20, 30, 44];

/** Each point has a `name`, `x` and `y`. One that `stands out` is larger, and named first. */
export function scatter({ points, xName, yName, format }) {
  const draw = (width) => {
    const x = scale(
      points.map((point) => point.x),
      LEFT,
      width - RIGHT,
      { count: 5 },
    );
    const y = scale([0, ...points.map((point) => point.y)], HEIGHT - BOTTOM, TOP, { count: 5 });
    const dots = points
      .toSorted((a, b) => b.standsOut - a.standsOut)
      .map((point) => ({ ...point, cx: x(point.x), cy: y(point.y), r: point.standsOut ? 7 : 4.5 }));
    const labels = new Labels(width, HEIGHT - BOTTOM);
    for (const { cx, cy, r } of dots) labels.avoid(cx, cy, r);
    const dot = ({ name, cx, cy, r, standsOut, ...point }) =>
      svg(
        "circle",
        { class: `dot ${colour(standsOut ? 0 : 1)}`, cx, cy, r },
        svg("title", {}, `${name}: ${yName} ${format(point.y)}, ${xName} ${format(point.x)}`),
      );
    return [
      gridLines(y, LEFT, width - RIGHT, format),
      x.ticks.map((tick) => label(x(tick), HEIGHT - BOTTOM + 18, format(tick))),
      label(0, 12, `↑ ${yName}`, "start"),
      label(width - RIGHT, HEIGHT - 4, `${xName} →`, "end"),
      dots.toReversed().map(dot),
      dots.map(({ name, cx, cy, r }) => labels.beside(cx, cy, r, name)),
    ];
  };
  return canvas(HEIGHT, { "aria-label": `${yName}, ${xName}` }, draw);
}
