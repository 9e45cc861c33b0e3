// Values over time, as lines with optional bands, or as bars. The pointer or the arrow keys read them.

import { fill, h, svg } from "../../dom.js";
import { between } from "../language.js";
import { styled } from "../parts/layout.js";
import { canvas, colour, gridLines, label, legend, scale } from "./plot.js";

const [LEFT, TOP, BOTTOM, LABEL_ROOM] = [52, 8, 22, 130];

/**
 * `times` label the points. Each of `series` has a `name`, `values` with null for a gap, and
 * perhaps `bands` of [low, high]. `range` has the values to make room for, if not 0 and all.
 */
export function timeline({ title, times, series, format, asBars, range, height = 150 }) {
  const cursor = svg("line", { class: "cursor", y1: TOP, y2: height - BOTTOM });
  const readout = h("div", { class: "readout", "aria-live": "polite", hidden: true });
  const coloured = series.map((each, number) => ({ colour: number, ...each }));
  let x, width, read;

  const draw = (room) => {
    width = room;
    const slot = (width - LEFT) / times.length;
    x = Object.assign((place) => LEFT + slot * (place + 0.5), { slot });
    const values = range ?? [0, ...series.flatMap((each) => each.values)];
    const y = scale(values, height - BOTTOM, TOP, { leastStep: asBars ? 1 : 0 });
    const every = Math.ceil(LABEL_ROOM / slot);
    const isLabelled = (place) => place % every === every >> 1 && x(place) < width - 32;
    const plot = { x: LEFT, y: TOP - 4, width: width - LEFT, height: height - BOTTOM - TOP + 8 };
    return [
      gridLines(y, LEFT, width, format),
      times.map((time, place) => isLabelled(place) && label(x(place), height - 4, time)),
      // An inner drawing clips what lies outside the range.
      svg(
        "svg",
        { ...plot, viewBox: Object.values(plot).join(" ") },
        coloured.map((each) =>
          svg("g", { class: colour(each.colour) }, (asBars ? bars : line)(each, x, y)),
        ),
      ),
      cursor,
    ];
  };

  const point = (place) => {
    read = place == null ? null : Math.min(Math.max(place, 0), times.length - 1);
    readout.hidden = read == null;
    cursor.classList.toggle("shown", read != null);
    if (read == null) return;
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, x(read));
    const isRight = x(read) > width / 2;
    styled(readout, { left: `${x(read)}px`, translate: isRight ? "calc(-100% - 10px)" : "10px" });
    fill(
      readout,
      h("b", {}, times[read]),
      legend(coloured.map((each) => [reading(each, read, format), each.colour])),
    );
  };

  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) point((read ?? times.length) + step);
  };
  const onpointermove = ({ clientX, currentTarget }) =>
    point(Math.floor((clientX - currentTarget.getBoundingClientRect().left - LEFT) / x.slot));
  const leave = () => point(null);
  const events = { onkeydown, onpointermove, onpointerleave: leave, onblur: leave };
  const chart = canvas(height, { "aria-label": title, tabindex: 0, ...events }, draw);
  chart.append(readout);
  return chart;
}

function reading({ name, values, bands }, place, format) {
  const band = bands?.[place] ? ` (${between(...bands[place].map(format))})` : "";
  return `${name}: ${format(values[place])}${band}`;
}

function bars({ values }, x, y) {
  const width = Math.min(x.slot * 0.7, 36);
  return values.map((value, place) =>
    svg("rect", {
      class: "bar",
      x: x(place) - width / 2,
      y: y(value),
      width,
      height: y(0) - y(value),
      rx: 2,
    }),
  );
}

function line({ values, bands = [] }, x, y) {
  const outline = (places, valueAt) => places.map((place) => `${x(place)},${y(valueAt(place))}`);
  const band = (places) => [
    ...outline(places, (place) => bands[place][0]),
    ...outline(places, (place) => bands[place][1]).reverse(),
  ];
  return [
    unbroken(bands).map((places) =>
      svg("polygon", { class: "band", points: band(places).join(" ") }),
    ),
    unbroken(values).map((places) => [
      svg("polyline", {
        class: "line",
        points: outline(places, (place) => values[place]).join(" "),
      }),
      svg("circle", { class: "dot", cx: x(places.at(-1)), cy: y(values[places.at(-1)]), r: 3 }),
    ]),
  ];
}

/** The places of the values, in runs between the gaps. */
function unbroken(values) {
  const runs = [[]];
  values.forEach((value, place) => (value == null ? runs.push([]) : runs.at(-1).push(place)));
  return runs.filter((run) => run.length);
}
