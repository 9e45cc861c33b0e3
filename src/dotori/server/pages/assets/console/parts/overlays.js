// What appears above a screen: short notices, and dialogs.

import { h } from "../../dom.js";
import { say } from "../language.js";

const TOAST_MS = 6_000;

/** A notice in the corner. A bad one stays until it is closed. */
export function toast(message, { isBad, link } = {}) {
  const close = {
    class: "plain",
    "aria-label": say("Close", "닫기"),
    onclick: () => notice.remove(),
  };
  const notice = h(
    "p",
    { class: isBad && "bad" },
    h("span", {}, message),
    link,
    h("button", close, "×"),
  );
  link?.addEventListener("click", close.onclick);
  document.querySelector("#toasts").replaceChildren(notice);
  if (!isBad) setTimeout(close.onclick, link ? 2 * TOAST_MS : TOAST_MS);
}

/** `content(close)` fills it. The promise gives what `close` was called with. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const close = (answer) => {
      resolve(answer);
      element.close();
    };
    const onclose = () => {
      resolve(undefined);
      element.remove();
    };
    const element = h(
      "dialog",
      { "aria-label": title, onclose },
      h("h2", {}, title),
      content(close),
    );
    document.querySelector("main").append(element);
    element.showModal();
  });
}

export const cancel = (close, { label = say("Cancel", "취소"), autofocus } = {}) =>
  h("button", { type: "button", autofocus, onclick: () => close() }, label);

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
