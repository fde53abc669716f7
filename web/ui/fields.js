// Binds the page's fields to the store. data-setting names a setting of the current application, by its command-line flag.
// data-keep names an object in the store, and the field's name is the key in that object.
import { dispatch } from "../store/events.js";
import { changeSight, prefer, state, watch } from "../store/store.js";

/** @typedef {HTMLInputElement & {show?: (text: string) => void}} Field */

/** @param {Field} field */
const textOf = ({ type, checked, value }) => (type === "checkbox" ? String(checked) : value);

/** @param {Event} event */
function store({ target }) {
  const field = /** @type {Field} */ (target);
  const { setting, keep } = field.dataset;
  if (setting) dispatch("set", { field: setting, text: textOf(field) });
  else if (keep) (keep === "sight" ? changeSight : prefer)({ [field.name]: textOf(field) });
}
// Update the store first, because another listener may render the field from the store.
document.addEventListener("input", store, { capture: true });

/** @param {Field} field @param {string} text */
function fill(field, text) {
  if (field.show) field.show(text);
  else if (field.type === "checkbox") field.checked = text === "true";
  else if (field.type === "radio") field.checked = field.value === text;
  else if (field.value !== text) field.value = text;
}

/** @param {Field} field */
function showSetting(field) {
  const { text = "", isWrong = false, inForce } = state.inputs.fields?.[String(field.dataset.setting)] ?? {};
  fill(field, text);
  if (field.inputMode === "numeric") field.ariaInvalid = String(isWrong);
  field.dataset.from = inForce?.from ?? "";
  if (field.dataset.showsSnapshot === undefined) return;
  field.placeholder = inForce?.from === "snapshot" ? inForce.value : field.dataset.showsSnapshot;
}

/** Binds a new field to a setting. @template {HTMLElement} F @param {F} field @param {string} setting */
export function bind(field, setting) {
  field.dataset.setting = setting;
  showSetting(/** @type {Field} */ (/** @type {unknown} */ (field)));
  return field;
}

/** @param {string} selector */
const all = (selector) => /** @type {NodeListOf<Field>} */ (document.querySelectorAll(selector));

// While an event is queued, a field may be newer than the store, so do not overwrite it.
watch(
  () => [state.inputs, state.pending.length > 0],
  () => state.pending.length || all("[data-setting]").forEach(showSetting),
);
watch(
  () => [state.sight, state.preferences],
  () => {
    for (const field of all("[data-keep]")) {
      const part = /** @type {Record<string, string>} */ (
        field.dataset.keep === "sight" ? state.sight : state.preferences
      );
      fill(field, part[field.name] ?? "");
    }
  },
);
