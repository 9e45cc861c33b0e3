// What to show of a hit, whatever fields its document has.

import { h, marked, webAddress } from "./dom.js";
import { amount, fieldLabel } from "./words.js";

const BODIES = ["description", "summary", "text", "body", "content", "message"];
const SUMMARY_LENGTH = 240;
const LEAST_PROSE = 40;

export class Reading {
  constructor(hit, { api, layout, words }) {
    Object.assign(this, { hit, api, layout, words });
    this.fields = flatten(hit.document);
  }

  /** A field's values, from FIELD_en or FIELD_ko if the document has the page's language. */
  values(field) {
    return this.fields.get(this.#versions(field)[0]) ?? [];
  }

  value(field) {
    return this.values(field)[0];
  }

  get name() {
    return String(this.value(this.layout.title_field) ?? this.hit.id);
  }

  get title() {
    return this.#highlighted(this.layout.title_field) ?? this.name;
  }

  /** The fields of running text: those with the usual names, or else the longest. */
  get bodies() {
    const named = BODIES.filter((field) => typeof this.value(field) === "string");
    const length = (field) => String(this.fields.get(field)[0]).length;
    const titles = this.#versions(this.layout.title_field);
    const prose = [...this.fields.keys()].filter(
      (field) =>
        !titles.includes(field) && length(field) > LEAST_PROSE && /\s/.test(this.value(field)),
    );
    return named.length ? named : prose.sort((a, b) => length(b) - length(a)).slice(0, 1);
  }

  get summary() {
    const { bodies } = this;
    const passage = bodies.map((field) => this.#highlighted(field)).find(Boolean);
    if (passage || !bodies.length) return passage ?? this.#otherMatch ?? this.#traits;
    const text = String(this.value(bodies[0]));
    return text.length > SUMMARY_LENGTH ? `${text.slice(0, SUMMARY_LENGTH).trimEnd()} …` : text;
  }

  get price() {
    const price = this.value(this.layout.price_field) ?? "";
    if (price === "" || isNaN(price)) return null;
    return amount(price, this.value("currency") ?? this.layout.currency, this.words);
  }

  get day() {
    const [written] = /^\d{4}-\d\d-\d\d/.exec(this.value("date")) ?? [];
    const day = new Date(written);
    const style = { dateStyle: "medium", timeZone: "UTC" };
    return isNaN(day) ? null : day.toLocaleDateString(this.words.language, style);
  }

  get url() {
    const { url } = this.hit;
    return url ? webAddress(url, url.startsWith("/") ? location.href : undefined) : null;
  }

  /** Where it is, as in "example.com › docs › setup". */
  get place() {
    if (!this.url) return this.value("path");
    const { host, pathname } = new URL(this.url);
    const steps = pathname.split("/").filter(Boolean);
    return [host, ...steps.map((step) => new URLSearchParams(`s=${step}`).get("s"))].join(" › ");
  }

  /** A frame with the picture, which stays empty if there is none or it does not load. */
  picture() {
    const image = this.hit.image ?? "";
    const base = image.startsWith("/") ? location.href : this.api.base;
    const src = /^data:image\//.test(image) ? image : image && webAddress(image, base);
    const onerror = (event) => event.target.remove();
    const attributes = { alt: "", loading: "lazy", referrerpolicy: "no-referrer", onerror, src };
    return h("div", { class: "picture" }, src ? h("img", attributes) : null);
  }

  /** For a record with no running text, the field that shows why it was found. */
  get #otherMatch() {
    const titles = this.#versions(this.layout.title_field);
    const field = Object.keys(this.hit.highlights).find((name) => !titles.includes(name));
    return field && [`${fieldLabel(field, this.words)}: `, this.#highlighted(field)];
  }

  get #traits() {
    const { facets, price_field } = this.layout;
    const traits = facets
      .filter(({ field }) => field !== price_field)
      .map(({ field }) => this.values(field).filter((value) => typeof value !== "boolean"));
    return traits
      .map((values) => values.join(", "))
      .filter(Boolean)
      .join(" · ");
  }

  /** The visitor's language comes first, but a query in the other one is answered in kind. */
  #highlighted(field) {
    const { highlights } = this.hit;
    const version = this.#versions(field).find((name) => Object.hasOwn(highlights, name));
    return version && marked(highlights[version]);
  }

  #versions(field) {
    const names = [`${field}_${this.words.language}`, field, `${field}_en`, `${field}_ko`];
    return names.filter((name) => this.fields.has(name));
  }
}

/** Each dotted name with its values. */
function flatten(value, name = "", fields = new Map()) {
  if (Array.isArray(value)) for (const item of value) flatten(item, name, fields);
  else if (value && typeof value === "object") {
    for (const [key, inner] of Object.entries(value)) {
      if (!key.startsWith("_")) flatten(inner, name ? `${name}.${key}` : key, fields);
    }
  } else if (value !== null) fields.get(name)?.push(value) ?? fields.set(name, [value]);
  return fields;
}
