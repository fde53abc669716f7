// Keeps the map in this browser, for all its tabs. What the texts mean is the core's business.
/** @import { MapList } from "../engine/types.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { Answer, Op, Request } from "./store.js" */
import { get, update } from "idb-keyval";
import { byId } from "../ui/dom.js";
import { ask, change, run, state } from "./store.js";

/** @type {MapList} */
export const EMPTY = { applications: [], isOwnCopy: false, isBehind: false };
// Two sites on one host have a map each.
const KEY = `topolens-workspace ${new URL(".", location.href).pathname}`;
export const otherTabs = new BroadcastChannel(KEY);

/** Whether the browser has refused the last change, so that only this tab has it. */
let isUnsaved = false;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Does some work on the map as it now stands. @template T @param {() => Promise<T>} work */
export function withMap(work) {
  const result = queue.then(async () => {
    // If storage is switched off, the first change says so.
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
 * Has the core make a change, and keeps the result. If another tab was quicker, the change is made again on top of that.
 * @template {Op} O
 * @param {O} op
 * @param {Request<O>} request
 * @param {Texts} [texts]
 * @returns {Promise<Answer<"map-clear"> | null>} Null if the user cancelled. Only a drop of files can be.
 */
export async function editMap(op, request, texts) {
  const edited = await withMap(async () => {
    const asked = ask(op === "add-to-map" ? "event" : Symbol(), op, request, texts);
    const answer = /** @type {Answer<"map-clear"> | null} */ (await asked);
    return answer && (await keep(answer.body)) && answer;
  });
  return edited === false ? editMap(op, request, texts) : edited;
}

/** Gives up a saved map that cannot be read. */
export const discardMap = () => withMap(() => keep(""));

/** @param {string} saved @returns {Promise<boolean>} False if what is stored is no longer what this tab last read. */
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
