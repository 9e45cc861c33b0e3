// Lists of hits: cards where the documents have pictures, and otherwise rows.

import { allows } from "./api.js";
import { h } from "./dom.js";
import { Reading } from "./reading.js";

/** `page` is the page's context. `kind` is "cards", "rows" or "strip". */
export function hitList(results, kind, page) {
  const items = results.hits.map((hit) => {
    const reading = new Reading(hit, page);
    const item = hitItem(reading, kind, page);
    const clicked = () => page.visitor.clicked(reading, results.request_id);
    const link = item.querySelector("h3 a");
    link.addEventListener("click", clicked);
    link.addEventListener("auxclick", (event) => event.button === 1 && clicked());
    return item;
  });
  return h("ol", { class: `hits ${kind}` }, items);
}

function hitItem(reading, kind, page) {
  const { hit, url, price, title } = reading;
  const { words, layout } = page;
  const isStrip = kind === "strip";
  const details = { open: hit.id };
  const summary = !isStrip && reading.summary;
  const place = kind === "rows" && [reading.day, reading.place].filter(Boolean).join(" · ");
  const rating = !isStrip && parseFloat(reading.value("rating"));
  const similar = { class: "similar", "aria-label": words.similarTo(reading.name) };
  const isPersonal = ["named", "viewed"].includes(hit.reason_kind) && hit.reason_item;
  const because = isPersonal && words.because(page.visitor.titleOf(hit.reason_item));
  return h(
    "li",
    { class: "hit", "data-id": hit.id },
    (layout.has_pictures || hit.image) && reading.picture(),
    h(
      "div",
      { class: "about" },
      hit.sponsored && h("p", { class: "sponsored" }, words.sponsored),
      h("h3", {}, url ? h("a", { href: url }, title) : page.link(details, {}, title)),
      place && h("p", { class: "place" }, place),
      summary && h("p", { class: "summary" }, summary),
      h(
        "p",
        { class: "facts" },
        price && h("b", { class: "price" }, price),
        rating > 0 && h("span", { class: "rating" }, `★ ${rating.toFixed(1)}`),
        // Without an address, the title opens the details, and the similar items with them.
        url &&
          !isStrip &&
          allows(layout, "recommend") &&
          page.link(details, similar, words.similar),
      ),
      because && h("p", { class: "reason", title: because }, because),
    ),
  );
}
