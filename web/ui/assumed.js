/** @import { Assumed, Ran } from "../engine/types.js" */
import { h, sentence, withNames } from "./dom.js";

/** The prices, and the guesses for an estimate. */
export class AssumedForm {
  #common = h("div", { className: "fields" });
  #each = h("div", { className: "fields" });
  #perInput = h("details", {}, h("summary", {}, "For each input"), this.#each);
  #error = h("p", { className: "settings-error", role: "status" });
  element = h(
    "div",
    { id: "assumed" },
    h("h3", {}, "Assumed. Change any, and the figures follow"),
    this.#common,
    this.#perInput,
    this.#error,
  );
  /** A field stays for as long as it is wanted, and so keeps the focus. @type {Map<string, HTMLInputElement>} */
  #fields = new Map();
  #onType;

  /** @param {(name: string, text: string) => void} onType */
  constructor(onType) {
    this.#onType = onType;
  }

  /** @param {Ran} answer @param {Record<string, string>} typed */
  show({ assumed, wrong }, typed) {
    if (assumed.map(({ name }) => name).join() !== [...this.#fields.keys()].join()) {
      this.#fields.clear();
      const labels = assumed.map((one) => this.#label(one));
      this.#common.replaceChildren(...labels.filter((_, i) => !assumed[i].input));
      this.#each.replaceChildren(...labels.filter((_, i) => assumed[i].input));
      this.#perInput.hidden = this.#each.childElementCount <= 2;
    }
    for (const { name, value } of assumed) {
      const field = /** @type {HTMLInputElement} */ (this.#fields.get(name));
      field.placeholder = String(value ?? "");
      if (field.value.trim() !== (typed[name] ?? "")) field.value = typed[name] ?? "";
    }
    this.#error.replaceChildren(...withNames(wrong && sentence(`ignored: ${wrong}`)));
  }

  /** @param {Assumed} assumed */
  #label({ name, label, input }) {
    const field = h("input", { type: "text", inputMode: "decimal", autocomplete: "off" });
    field.oninput = () => this.#onType(name, field.value.trim());
    this.#fields.set(name, field);
    return h("label", {}, input ? `${input}: ${label.toLowerCase()}` : label, field);
  }
}
