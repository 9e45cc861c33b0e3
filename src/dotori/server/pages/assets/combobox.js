// An input with a list of options, after the WAI-ARIA combobox pattern.

import { fill } from "./dom.js";

const PAUSE_MS = 60;

export class Combobox {
  #input;
  #list;
  #options = [];
  #active = -1;
  #typed = "";
  #timer;
  #isComposing = false;

  /** `onType` hears of each new text, unfinished Hangul syllables included. */
  constructor(input, list, { onType, onSubmit }) {
    [this.#input, this.#list] = [input, list];
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);
    list.setAttribute("role", "listbox");
    this.close();

    input.addEventListener("compositionstart", () => (this.#isComposing = true));
    input.addEventListener("compositionend", () => (this.#isComposing = false));
    input.addEventListener("input", () => {
      // Ending a composition fires this too, with the text as it was.
      if (input.value === this.#typed) return;
      this.#typed = input.value;
      this.#activate(-1);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => onType(input.value), PAUSE_MS);
    });
    input.addEventListener("keydown", (event) => this.#press(event));
    input.form.addEventListener("submit", (event) => {
      event.preventDefault();
      clearTimeout(this.#timer);
      if (this.#active >= 0) this.#options[this.#active].click();
      else onSubmit(input.value);
    });
    // The input keeps the focus while an option is clicked.
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** Put a text in the input, as if it had always been there. */
  set text(text) {
    clearTimeout(this.#timer);
    // Blurring commits a half-made syllable, which the IME would otherwise add to the new text.
    if (this.#isComposing) {
      this.#input.blur();
      this.#input.focus();
    }
    this.#input.value = this.#typed = text;
  }

  show(options) {
    this.#options = options;
    options.forEach((option, place) => {
      Object.assign(option, { id: `${this.#list.id}-${place}`, tabIndex: -1 });
      option.setAttribute("role", "option");
    });
    fill(this.#list, options).hidden = !options.length;
    this.#input.setAttribute("aria-expanded", String(options.length > 0));
    this.#activate(-1);
  }

  close() {
    this.show([]);
  }

  #press(event) {
    // These keys belong to the IME. Safari tells so only by the key code.
    if (event.isComposing || event.keyCode === 229 || !this.#options.length) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = this.#options.length + 1;
    if (step) this.#activate(((this.#active + 1 + step + stops) % stops) - 1);
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
  }

  #activate(active) {
    this.#active = active;
    this.#options.forEach((option, place) =>
      option.setAttribute("aria-selected", place === active),
    );
    const option = this.#options[active];
    if (option) this.#input.setAttribute("aria-activedescendant", option.id);
    else this.#input.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
