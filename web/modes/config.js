// A dropped topolens.yaml: it names descriptions, and has their settings.
/** @import { Catalogue } from "../catalogue/catalogue.js" */
/** @import { Input } from "../ui/files.js" */
/** @import { Mode, Shell } from "./shell.js" */
import { Refused } from "../engine/engine.js";
import { byId, sentence } from "../ui/dom.js";
import { showRefusals } from "../ui/map-notices.js";
import { toast } from "../ui/toast.js";

/** @param {Input} input */
export const isConfig = ({ name }) => /(^|\/)topolens\.ya?ml$/.test(name);
/** @param {Input} input */
const isAccepted = ({ name }) => /(^|\/)topolens\.accepted\.yaml$/.test(name);

/** One that starts with a file's name keeps its case. @param {string} message */
const asSentence = (message) => (/^\S+\.ya?ml\b/.test(message) ? `${message}.` : sentence(message));

/**
 * @param {Shell} shell
 * @param {Catalogue} catalogue
 * @param {() => Mode} mode
 * @param {(name: string) => void} open
 * @param {() => Promise<void>} addToRunning Adds the held files to those of the running application.
 */
export function setUpConfig(shell, catalogue, mode, open, addToRunning) {
  /** The last ones. Descriptions lie in other folders, and so often come in a later drop. */
  const { configs } = shell;

  /** @param {Error} error */
  const tell = (error) => void (error instanceof Refused ? toast(asSentence(error.message)) : shell.fail(error));

  /** Gives the application that is open its settings. */
  async function restate() {
    const { applicationId } = shell.statement.request;
    const request = { configs, applicationId, choice: shell.chosen.choice };
    const draft = await shell.during(shell.engine.run({ main: shell.editor.text }, { ...request, op: "settings-for" }));
    const before = shell.snapshot();
    const { settings, provision } = draft;
    shell.statement.value = { ...before.held.stated, applicationId: draft.applicationId, settings, provision };
    shell.ownership.claim();
    const next =
      shell.editor.text.trim() || document.querySelector("dialog[open]") ? "" : " Now drop or paste its description.";
    shell.record(`Took the settings of ${draft.applicationId} from topolens.yaml.${next}`, before);
    shell.restate();
  }
  // An id that it does not list is no fault here.
  byId("application-id").addEventListener("change", () => {
    if (configs.length && shell.statement.request.applicationId) restate().catch(() => {});
  });

  /**
   * @param {Input[]} own
   * @param {Input[]} others
   * @param {(inputs: Input[]) => Promise<unknown>} route Takes the files that it does not name.
   */
  async function take(own, others, route) {
    const isMap = document.body.dataset.mode === "map";
    const files = others.filter((input) => !input.error && !isAccepted(input));
    const request = { configs: own.length ? own : configs, files, slot: isMap && own.length ? "saved" : "" };
    const asked = shell.engine.run(isMap ? catalogue.texts : {}, { ...request, op: "configure" });
    const { used, only, missing, body } = await shell.during(asked);
    const rest = files.filter(({ name }) => !used.includes(name));
    const joins = isMap || (used.length > 0 && document.body.dataset.mode === "analyze");
    if (!own.length && (!joins || rest.length)) return route(others);
    configs.splice(0, Infinity, ...request.configs);
    if (own.length && shell.statement.recorded) await addToRunning();

    // In a repository's folder, most files are something else.
    const loose = rest.filter(({ name }) => !used.length || !name.includes("/"));
    const error =
      "topolens.yaml names it, and no file can be told to be it. Drop it too, or the folder that holds both";
    const showMissing = () => own.length && missing.length && showRefusals(missing.map((name) => ({ name, error })));
    if (!joins) {
      if (files.length) await route(files);
      return document.body.dataset.mode === "map" ? showMissing() : restate();
    }
    if (only && !isMap) {
      const note = `${only.draft.applicationId} has its settings from topolens.yaml.`;
      await shell.replace({ main: only.text }, { stated: only.draft, note });
      if (loose.length) await route(loose);
      return;
    }
    open("map");
    await mode().receive([{ name: "topolens.yaml", text: body }, ...loose], null);
    showMissing();
  }

  return {
    get isHeld() {
      return configs.length > 0;
    },
    /** @type {typeof take} */
    take: (own, others, route) => take(own, others, route).catch(tell),
  };
}
