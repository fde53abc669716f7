/** @import { Draft, Remarks } from "../engine/types.js" */
/** @import { SettingsPanels } from "./settings.js" */
import { byId, sentence, withNames } from "./dom.js";
import { provisionOptions, setProvisionOptions } from "./provision.js";

/** @param {unknown} value @returns {boolean} */
const isBlank = (value) => !value || (typeof value === "object" && Object.values(value).every(isBlank));

/** All that the user has said about one application, in whichever field. */
export class Statement {
  /** What ties it to an application of the map. @type {Pick<Draft, "record" | "former">} */ #tie = {};
  /** What has been read from the files of the running application, as a JSON array. */
  recorded = "";
  /** The prices and guesses for it. @type {Record<string, string>} */ typed = {};
  #id = byId("application-id", HTMLInputElement);
  #settings;

  /** @param {SettingsPanels} settings @param {() => void} onChange */
  constructor(settings, onChange) {
    this.#settings = settings;
    this.#id.oninput = onChange;
  }

  /** The fields of a request to draw, which has no need of the record. */
  get request() {
    const { typed } = this;
    return { applicationId: this.#id.value.trim(), ...this.#settings.request, provision: provisionOptions(), typed };
  }

  /** @returns {Draft} */
  get value() {
    return { ...structuredClone(this.request), ...this.#tie, recorded: this.recorded };
  }

  /** What is left out is cleared. @param {Draft} draft */
  set value({
    applicationId = "",
    settings = {},
    listing = "",
    provision = {},
    recorded = "",
    typed = {},
    record,
    former,
  }) {
    Object.assign(this, { recorded, typed: { ...typed } });
    this.#id.value = applicationId;
    this.#settings.request = { settings, listing };
    setProvisionOptions(provision);
    this.#tie = { record, former };
  }

  get isBlank() {
    return !this.#tie.record && !this.recorded && isBlank(this.request);
  }

  /** Says what the core made of it. @param {Remarks} remarks */
  showRemarks({ idError, settingsError, ...used }) {
    const fromText = !this.request.applicationId && used.applicationId;
    this.#id.placeholder = used.applicationId || "my-app";
    this.#id.ariaInvalid = String(Boolean(idError));
    byId("id-note").classList.toggle("wrong", Boolean(idError));
    byId("id-note").replaceChildren(
      ...withNames(
        idError
          ? sentence(idError)
          : fromText
            ? `The ${this.recorded ? "files state" : "text states"} “${fromText}”.`
            : "",
      ),
    );
    const protocol = byId("protocol", HTMLSelectElement);
    protocol.options[0].text = !protocol.value && used.protocol ? `from the text: ${used.protocol}` : "not known";
    for (const element of document.querySelectorAll(".settings-error")) {
      element.replaceChildren(...withNames(settingsError ? `Ignored: ${settingsError}.` : ""));
    }
  }
}
