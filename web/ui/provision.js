/** @import { Options, Question } from "../engine/types.js" */
import { byId, fillPaged, h, sentence, withNames } from "./dom.js";
import { copy, download } from "./toast.js";

/** @type {Record<string, string>} */
const FILES = {
  shell: "provision.sh",
  strimzi: "strimzi.yaml",
  terraform: "kafka.tf",
  reset: "reset.sh",
  "new-group": "new-group.sh",
};

/** The fields that are about the application. The format is the user's own liking. */
const optionFields = () =>
  /** @type {HTMLInputElement[]} */ ([...byId("provision-form", HTMLFormElement).elements]).filter(
    ({ name }) => name !== "format",
  );

/** A record may hold options that the form has no field for. @type {Record<string, unknown>} */
let held = {};

/** @returns {Options} */
export function provisionOptions() {
  const typed = optionFields().map(({ name, type, checked, value }) => [
    name,
    type === "checkbox" ? checked : value.trim(),
  ]);
  return { ...held, ...Object.fromEntries(typed) };
}

/** @param {Options} options */
export function setProvisionOptions(options) {
  held = { ...options };
  for (const field of optionFields()) {
    if (field.type === "checkbox") field.checked = Boolean(held[field.name]);
    else field.value = String(held[field.name] ?? "");
  }
}

/** The Provision panel. */
export class Provision {
  #form = byId("provision-form", HTMLFormElement);
  #output = byId("provision-output");

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#form.oninput = onChange;
    this.#form.onsubmit = (event) => event.preventDefault();
    byId("ask-id").onclick = () => byId("application-id").focus();
    const text = () => this.#output.textContent ?? "";
    byId("provision-copy").onclick = () => copy(text(), FILES[this.format]);
    byId("provision-download").onclick = () => download(new Blob([text()]), FILES[this.format]);
  }

  get isOpen() {
    return !byId("provision-panel").hidden;
  }

  get format() {
    return String(new FormData(this.#form).get("format"));
  }

  /** @param {{error?: string, body?: string, questions?: Question[]}} answer */
  show({ error, body = "", questions = [] }) {
    byId("strimzi-cluster").hidden = byId("strimzi-authentication").hidden = this.format !== "strimzi";
    byId("provision-error").replaceChildren(...withNames(error ? sentence(error) : ""));
    byId("ask-id").hidden = !error || byId("application-id", HTMLInputElement).value.trim() !== "";
    byId("provision-result").hidden = Boolean(error);
    byId("provision-open").hidden = questions.length === 0;
    /** @param {typeof questions[number]} question */
    const row = ({ variable, ask }) => h("li", {}, h("code", {}, variable), " ", ...withNames(ask));
    fillPaged(byId("provision-questions"), questions, row, 4);
    this.#output.textContent = body;
  }
}
