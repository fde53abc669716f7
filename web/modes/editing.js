// Every change to the map: files, the dialog, Save to map, the published map, and Undo.
/** @import { Change, Draft, List, Opened } from "../engine/types.js" */
/** @import { Engine, Question } from "../engine/engine.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { EditOp } from "../catalogue/catalogue.js" */
/** @import { Input } from "../ui/files.js" */
import { Catalogue, EMPTY } from "../catalogue/catalogue.js";
import { MapHistory } from "../catalogue/map-history.js";
import { showTrouble } from "../catalogue/published.js";
import { exportFiles, loadFiles } from "../catalogue/transfer.js";
import { Refused } from "../engine/engine.js";
import { editApplication } from "../ui/application-form.js";
import { byId, sentence } from "../ui/dom.js";
import { showClashes, showNewVersions, showRefusals } from "../ui/map-notices.js";
import { download, toast } from "../ui/toast.js";

const NOT_OPENED = "The map could not be opened";

/**
 * @param {Engine} engine
 * @param {object} on
 * @param {(list: List, touched?: (string | undefined)[]) => boolean} on.list Shows it. Returns whether a filter had to go.
 * @param {(opened: Opened) => void} on.analyze
 * @param {(old: Opened, updated: Opened) => void} on.compare
 * @param {(error: Error) => void} on.fail
 */
export function setUpEditing(engine, on) {
  const catalogue = new Catalogue(engine, {
    elsewhere: () => document.body.dataset.mode === "map" && refresh(),
    unsaved: (isUnsaved) => byId("map-unsaved").toggleAttribute("hidden", !isUnsaved),
  });
  const history = new MapHistory((changes) => edit({ op: "undo", changes }));

  /** @param {Error} error */
  const tell = (error) => void (error instanceof Refused ? toast(sentence(error.message)) : on.fail(error));

  /** @param {List} list @param {(string | undefined)[]} [touched] */
  function show(list, touched) {
    byId("map-own").hidden = !list.isOwnCopy;
    byId("map-behind").hidden = !list.isBehind;
    if (list.publishedError) showTrouble(`The map that this site publishes cannot be read: ${list.publishedError}.`);
    return on.list(list, touched);
  }

  async function refresh() {
    try {
      show(await catalogue.list());
      byId("map-unreadable").hidden = true;
    } catch (error) {
      if (!(error instanceof Refused)) {
        on.fail(/** @type {Error} */ (error));
        byId("map-count").textContent = NOT_OPENED;
        return;
      }
      // It stays as it is: a newer Topolens, or the user, may yet read it.
      show(EMPTY);
      byId("map-count").textContent = NOT_OPENED;
      byId("map-unreadable").hidden = false;
      byId("map-unreadable-why").textContent = `The map that this browser keeps cannot be opened: ${error.message}.`;
    }
  }

  /** @param {Question<EditOp>} request @param {Texts} [texts] @param {(mistake: Change[]) => void} [keepBoth] */
  async function edit(request, texts, keepBoth) {
    const edited = await catalogue.edit(request, texts);
    const uncovered = show(edited.list, edited.uid ? [edited.uid] : edited.changes.map(({ after }) => after?.uid));
    // The version that "keep both" brings back is no news.
    showNewVersions(request.apart ? { ...edited, versions: [] } : edited, {
      compare,
      keepBoth: keepBoth && (() => keepBoth(edited.changes)),
    });
    showClashes(edited.clashes);
    if (edited.refusals.length) showRefusals(edited.refusals);
    if (request.op === "undo") return edited;
    const message = edited.message + (uncovered ? " The filter would hide that, and is off." : "");
    if (edited.changes.length) history.record(message, edited.changes);
    else toast(message);
    return edited;
  }

  /** @param {Change} change */
  async function compare({ before, after }) {
    const [old, updated] = await Promise.all([before, after].map((record) => engine.run({}, { op: "open", record })));
    on.compare(old, updated);
  }

  /** @param {Input[]} inputs */
  async function add(inputs) {
    const loaded = await loadFiles(engine, inputs);
    if (!loaded) return toast("Nothing was added.");
    const { arrivals, refusals } = loaded;
    showRefusals(refusals);
    if (!arrivals.length) return;
    const keepBoth = (/** @type {Change[]} */ changes) =>
      edit({ op: "add", arrivals, apart: true, changes }).catch(tell);
    const edited = await edit({ op: "add", arrivals }, {}, arrivals.length === 1 ? keepBoth : undefined);
    showRefusals([...refusals, ...edited.refusals]);
  }

  /** @param {string | undefined} uid */
  const analyze = (uid) => catalogue.open(uid).then(on.analyze, tell);

  /** @param {string} [uid] Without it, a new application. */
  async function openDialog(uid) {
    editApplication(uid ? (await catalogue.open(uid)).form : undefined, {
      save: async (form, record) => (await edit({ op: "save", form, record })).uid,
      delete: (uid) => edit({ op: "delete", uid }),
      analyze,
    });
  }

  /** @param {string} format */
  const save = (format) => exportFiles(engine, catalogue, format).catch(tell);
  for (const format of ["workspace", "json", "edn", "zip"]) byId(`save-${format}`).onclick = () => save(format);
  byId("map-unsaved-save").onclick = () => save("workspace");
  byId("add-client").onclick = () => openDialog();
  for (const op of /** @type {const} */ (["clear", "go-back", "catch-up"]))
    byId(`map-${op}`).onclick = () => edit({ op }).catch(tell);
  byId("map-unreadable-save").onclick = () => download(new Blob([catalogue.texts.saved]), "workspace.json");
  byId("map-unreadable-discard").onclick = () => {
    byId("map-unreadable-save").click();
    catalogue.discard().then(refresh);
  };

  return {
    catalogue,
    history,
    refresh,
    analyze,
    add: (/** @type {Input[]} */ inputs) => add(inputs).catch(tell),
    openDialog: (/** @type {string | undefined} */ uid) => openDialog(uid).catch(tell),
    /** @param {string} main @param {Draft} draft @param {number | undefined} choice */
    keep: (main, draft, choice) => edit({ op: "keep", ...draft, choice }, { main }),
  };
}
