// Buttons and forms that call the API, and tell of a refusal.

import { fill, h } from "../../dom.js";
import { say } from "../language.js";
import { row } from "./layout.js";
import { cancel, dialog, toast } from "./overlays.js";
import { reasonOf } from "./region.js";

/** A button that does some work, and tells of a failure. */
export function action(label, work, attributes = {}) {
  const onclick = ({ currentTarget }) =>
    once(currentTarget, work, (error) => toast(reasonOf(error), { isBad: true }));
  return h("button", { type: "button", ...attributes, onclick }, label);
}

/** The same for what cannot be undone. It asks first. */
export function gravely(label, { question, consequence }, work, attributes) {
  const content = (close) => [
    h("p", {}, consequence),
    row(
      h("button", { class: "primary", onclick: () => close(true) }, label),
      cancel(close, { autofocus: true }),
    ),
  ];
  return action(label, async () => (await dialog(question, content)) && work(), attributes);
}

const plain = (label, work) => action(label, work, { class: "plain" });

/** Tell of something that has been done, and offer to take it back. */
export const undoable = (message, restore) =>
  toast(message, { link: plain(say("Undo", "되돌리기"), restore) });

/** The tools of a table's row. */
export function editOrRemove(name, { edit, remove, restore }) {
  const tell = () => undoable(`${say("Removed", "삭제했습니다")}: ${name}`, restore);
  return row(
    plain(say("Edit", "수정"), edit),
    plain(say("Remove", "삭제"), () => remove().then(tell)),
  );
}

/** `submit` is given the form's data. A refusal is shown in the form, which keeps what was typed. */
export function form(fields, submit, { button = say("Save", "저장"), beside, ...attributes } = {}) {
  const problem = h("p", { role: "alert" });
  const sender = h("button", { class: "primary" }, button);
  const onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    const work = async () => {
      await submit(new FormData(event.target), event.target);
      event.target.classList.remove("touched");
    };
    once(sender, work, (error) => fill(problem, reasonOf(error)));
  };
  const oninput = ({ currentTarget }) => currentTarget.classList.add("touched");
  const footer = h("footer", {}, problem, row(sender, beside));
  return h("form", { class: "form", ...attributes, onsubmit, oninput }, fields, footer);
}

/** A form above the screen. It gives what `submit` gave, unless it is cancelled. */
export const formDialog = (title, fields, submit, options) =>
  dialog(title, (close) =>
    form(fields, async (typed) => close(await submit(typed)), {
      ...options,
      beside: cancel(close),
    }),
  );

/** A second press does nothing. The button is not disabled, since that would lose the focus. */
async function once(button, work, fail) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  await Promise.resolve().then(work).catch(fail);
  button.ariaDisabled = null;
}
