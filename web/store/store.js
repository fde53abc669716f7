// The page's one store. Events change it, and the parts render from it.
// The files and the choices about them are the session, which only the core reads and changes.
/** @import { Change, Inputs, MapList, MapQuestion, NewVersion, Arrival, Folding, Ops, Sight } from "../engine/types.js" */
/** @import { Texts } from "../engine/core.js" */
import { first, send, whole } from "../engine/engine.js";

/** @typedef {keyof Ops} Op */
/** @template {Op} O @typedef {Partial<Ops[O][0]>} Request */
/** @template {Op} O @typedef {Ops[O][1] & {body: string}} Answer The body is a picture, a file or a session. */
/** @typedef {Sight & Partial<Record<"onlyName" | "unfold" | "focus" | "find" | "severity" | "findings", string>> & {folding?: Folding}} View */
/** @typedef {{message: string, before: Pick<State, "mode" | "session" | "texts" | "sight">, after: string, typed?: Event[]}} Step */
/** @typedef {NewVersion | MapQuestion} Notice */
/** @typedef {{message: string, changes: Change[], arrival?: Arrival, came: Notice[], went: Notice[]}} MapStep */
/** @typedef {{op: Op, request: object, texts: Texts}} Event */
/** @typedef {typeof state} State */

/** @returns {{session: string, texts: Texts, inputs: Partial<Inputs>, sight: View, link: string, isNewPicture: boolean}} */
export const blank = () => ({ session: "", texts: {}, inputs: {}, sight: {}, link: "", isNewPicture: true });

/**
 * `inputs` is what the core says of the session. `sight` is what the user looks at in this picture, and `link` is the
 * fragment of a link to all that, for as long as nothing changes.
 */
export const state = {
  ...blank(),
  mode: "analyze",
  /** Those of the other modes. @type {Record<string, View>} */ sights: {},
  /** These outlast the files. @type {Record<string, string>} */
  preferences: { format: "shell", tab: "findings-panel" },
  /** The work that is waiting its turn, or is being done. @type {Partial<Event>[]} */ pending: [],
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

/** Renders a part whenever one of the values that it shows has changed. @param {() => unknown[]} values @param {() => void} render */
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

/** The core that the session needs, as far as is known. */
export const core = () => (state.mode !== "analyze" || state.inputs.needsWholeCore ? whole : first);

/**
 * Asks the core about the session as it now stands.
 * @template {Op} O
 * @param {string | symbol} kind A newer request of this kind makes it resolve to null.
 * @param {O} op
 * @param {Request<O>} request
 * @param {Texts} more
 */
export function ask(kind, op, request, more = {}) {
  const { session, texts, mapTexts } = state;
  const mode = op === "running" ? op : state.mode; // Analyze asks that too, about a failure in its text
  const textsFor = (/** @type {object} */ to) => ({ session, ...texts, ...(to === whole ? mapTexts : {}), ...more });
  return /** @type {Promise<Answer<O> | null>} */ (send(core(), kind, { op, mode, request }, textsFor));
}

/** Asks for what nothing replaces or cancels. @template {Op} O @param {O} op @param {Request<O>} request @param {Texts} [more] */
export const run = async (op, request, more) => /** @type {Answer<O>} */ (await ask(Symbol(), op, request, more));

let keys = 0;
/** A text gets a key that no earlier one has had, in this load of the page or one before it. */
export const newKey = () => `${Math.round(performance.timeOrigin).toString(36)}-${++keys}`;
