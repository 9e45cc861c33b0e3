// A part of a screen that comes from the API, with its loading and error states.

import { Latest } from "../../api.js";
import { fill, h } from "../../dom.js";
import { say } from "../language.js";

const POLL_MS = 1_000;
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

/**
 * An element that shows `draw(await load())`, and again at each `element.reload()`.
 * While `isLive(data)` holds and the element is on the page, it reloads by itself.
 */
export function region(load, draw, isLive = () => false) {
  const element = h("div", { class: "region" });
  const latest = new Latest();
  let timer;

  const run = (unlessSameAs) => {
    clearTimeout(timer);
    const succeed = (data) => {
      const live = isLive(data) && JSON.stringify(data);
      if (live !== unlessSameAs) show(draw(data), Boolean(unlessSameAs));
      if (live) timer = setTimeout(poll, POLL_MS, live);
    };
    const fail = (error) => show(failure(error, element.reload));
    return latest.run(load, succeed, fail).catch(fail);
  };
  const poll = (shown) => {
    if (!element.isConnected) return;
    if (document.hidden) timer = setTimeout(poll, POLL_MS, shown);
    else run(shown);
  };
  const show = (content, isPoll) => {
    const folds = () => [...element.querySelectorAll("details")];
    const wereOpen = isPoll ? folds().map(({ open }) => open) : [];
    keepingFocus(element, () => fill(element, content));
    folds().forEach((fold, place) => (fold.open = wereOpen[place]));
    element.ariaBusy = "false";
  };

  element.reload = () => {
    element.ariaBusy = "true";
    return run();
  };
  element.loaded = element.reload();
  return element;
}

/** Someone who has been searching in another tab finds their searches here on coming back. */
export function reloadOnReturn(element) {
  const listener = () => {
    if (!element.isConnected) document.removeEventListener("visibilitychange", listener);
    else if (!document.hidden) element.reload();
  };
  document.addEventListener("visibilitychange", listener);
  return element;
}

/** Whatever takes the place of the focused control gets the focus. */
export function keepingFocus(element, redraw) {
  const place = [...element.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  redraw();
  const controls = [...element.querySelectorAll(FOCUSABLE)];
  if (place >= 0) (controls[place] ?? controls.at(-1))?.focus({ preventScroll: true });
}

export function failure(error, retry) {
  return h(
    "div",
    { class: "message failure", role: "alert" },
    h("h2", {}, say("This could not be shown", "불러오지 못했습니다")),
    h("p", {}, reasonOf(error)),
    h("button", { onclick: retry }, say("Try again", "다시 시도")),
  );
}

/** The server's messages name the cause and the way out, in English. */
export function reasonOf(error) {
  if (error.status === 401) {
    return say(
      "The key no longer works. Sign in again.",
      "키가 더 이상 유효하지 않습니다. 다시 로그인하세요.",
    );
  }
  if (error.status) return h("span", { lang: "en" }, error.message);
  if (error instanceof TypeError && /fetch|load failed/i.test(error.message)) {
    return say("The server cannot be reached.", "서버에 연결할 수 없습니다.");
  }
  return error.message;
}
