// Start the search page: learn its layout, and ask for a key if the collection is private.

import { Api } from "./api.js";
import { fill } from "./dom.js";
import { Finder } from "./finder.js";
import { failure } from "./remarks.js";
import { store, stored } from "./visitor.js";
import { wordsFor } from "./words.js";

const $ = (selector) => document.querySelector(selector);
const words = wordsFor(document.documentElement.lang);
const base = new URL(".", location.href).href;
const KEY = `dotori-key:${base}`;

async function start(key) {
  const api = new Api(base, key);
  let layout;
  try {
    layout = await api.get(`layout?lang=${words.language}`);
  } catch (error) {
    if (![401, 403].includes(error.status)) return fail(error, key);
    store("sessionStorage", KEY, null);
    return askForKey(Boolean(key));
  }
  store("sessionStorage", KEY, key);
  showGate(false);
  $("#home span").textContent = layout.title;
  fill($("#notice"), layout.notice).hidden = !layout.notice;
  new Finder(api, layout, words);
  if (!location.search && matchMedia("(pointer: fine)").matches) $("#query").focus();
}

function fail(error, key) {
  showGate(false);
  fill(
    $("#hits"),
    failure(error, () => start(key), words),
  );
  $("#results").ariaBusy = "false";
}

function askForKey(wasRefused) {
  showGate(true);
  $("#gate [role=alert]").hidden = !wasRefused;
  $("#gate input").select();
  $("#gate").onsubmit = (event) => {
    event.preventDefault();
    start($("#gate input").value.trim());
  };
}

function showGate(shown) {
  $("#gate").hidden = !shown;
  $("#finder").hidden = $("#search").hidden = shown;
}

// A key or a user's token may come after "#key=", which browsers send to no server.
const given = new URLSearchParams(location.hash.slice(1)).get("key");
if (given) history.replaceState(null, "", location.pathname + location.search);
start(given ?? stored("sessionStorage", KEY));
