// The page's only store. Events change it, and the UI renders from it.
// The session is the user's files and choices. Only the core parses and changes it.
/** @import { Change, Inputs, MapList, MapQuestion, NewVersion, Arrival, Folding, Ops, Sight } from "../engine/types.js" */
/** @import { Texts } from "../engine/core.js" */
import { first, send, whole } from "../engine/engine.js";

/** @typedef {keyof Ops} Op */
/** @template {Op} O @typedef {Partial<Ops[O][0]>} Request */
/** @template {Op} O @typedef {Ops[O][1] & {body: string}} Answer The body is a picture, a file or a session. */
/**
 * @typedef {Sight & Partial<Record<"onlyName" | "unfold" | "focus" | "find" | "severity" | "findings", string>> & {folding?: Folding}} View
 */
/** @typedef {{message: string, before: Pick<State, "mode" | "session" | "texts" | "sight">, after: string, typed?: Event[]}} Step */
/** @typedef {NewVersion | MapQuestion} Notice */
/** @typedef {{message: string, changes: Change[], arrival?: Arrival, came: Notice[], went: Notice[]}} MapStep */
/** @typedef {{op: Op, request: object, texts: Texts}} Event */
/** @typedef {typeof state} State */

/** @returns {{session: string, texts: Texts, inputs: Partial<Inputs>, sight: View, link: string, isNewPicture: boolean}} */
export const blank = () => ({ session: "", texts: {}, inputs: {}, sight: {}, link: "", isNewPicture: true });

/**
 * `inputs` is the core's summary of the session. `sight` is the view, the folds and the selection in this picture.
 * `link` is the URL fragment that shares the session and the sight. It is cleared when either changes.
 */
export const state = {
  ...blank(),
  mode: "analyze",
  /** The sights of the other modes. @type {Record<string, View>} */ sights: {},
  /** Preferences stay when the files change. @type {Record<string, string>} */
  preferences: { format: "shell", tab: "findings-panel" },
  /** The events that are queued or running. @type {Partial<Event>[]} */ pending: [],
  /** Why the last event failed. @type {{error: Error, retry?: () => void} | undefined} */ failed: undefined,
  /** @type {Step[]} */ steps: [],

  mapTexts: { saved: "", published: "" },
  /** @type {MapList | undefined} */ map: undefined,
  /** @type {MapStep[]} */ mapSteps: [],
  /** @type {Notice[]} */ notices: [],
};

/** @type {(() => void)[]} */
const watchers = [];

/** @param {Partial<State>} changes */
export function change(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) watcher();
}

/** Calls render whenever one of the values changes. @param {() => unknown[]} values @param {() => void} render */
export function watch(values, render) {
  /** @type {unknown[] | undefined} */
  let last;
  watchers.push(() => {
    const [before, now] = [last, values()];
    last = now;
    if (now.some((value, i) => !before || value !== before[i])) render();
  });
}

/** @param {View} changes */
export const changeSight = (changes, link = state.link) => change({ sight: { ...state.sight, ...changes }, link });
/** @param {Record<string, string>} changes */
export const prefer = (changes) => change({ preferences: { ...state.preferences, ...changes } });

/** The build of the core that the session is known to need. */
export const core = () => (state.mode !== "analyze" || state.inputs.needsWholeCore ? whole : first);

/**
 * Sends a request to the core, with the current session.
 * @template {Op} O
 * @param {string | symbol} kind A newer request of this kind makes this request resolve to null.
 * @param {O} op
 * @param {Request<O>} request
 * @param {Texts} more
 */
export function ask(kind, op, request, more = {}) {
  const { session, texts, mapTexts } = state;
  const mode = op === "running" ? op : state.mode; // Analyze also sends this op, to look for a failure in a log
  const textsFor = (/** @type {object} */ to) => ({ session, ...texts, ...(to === whole ? mapTexts : {}), ...more });
  return /** @type {Promise<Answer<O> | null>} */ (send(core(), kind, { op, mode, request }, textsFor));
}

/**
 * Sends a request that cannot be replaced or cancelled.
 * @template {Op} O
 * @param {O} op
 * @param {Request<O>} request
 * @param {Texts} [more]
 */
export const run = async (op, request, more) => /** @type {Answer<O>} */ (await ask(Symbol(), op, request, more));

let keys = 0;
/** Returns a key for a text. Keys are unique across reloads too. */
export const newKey = () => `${Math.round(performance.timeOrigin).toString(36)}-${++keys}`;
