// Where the console is, as in #/shop/playground?q=lamp. Links, reloads and the back button work.

export function here() {
  const [, path, search] = /^#?\/?([^?]*)(.*)/.exec(location.hash);
  const [collection, screen] = path.split("/").map(decoded);
  return { collection, screen, parameters: Object.fromEntries(new URLSearchParams(search)) };
}

export function address(screen, parameters = {}, collection = here().collection) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const search = given.length ? `?${new URLSearchParams(given)}` : "";
  return `#/${encodeURIComponent(collection)}/${screen}${search}`;
}

export function go(screen, parameters) {
  location.hash = address(screen, parameters);
}

export const showAgain = () => dispatchEvent(new HashChangeEvent("hashchange"));

/** Note a screen's state in the address, without showing the screen anew. */
export function remember(parameters) {
  const now = here();
  history.replaceState(null, "", address(now.screen, { ...now.parameters, ...parameters }));
}

/** Tags a route of the API, so that each value in it stays one value: route`users/${id}`. */
export const route = (texts, ...values) =>
  String.raw({ raw: texts }, ...values.map(encodeURIComponent));

const decoded = (step) => new URLSearchParams(`s=${step.replaceAll("&", "%26")}`).get("s");
