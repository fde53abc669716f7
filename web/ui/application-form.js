/** @import { Application, Topology } from "../engine/types.js" */
import { byId, h, link, plural, sentence } from "./dom.js";

const TEXTS = /** @type {const} */ (["id", "domain", "subdomain", "site", "version", "description"]);
const LISTS = /** @type {const} */ (["reads", "writes"]);

/**
 * Opens the dialog that edits one application.
 * @param {Application | undefined} app Undefined for a new one.
 * @param {object} on
 * @param {(text: string) => Promise<Topology[]>} on.read Finds the descriptions in a text, or throws.
 * @param {(app: Application) => void} on.save
 * @param {() => void} on.delete
 * @param {(app: Application) => void} on.analyze
 */
export function editApplication(app, on) {
  const dialog = byId("application", HTMLDialogElement);
  const form = byId("application-form", HTMLFormElement);
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  let settings = app?.settings;

  byId("application-title").textContent = app ? "Edit application" : "Add an application or a client";
  byId("application-error").textContent = "";
  byId("application-delete").hidden = !app;
  for (const name of TEXTS) field(name).value = app?.[name] ?? "";
  for (const name of LISTS) field(name).value = app?.[name]?.join("\n") ?? "";

  // A label stays one until the user types an id, or says that it is one.
  const isStillLabel = () => Boolean(app?.idIsLabel) && field("id").value.trim() === app?.id;
  const askAboutLabel = () => byId("application-label").toggleAttribute("hidden", !isStillLabel());
  field("idIsReal").checked = false;
  field("id").oninput = askAboutLabel;
  askAboutLabel();

  const list = byId("application-topologies");
  /** @param {string} text */
  const addBox = (text) => {
    const box = h("textarea", {
      className: "code",
      value: text,
      rows: 5,
      wrap: "off",
      spellcheck: false,
      ariaLabel: "Topology",
      placeholder: "Paste the output of topology.describe().",
    });
    const row = h(
      "li",
      {},
      box,
      link("Remove", () => row.remove()),
    );
    list.append(row);
    return box;
  };
  list.replaceChildren();
  for (const { text } of app?.topologies ?? []) addBox(text);
  byId("application-add-topology").onclick = () => addBox("").focus();

  const showSettings = () => {
    const count = Object.values(settings ?? {}).reduce(
      (/** @type {number} */ sum, value) =>
        sum + (typeof value === "object" ? Object.keys(value).length : Number(Boolean(value))),
      0,
    );
    byId("application-settings").hidden = !app?.topologies?.length;
    byId("application-settings-count").textContent =
      `${plural(count, "setting")}: partition counts and corrected assumptions.`;
    byId("application-settings-clear").hidden = !count;
  };
  showSettings();
  byId("application-settings-clear").onclick = () => {
    settings = undefined;
    showSettings();
  };

  async function save() {
    /** @type {Application} */
    const updated = {
      ...app,
      id: "",
      idIsLabel: (isStillLabel() && !field("idIsReal").checked) || undefined,
      settings,
    };
    for (const name of TEXTS) Object.assign(updated, { [name]: field(name).value.trim() || undefined });
    for (const name of LISTS) {
      const topics = [
        ...new Set(
          field(name)
            .value.split(/[\s,;]+/)
            .filter(Boolean),
        ),
      ];
      updated[name] = topics.length ? topics : undefined;
    }
    /** @type {Topology[]} */
    const topologies = [];
    try {
      for (const { value } of list.querySelectorAll("textarea")) {
        if (value.trim())
          topologies.push(...[app?.topologies?.find(({ text }) => text === value) ?? (await on.read(value))].flat());
      }
    } catch (error) {
      byId("application-error").textContent = sentence(/** @type {Error} */ (error).message);
      return undefined;
    }
    updated.topologies = topologies.length ? topologies : undefined;
    dialog.close();
    on.save(updated);
    return updated;
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  byId("application-analyze").onclick = async () => {
    const saved = form.reportValidity() && (await save());
    if (saved) on.analyze(saved);
  };
  byId("application-cancel").onclick = () => dialog.close();
  byId("application-delete").onclick = () => {
    dialog.close();
    on.delete();
  };
  dialog.showModal();
}
