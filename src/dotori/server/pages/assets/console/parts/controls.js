// Inputs, and the reading of what was typed into them.

import { h } from "../../dom.js";
import { say } from "../language.js";

/** Each choice is a value, or a value and its label. */
const pairs = (choices) =>
  choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));

export function select(choices, chosen, onChange, attributes = {}) {
  const options = pairs(choices).map(([value, label]) =>
    h("option", { value: String(value), selected: String(value) === String(chosen) }, label),
  );
  return h(
    "select",
    { ...attributes, onchange: ({ target }) => onChange?.(target.value) },
    options,
  );
}

let groups = 0;

/** A few choices side by side. They are radio buttons, so the arrow keys work. */
export function segments(label, choices, chosen, onChange, name = `group-${groups++}`) {
  const segment = ([value, text]) => {
    const input = { type: "radio", name, value, checked: value === chosen };
    return h("label", {}, h("input", { ...input, onchange: () => onChange?.(value) }), text);
  };
  const group = { class: "segments", role: "radiogroup", "aria-label": label };
  return h("div", group, pairs(choices).map(segment));
}

export const input = (name, value, attributes = {}) =>
  h("input", { name, value, autocomplete: "off", ...attributes });

export const numberInput = (name, value, attributes = {}) =>
  input(name, value, { type: "number", step: "any", ...attributes });

export const checkbox = (name, checked, label, value) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", name, checked, value }), label);

export const labelled = (label, control, hint) =>
  h("label", { class: "labelled" }, h("span", {}, label), control, hint && h("small", {}, hint));

/** "a, b" as a list. */
export const listed = (text) =>
  text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);

export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(
      `${say("This is not valid JSON.", "올바른 JSON이 아닙니다.")} ${error.message}`,
    );
  }
}
