// A directed graph, in which each node's area shows its weight.

import { svg } from "../../dom.js";
import { arranged } from "./forces.js";
import { Labels, canvas, label } from "./plot.js";

const HEIGHT = 560;
const NAME_LENGTH = 24;
const MOST_NAMES = 30;
const NUMBERED_RADIUS = 11;

/**
 * Each node has a `name`, a `weight` and an `href`, and the heaviest comes first. A link is a pair of
 * places in `nodes`. The chart's `highlight(place)` brings out one node and its neighbours.
 */
export function network({ title, nodes, links, centre }) {
  let [dots, lines] = [[], []];

  const highlight = (place) => {
    const near = new Set([place, ...links.filter((link) => link.includes(place)).flat()]);
    dots.forEach((dot, number) => dot.classList.toggle("far", place != null && !near.has(number)));
    links.forEach(([source, target], number) => {
      const kind = source === place ? "outgoing" : target === place ? "incoming" : "far";
      lines[number].setAttribute("class", place == null ? "link" : `link ${kind}`);
    });
  };

  const draw = (width) => {
    const total = nodes.reduce((sum, { weight }) => sum + weight, 0) || 1;
    const area = Math.min((0.05 * width * HEIGHT) / total, 3_600 / nodes[0].weight);
    const radii = nodes.map(({ weight }) => Math.max(Math.sqrt((area * weight) / Math.PI) || 0, 3));
    const places = arranged(radii, links, width, HEIGHT);
    const labels = new Labels(width, HEIGHT);
    for (const { x, y, radius } of places) labels.avoid(x, y, radius * 0.8);
    lines = links.map(([source, target]) => arrow(places[source], places[target]));
    dots = nodes.map(({ name, href }, place) => {
      const { x, y, radius } = places[place];
      const events = {
        onpointerenter: () => highlight(place),
        onpointerleave: () => highlight(null),
      };
      return svg(
        "a",
        // The table beside the chart has the same links, for the keyboard.
        { href, tabindex: -1, class: place === centre ? "node centre" : "node", ...events },
        svg("title", {}, name),
        svg("circle", { cx: x, cy: y, r: radius }),
        radius >= NUMBERED_RADIUS && label(x, y + 4, place + 1, "middle", "place"),
        place < MOST_NAMES && labels.beside(x, y, radius, shortened(name)),
      );
    });
    const opacity = Math.min(Math.max(12 / Math.sqrt(links.length || 1), 0.15), 1);
    chart.style.setProperty("--link-opacity", opacity);
    return [lines, dots.toReversed()];
  };

  const chart = canvas(HEIGHT, { "aria-label": title }, draw);
  return Object.assign(chart, { highlight });
}

/** From the rim of one node to the rim of another. */
function arrow(from, to) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const away = ({ x, y }, distance, turn = 0) => ({
    x: x + distance * Math.cos(angle + turn),
    y: y + distance * Math.sin(angle + turn),
  });
  const tip = away(to, -to.radius - 2);
  const [start, end, left, right] = [
    away(from, from.radius),
    tip,
    away(tip, -7, 0.4),
    away(tip, -7, -0.4),
  ].map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return svg("path", { class: "link", d: `M${start}L${end}M${left}L${end}L${right}` });
}

const shortened = (name) =>
  [...name].length > NAME_LENGTH ? `${[...name].slice(0, NAME_LENGTH - 1).join("")}…` : name;
