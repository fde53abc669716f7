/** @import { Application, Dialog, Form } from "../engine/types.js" */
import { Refused } from "../engine/engine.js";
import { byId, h, link, plural, say } from "./dom.js";
import { withdraw } from "./toast.js";

const TEXTS = /** @type {const} */ (["id", "domain", "subdomain", "site", "version", "description"]);
const dialog = byId("application", HTMLDialogElement);

/** @param {string} text */
function addBox(text) {
  const box = h("textarea", {
    className: "code",
    value: text,
    rows: 5,
    wrap: "off",
    spellcheck: false,
    ariaLabel: "Topology",
    placeholder: "Paste the output of topology.describe(), or drop a file.",
  });
  const row = h(
    "li",
    {},
    box,
    link("Remove", () => row.remove()),
  );
  byId("application-topologies").append(row);
  return box;
}

/** Returns the text box for a file that is dropped on the dialog: the only topology's box, or else a new box. */
export function boxForDrop() {
  const boxes = byId("application-topologies").querySelectorAll("textarea");
  return boxes.length === 1 ? boxes[0] : addBox("");
}

/**
 * Opens the dialog that edits one application.
 * @param {Dialog | undefined} filled Undefined for a new application.
 * @param {object} on
 * @param {(form: Form, record?: Application) => Promise<string | undefined>} on.save Resolves to the application's UID, or throws.
 * @param {(uid?: string) => Promise<unknown>} on.delete
 * @param {(uid?: string) => void} on.analyze
 */
export function editApplication(filled, on) {
  const opened = filled?.form;
  const form = byId("application-form", HTMLFormElement);
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  /** The application that is being edited. If undefined, saving adds an application. */
  let record = opened?.application;
  /** @type {Application} */
  const app = { id: "", ...record };

  byId("application-title").textContent = record ? "Edit application" : "Add an application or a client";
  byId("application-save").textContent = "Save";
  byId("application-error").textContent = "";
  byId("application-delete").hidden = !record;
  for (const name of TEXTS) field(name).value = app[name] ?? "";
  [field("reads").value, field("writes").value] = [opened?.reads ?? "", opened?.writes ?? ""];

  // The id counts as a file name until the user types another id, or confirms that this id is real.
  const isStillLabel = () => Boolean(app.idIsLabel) && field("id").value.trim() === app.id;
  const askAboutLabel = () => byId("application-label").toggleAttribute("hidden", !isStillLabel());
  field("idIsReal").checked = false;
  field("id").oninput = askAboutLabel;
  askAboutLabel();

  byId("application-topologies").replaceChildren();
  for (const text of opened?.texts ?? []) addBox(text);
  byId("application-add-topology").onclick = () => addBox("").focus();

  /** @param {number} count */
  const showSettings = (count) => {
    byId("application-settings").hidden = !opened?.texts.length;
    byId("application-settings-count").textContent =
      `${plural(count, "setting")} (partition counts, corrections and provisioning options).`;
    byId("application-settings-clear").hidden = !count;
  };
  showSettings(filled?.settings ?? 0);
  byId("application-settings-clear").onclick = () => {
    app.settings = app.provision = undefined;
    showSettings(0);
  };

  const typed = () =>
    Array.from(
      form.querySelectorAll("input[type=text], textarea"),
      (box) => /** @type {HTMLInputElement} */ (box).value,
    ).join("\0");
  const asOpened = typed();
  dialog.onkeydown = (event) => {
    if (event.key !== "Escape" || typed() === asOpened) return;
    event.preventDefault();
    byId("application-error").textContent = "Press Save to keep your changes, or Cancel to discard them.";
  };

  /**
   * Runs the work, and closes the dialog on success. On failure, the dialog keeps what the user typed.
   * @template T
   * @param {() => Promise<T>} work
   */
  async function attempt(work) {
    if (form.ariaBusy === "true") return undefined;
    form.ariaBusy = "true";
    try {
      const result = await work();
      dialog.close();
      return result;
    } catch (error) {
      say(byId("application-error"), /** @type {Error} */ (error).message);
      if (error instanceof Refused && error.failure.isGone) {
        record = undefined;
        byId("application-save").textContent = "Add the application again";
        byId("application-delete").hidden = true;
      }
      return undefined;
    } finally {
      form.ariaBusy = "false";
    }
  }

  const save = () =>
    attempt(() => {
      const details = Object.fromEntries(TEXTS.map((name) => [name, field(name).value.trim()]));
      const application = { ...app, ...details, idIsLabel: isStillLabel() && !field("idIsReal").checked };
      const texts = Array.from(byId("application-topologies").querySelectorAll("textarea"), ({ value }) => value);
      return on.save({ application, reads: field("reads").value, writes: field("writes").value, texts }, record);
    });

  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  byId("application-analyze").onclick = async () => {
    const uid = form.reportValidity() && (await save());
    if (!uid) return;
    withdraw(); // the user is going to Analyze, and does not need the toast about the save
    on.analyze(uid);
  };
  byId("application-cancel").onclick = () => dialog.close();
  byId("application-delete").onclick = () => attempt(() => on.delete(app.uid));
  dialog.showModal();
}
