// The page's handle on the core. That comes in two builds, so that the first picture need not wait for the rest.
/** @import { Answers, Draft, Failure, FirstOp, Request, Started } from "./types.js" */
/** @import { Texts } from "./core.js" */
import { Core } from "./core.js";

/** @typedef {keyof Answers} Op */
/** @template {Op} O @typedef {Partial<Request> & {op: O}} Question */
/** @template {Op} O @typedef {Answers[O] & {body: string}} Answer The body is a picture or a file. */

/** @type {Record<FirstOp, true>} */
const FIRST_OPS = {
  start: true,
  practise: true,
  tidy: true,
  kind: true,
  sniff: true,
  draw: true,
  inspect: true,
  recognise: true,
  condense: true,
  "open-link": true,
};
const QUIET_MS = 1500;

/** The core works, and says why it cannot do as asked. */
export class Refused extends Error {
  /** @param {Failure} failure */
  constructor({ error, idChoices = [], problems = [], isGone = false }) {
    super(error);
    this.idChoices = idChoices;
    this.problems = problems;
    this.isGone = isGone;
  }
}

export class Engine {
  /** Filled in before the first answer. @type {Started} */
  started = { rules: [], settingChoices: {} };
  /** What is known of the running application. Every answer may rest on it, and then takes the whole core. @type {() => Pick<Draft, "recorded" | "typed">} */
  running = () => ({});
  #first;
  #whole;
  /** The one that has the texts of the open mode. */
  #usual;

  /** @param {(share: number) => void} onLoading Told how much has come of a core that is being waited for. */
  constructor(onLoading) {
    const stylesheet = new CSSStyleSheet();
    document.adoptedStyleSheets = [stylesheet];
    /** @param {Answer<"start">} answer */
    const onStart = ({ body, ...started }) => {
      if (!this.started.rules.length) stylesheet.replaceSync(body);
      this.started = started;
    };
    this.#whole = new Core(WHOLE_CORE, onStart, onLoading);
    this.#usual = this.#first = FIRST_CORE ? new Core(FIRST_CORE, onStart, onLoading) : this.#whole;
  }

  /** Loads the core that a mode needs. @param {boolean} whole */
  start(whole) {
    this.#usual = whole ? this.#whole : this.#first;
    return this.#usual.start();
  }

  /** @param {((share: number) => void) | undefined} tell How much of a large log has been read. */
  set onProgress(tell) {
    this.#whole.onProgress = tell;
  }

  /** Starts the whole core for a click that seems to be coming. */
  getReady() {
    this.#whole.start().catch(() => {});
  }

  /** Once there is a picture, the rest is fetched, so that it is there at once, and also with no network. */
  fetchRest() {
    // If this fails, it is tried again and reported when it is needed.
    setTimeout(() => this.#whole.download().catch(() => {}), QUIET_MS);
  }

  /**
   * @template {Op} O
   * @param {string | symbol} kind Requests of one kind replace each other.
   * @param {Texts} texts
   * @param {Question<O>} request
   * @returns {Promise<Answer<O> | null>} Null if it was replaced or cancelled.
   */
  async ask(kind, texts, request) {
    const { recorded = "", typed = {} } = this.running();
    const core = request.op in FIRST_OPS && !recorded && !Object.keys(typed).length ? this.#usual : this.#whole;
    for (const other of [this.#first, this.#whole]) if (other !== core) other.cancel(kind);
    const answer = await core.ask(kind, { recorded, ...texts }, request);
    if (answer && "error" in answer) throw new Refused(/** @type {Failure} */ (answer));
    return /** @type {Answer<O> | null} */ (answer);
  }

  /**
   * Asks for what nothing replaces or cancels.
   * @template {Op} O
   * @param {Texts} texts
   * @param {Question<O>} request
   */
  async run(texts, request) {
    return /** @type {Answer<O>} */ (await this.ask(Symbol(), texts, request));
  }

  /** @param {string} kind */
  cancel(kind) {
    for (const core of [this.#first, this.#whole]) core.cancel(kind);
  }

  /** @param {number} [patience] How long running work may have taken before it is stopped. */
  cancelAll(patience) {
    for (const core of [this.#first, this.#whole]) core.cancelAll(patience);
  }
}
