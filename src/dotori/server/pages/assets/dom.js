// Building elements. No string is ever parsed as HTML, so a document's text stays text.

/** An element. Attributes and children that are null, undefined or false are left out. */
export const h = (tag, ...parts) => build(document.createElement(tag), ...parts);

/** The same, inside a drawing. */
export const svg = (tag, ...parts) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...parts);

function build(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

const isPresent = (value) => value != null && value !== false;

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };

/** A highlight as nodes. It is escaped text, in which only <mark> is markup. */
export function marked(highlight) {
  return highlight.split(/<\/?mark>/).map((piece, place) => {
    const text = piece.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
    return place % 2 ? h("mark", {}, text) : text;
  });
}

/** The address if it is on the web, and otherwise null: never `javascript:` or `file:`. */
export function webAddress(address, base) {
  try {
    const url = new URL(address, base);
    return ["http:", "https:"].includes(url.protocol) ? url.href : null;
  } catch {
    return null;
  }
}

/** False for a click that asks for a new tab or window. */
export const isPlainClick = (event) =>
  !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
