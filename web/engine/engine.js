// The page's handle on the core. That comes in two builds, so that the first picture need not wait for the rest.
/** @import { Failure, Started } from "./types.js" */
/** @import { Message, Texts } from "./core.js" */
import { showLoading } from "../ui/progress.js";
import { Core } from "./core.js";

const QUIET_MS = 1500;

/** The core works, and says why it cannot do as asked. */
export class Refused extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.error);
    this.failure = failure;
  }
}

/** Filled in before the first answer. @type {Started} */
export const started = { rules: [], settingChoices: {} };
const stylesheet = new CSSStyleSheet();
document.adoptedStyleSheets = [stylesheet];

/** @param {Started & {body: string}} answer */
function onStart({ body, ...answer }) {
  if (!started.rules.length) stylesheet.replaceSync(body);
  Object.assign(started, answer);
}

export const whole = new Core(WHOLE_CORE, onStart, showLoading);
export const first = FIRST_CORE ? new Core(FIRST_CORE, onStart, showLoading) : whole;

/** Once there is a picture, the rest is fetched, so that it is there at once, and also with no network. */
export function fetchRest() {
  // If this fails, it is tried again and reported when it is needed.
  setTimeout(() => whole.download().catch(() => {}), QUIET_MS);
}

/**
 * This is the page's one guard against stale answers: of each kind of request, only the newest is answered.
 * @param {Core} core The first core hands on what it cannot answer.
 * @param {string | symbol} kind
 * @param {Message} message
 * @param {(core: Core) => Texts} textsFor
 * @returns {Promise<object | null>} Null if it was replaced or cancelled.
 */
export async function send(core, kind, message, textsFor) {
  cancel(kind);
  const answer = /** @type {Failure | null} */ (await core.ask(kind, textsFor(core), message));
  if (answer?.needsWholeCore && core !== whole) return send(whole, kind, message, textsFor);
  if (answer?.error) throw new Refused(answer);
  return answer;
}

/** @param {string | symbol} kind */
export function cancel(kind) {
  for (const core of [first, whole]) core.cancel(kind);
}

/** @param {number} [patience] How long running work may have taken before it is stopped. */
export function cancelAll(patience) {
  for (const core of [first, whole]) core.cancelAll(patience);
}
