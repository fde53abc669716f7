// The form for the prices and the other assumed values of an estimate.
/** @import { Assumed, Inspected } from "../engine/types.js" */
import { h, say } from "./dom.js";
import { bind } from "./fields.js";

const [common, each] = [h("div", { className: "fields" }), h("div", { className: "fields" })];
const perInput = h("details", {}, h("summary", {}, "Values for each input"), each);
const error = h("p", { className: "settings-error", role: "status" });
const heading = h("h3", {}, "Assumed values. Change a value to update the figures");
export const assumedForm = h("div", { id: "assumed" }, heading, common, perInput, error);
/** Fields are reused between answers, so that they keep the focus. @type {Map<string, HTMLInputElement>} */
const fields = new Map();

/** @param {Assumed} assumed */
function labelled({ name, label, input }) {
  const field = bind(h("input", { type: "text", inputMode: "decimal", autocomplete: "off" }), `figure:${name}`);
  fields.set(name, field);
  return h("label", {}, input ? `${input}: ${label.toLowerCase()}` : label, field);
}

/** @param {Inspected} answer */
export function showAssumed({ assumed, wrong }) {
  if (assumed.map(({ name }) => name).join() !== [...fields.keys()].join()) {
    fields.clear();
    const labels = assumed.map(labelled);
    common.replaceChildren(...labels.filter((_, i) => !assumed[i].input));
    each.replaceChildren(...labels.filter((_, i) => assumed[i].input));
    perInput.hidden = each.childElementCount <= 2;
  }
  for (const { name, value } of assumed) fields.get(name)?.setAttribute("placeholder", String(value ?? ""));
  say(error, wrong && `this entry is ignored: ${wrong}`);
}
