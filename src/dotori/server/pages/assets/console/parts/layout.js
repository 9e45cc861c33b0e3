// The pieces that screens are made of.

import { h } from "../../dom.js";
import { address } from "../address.js";

export function card(title, content, { note, tools } = {}) {
  const heading = h("div", {}, h("h2", {}, title), note && h("p", {}, note));
  return h(
    "section",
    { class: "card", "aria-label": typeof title === "string" && title },
    title && h("header", {}, heading, tools && row(tools)),
    content,
  );
}

export const row = (...children) => h("div", { class: "row" }, children);
export const columns = (...children) => h("div", { class: "columns" }, children);
export const toolbar = (...children) => h("div", { class: "row toolbar" }, children);
export const apart = (...children) => h("div", { class: "row apart" }, children);
export const faint = (...children) => h("small", {}, children);
export const chip = (...children) => h("span", { class: "chip" }, children);

/** `tone` is "good", "bad" or "busy". Without one, it is grey. */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

export const empty = (title, advice, ...actions) =>
  h("div", { class: "message" }, h("h3", {}, title), h("p", {}, advice), actions);

/** Figures with their names, from [name, value] pairs. */
export const figures = (pairs) =>
  h(
    "dl",
    { class: "figures" },
    pairs
      .filter(Boolean)
      .map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/** Each column is [heading, cell(row), class]. The classes are "number", "time" and "tools". */
export function table(columns, rows) {
  const shown = columns.filter(Boolean);
  const heading = ([text, , kind]) => h(text ? "th" : "td", { class: kind }, text);
  const line = (item) =>
    h(
      "tr",
      {},
      shown.map(([, cell, kind]) => h("td", { class: kind }, cell(item))),
    );
  const head = h("thead", {}, h("tr", {}, shown.map(heading)));
  return h("div", { class: "table" }, h("table", {}, head, h("tbody", {}, rows.map(line))));
}

/** The page's policy forbids the style attribute, and allows this. */
export function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
  return element;
}

/** A bar that is filled to a share of its length. */
export const meter = (share) => styled(h("span", { class: "meter" }), { "--share": share || 0 });

/** Lines that the server wrote, in English. */
export const notes = (lines) =>
  lines?.length > 0 &&
  h(
    "ul",
    { class: "notes", lang: "en" },
    lines.map((line) => h("li", {}, line)),
  );

export const link = (text, screen, parameters, attributes = {}) =>
  h("a", { ...attributes, href: address(screen, parameters) }, text);
