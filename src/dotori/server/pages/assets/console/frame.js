// What surrounds the screens: the menu, and the gate that asks for the key.

import { h, svg } from "../dom.js";
import { address } from "./address.js";
import { language, say } from "./language.js";
import { select } from "./parts/controls.js";
import { MENU } from "./screens.js";

export function frame({ collections, name, screen, api, signOut }, main) {
  const skip = { class: "skip", onclick: () => main.focus() };
  const open = (other) => (location.hash = address(screen.id, {}, other));
  const toggle = ({ currentTarget: button }) => {
    button.ariaExpanded = String(button.ariaExpanded !== "true");
  };
  const folding = { class: "fold", "aria-expanded": "false", onclick: toggle };
  return [
    h("button", skip, say("Skip to the content", "본문으로 건너뛰기")),
    h(
      "aside",
      {},
      h("a", { class: "brand", href: address("overview") }, acorn(28), "Dotori"),
      select(collections, name, open, { "aria-label": say("Collection", "컬렉션") }),
      h("button", folding, say("Menu", "메뉴")),
      h(
        "nav",
        { "aria-label": say("Screens", "화면") },
        MENU.map((group) => menuGroup(group, screen)),
      ),
      h(
        "footer",
        {},
        h(
          "a",
          { href: `${api.base}page?lang=${language}`, target: "_blank" },
          say("Search page", "검색 페이지"),
        ),
        h("a", { href: "docs", target: "_blank" }, say("API reference", "API 문서")),
        otherLanguage(),
        h(
          "button",
          { class: "plain", onclick: () => signOut({ wasRefused: false }) },
          say("Sign out", "로그아웃"),
        ),
      ),
    ),
    main,
  ];
}

function menuGroup([heading, screens], current) {
  const link = ({ id, title, icon }) =>
    h(
      "a",
      { href: address(id), "aria-current": id === current.id && "page" },
      svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: icon })),
      title,
    );
  return h("div", {}, heading && h("p", {}, heading), screens.map(link));
}

export function gate(open, wasRefused) {
  const label = say("Admin key", "관리자 키");
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "off",
    placeholder: label,
    "aria-label": label,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    open(input.value.trim());
  };
  const where = say(
    "The server prints its admin key when it first starts, and the demo a link. For a new key:",
    "관리자 키는 서버를 처음 시작할 때 표시되고, 데모는 링크를 표시합니다. 새로 만들려면:",
  );
  return h(
    "main",
    { class: "gate" },
    h(
      "form",
      { class: "message", onsubmit },
      acorn(56),
      h("h1", {}, say("Dotori console", "Dotori 콘솔")),
      h("div", { class: "row" }, input, h("button", { class: "primary" }, say("Open", "열기"))),
      wasRefused &&
        h("p", { role: "alert" }, say("That is not the admin key.", "관리자 키가 아닙니다.")),
      h("p", {}, where, " ", h("code", {}, "dotori keys reset-admin DIR")),
      otherLanguage(),
    ),
  );
}

const acorn = (size) => h("img", { src: "assets/acorn.svg", alt: "", width: size, height: size });

function otherLanguage() {
  const other = say("ko", "en");
  // The address may have changed since the link was made.
  const onclick = ({ target }) => (target.hash = location.hash);
  return h("a", { href: `?lang=${other}`, lang: other, onclick }, say("한국어", "English"));
}
