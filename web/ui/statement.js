/** @import { Answer, Application, ProvisionOptions, Settings } from "../engine/types.js" */
/** @import { SettingsPanels } from "./settings.js" */
import { byId, sentence, withNames } from "./dom.js";
import { provisionOptions, setProvisionOptions } from "./provision.js";

/**
 * @typedef {object} Stated
 * @property {string} applicationId
 * @property {Settings} settings
 * @property {string} cluster
 * @property {ProvisionOptions} provision
 * @property {Application} [origin] The application of the map that the text came from.
 */

/** @param {unknown} value @returns {boolean} */
const isBlank = (value) => !value || (typeof value === "object" && Object.values(value).every(isBlank));

/** All that the user has said about one application, in whichever field. */
export class Statement {
  /** @type {Application | undefined} */ origin;
  #id = byId("application-id", HTMLInputElement);
  #settings;

  /** @param {SettingsPanels} settings @param {() => void} onChange */
  constructor(settings, onChange) {
    this.#settings = settings;
    this.#id.oninput = onChange;
  }

  /** The fields of a request. */
  get request() {
    return { applicationId: this.#id.value.trim(), ...this.#settings.request, provision: provisionOptions() };
  }

  /** @returns {Stated} */
  get value() {
    return { ...structuredClone(this.request), origin: this.origin };
  }

  /** What is left out is cleared. @param {Partial<Stated>} stated */
  set value({ applicationId = "", settings = {}, cluster = "", provision = {}, origin }) {
    this.#id.value = applicationId;
    this.#settings.request = { settings, cluster };
    setProvisionOptions(provision);
    this.origin = origin;
  }

  get isBlank() {
    return !this.origin && isBlank(this.request);
  }

  /** Says what the core made of it. @param {Answer} answer */
  showRemarks({ used, idError, settingsError }) {
    if (!used) return;
    const fromText = !this.request.applicationId && used.applicationId;
    this.#id.placeholder = used.applicationId || "my-app";
    this.#id.ariaInvalid = String(Boolean(idError));
    byId("id-note").classList.toggle("wrong", Boolean(idError));
    byId("id-note").replaceChildren(
      ...withNames(idError ? sentence(idError) : fromText ? `The text states “${fromText}”.` : ""),
    );
    const protocol = byId("protocol", HTMLSelectElement);
    protocol.options[0].text = !protocol.value && used.protocol ? `from the text: ${used.protocol}` : "not known";
    for (const element of document.querySelectorAll(".settings-error")) {
      element.replaceChildren(...withNames(settingsError ? `Ignored: ${settingsError}.` : ""));
    }
  }
}
