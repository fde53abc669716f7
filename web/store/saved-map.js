// Saves the map in this browser, for all tabs. Only the core parses the saved text.
/** @import { MapList } from "../engine/types.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { Answer, Op, Request } from "./store.js" */
import { get, update } from "idb-keyval";
import { byId } from "../ui/dom.js";
import { ask, change, run, state } from "./store.js";

/** @type {MapList} */
export const EMPTY = { applications: [], isOwnCopy: false, isBehind: false };
// The key includes the path, so that two sites on one host have separate maps.
const KEY = `topolens-workspace ${new URL(".", location.href).pathname}`;
export const otherTabs = new BroadcastChannel(KEY);

/** True if the browser failed to save the last change, which then exists only in this tab. */
let isUnsaved = false;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Reads the latest saved map, and then runs the work. @template T @param {() => Promise<T>} work */
export function withMap(work) {
  const result = queue.then(async () => {
    // If storage is switched off, the first edit reports it.
    const stored = async () => (await get(KEY)) ?? "";
    const saved = isUnsaved ? state.mapTexts.saved : await stored().catch(() => "");
    change({ mapTexts: { ...state.mapTexts, saved } });
    return work();
  });
  queue = result.catch(() => {});
  return result;
}

export const listMap = () =>
  withMap(async () => (state.mapTexts.saved || state.mapTexts.published ? run("list-map", {}) : EMPTY));

/**
 * Asks the core for an edit, and saves the result. If another tab saved first, the edit is repeated on that tab's map.
 * @template {Op} O
 * @param {O} op
 * @param {Request<O>} request
 * @param {Texts} [texts]
 * @returns {Promise<Answer<"map-clear"> | null>} Null if the user cancelled. Only adding files can be cancelled.
 */
export async function editMap(op, request, texts) {
  const edited = await withMap(async () => {
    const asked = ask(op === "add-to-map" ? "event" : Symbol(), op, request, texts);
    const answer = /** @type {Answer<"map-clear"> | null} */ (await asked);
    return answer && (await keep(answer.body)) && answer;
  });
  return edited === false ? editMap(op, request, texts) : edited;
}

/** Deletes a saved map that cannot be read. */
export const discardMap = () => withMap(() => keep(""));

/** @param {string} saved @returns {Promise<boolean>} False if another tab has saved since this tab read the map. */
async function keep(saved) {
  let isCurrent = true;
  try {
    await update(KEY, (stored = "") => {
      isCurrent = isUnsaved || stored === state.mapTexts.saved;
      return isCurrent ? saved : stored;
    });
    isUnsaved = false;
    otherTabs.postMessage("");
  } catch {
    isUnsaved = isCurrent;
  }
  byId("map-unsaved").hidden = !isUnsaved;
  if (isCurrent) change({ mapTexts: { ...state.mapTexts, saved } });
  return isCurrent;
}
