// Start the console: ask for the admin key, and then show the screen that the address names.

import { Api } from "../api.js";
import { fill, h } from "../dom.js";
import { store, stored } from "../visitor.js";
import { address, here, route } from "./address.js";
import { frame, gate } from "./frame.js";
import { failure, region } from "./parts/region.js";
import { SCREENS } from "./screens.js";
import { Workspace } from "./workspace.js";

const root = new URL(".", location.href).href;
const KEY = `dotori-admin-key:${root}`;
const app = document.querySelector("#app");

/** Once the key is accepted: it, and the names of the collections. */
let session = null;

async function signIn(key) {
  try {
    session = { key, collections: await collectionsFor(new Api(root, key)) };
  } catch (error) {
    if ([401, 403].includes(error.status)) return signOut({ wasRefused: true });
    return fill(
      app,
      h(
        "main",
        {},
        failure(error, () => signIn(key)),
      ),
    );
  }
  store("sessionStorage", KEY, key);
  show(session);
}

function signOut({ wasRefused }) {
  session = null;
  store("sessionStorage", KEY, null);
  document.title = "Dotori";
  fill(app, gate(signIn, wasRefused)).querySelector("input").focus();
}

/** Other keys may list their own collection too, but only the admin may list keys. */
async function collectionsFor(api) {
  const names = (await api.get("collections")).collections.map(({ name }) => name);
  await api.get(route`collections/${names[0]}/keys`);
  return names;
}

function show({ key, collections }) {
  const asked = here();
  const name = collections.includes(asked.collection) ? asked.collection : collections[0];
  const screen = SCREENS.find(({ id }) => id === asked.screen) ?? SCREENS[0];
  history.replaceState(null, "", address(screen.id, asked.parameters, name));
  const api = new Api(new URL(route`collections/${name}/`, root).href, key);
  const content = region(
    async () => screen.show(await Workspace.open(api), asked.parameters),
    (parts) => parts,
  );
  const main = h(
    "main",
    { tabindex: -1, "data-screen": screen.id },
    h("header", {}, h("h1", {}, screen.title), h("p", {}, screen.purpose)),
    content,
  );
  document.title = `${screen.title} · ${name} · Dotori`;
  fill(app, frame({ collections, name, screen, api, signOut }, main));
  scrollTo(0, 0);
  return { main, loaded: content.loaded };
}

/** A link leads to the top of its screen. A list of choices keeps the focus, for the arrow keys. */
async function follow() {
  const key = keyFromAddress();
  if (key) return signIn(key);
  if (!session) return;
  const place = [...app.querySelectorAll("select")].indexOf(document.activeElement);
  const { main, loaded } = show(session);
  main.focus({ preventScroll: true });
  await loaded;
  if (document.activeElement === main) app.querySelectorAll("select")[place]?.focus();
}

/** A key may come after "#key=", which browsers send to no server. */
function keyFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) history.replaceState(null, "", location.pathname + location.search);
  return key;
}

addEventListener("hashchange", follow);
const given = keyFromAddress() ?? stored("sessionStorage", KEY);
if (given) signIn(given);
else signOut({ wasRefused: false });
