/** @import { List } from "../engine/types.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { Engine, Question } from "../engine/engine.js" */
import { get, update } from "idb-keyval";

/** @typedef {"add" | "keep" | "save" | "delete" | "clear" | "go-back" | "catch-up" | "undo"} EditOp */

/** @type {List} */
export const EMPTY = { applications: [], isOwnCopy: false, isBehind: false };

/** Keeps the map in this browser, for all its tabs. What the texts mean is the core's business. */
export class Catalogue {
  texts = { saved: "", published: "" };
  // Two sites on one host have a map each.
  #key = `topolens-workspace ${new URL(".", location.href).pathname}`;
  #tabs = new BroadcastChannel(this.#key);
  /** Whether the browser has refused the last change, so that only this tab has it. */
  #isUnsaved = false;
  /** @type {Promise<unknown>} */ #queue = Promise.resolve();
  #engine;
  #on;

  /** @param {Engine} engine @param {{elsewhere: () => void, unsaved: (isUnsaved: boolean) => void}} on */
  constructor(engine, on) {
    this.#engine = engine;
    this.#on = on;
    this.#tabs.onmessage = on.elsewhere;
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const result = this.#queue.then(async () => {
      const saved = this.#isUnsaved ? this.texts.saved : await this.#stored();
      this.texts = { ...this.texts, saved };
      return work();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** @returns {Promise<string>} */
  async #stored() {
    try {
      return (await get(this.#key)) ?? "";
    } catch {
      return ""; // storage is switched off, which the first change will say
    }
  }

  /** The map as it now stands. @returns {Promise<List>} */
  list() {
    return this.#inTurn(async () =>
      this.texts.saved || this.texts.published ? this.#engine.run(this.texts, { op: "list" }) : EMPTY,
    );
  }

  /** @param {string | undefined} uid */
  open(uid) {
    return this.#inTurn(() => this.#engine.run(this.texts, { op: "open", uid }));
  }

  /**
   * Has the core make a change, and keeps the result. If another tab was quicker, the change is made again on top of that.
   * @param {Question<EditOp>} request
   * @param {Texts} [texts]
   * @returns {Promise<import("../engine/types.js").Edited>}
   */
  async edit(request, texts) {
    const edited = await this.#inTurn(async () => {
      const answer = await this.#engine.run({ ...this.texts, ...texts }, request);
      return (await this.#store(answer.body)) && answer;
    });
    return edited || this.edit(request, texts);
  }

  /** Gives up a saved map that cannot be read. */
  discard() {
    return this.#inTurn(() => this.#store(""));
  }

  /** @param {string} saved @returns {Promise<boolean>} False if what is stored is no longer what this tab last read. */
  async #store(saved) {
    let isCurrent = true;
    try {
      await update(this.#key, (stored = "") => {
        isCurrent = this.#isUnsaved || stored === this.texts.saved;
        return isCurrent ? saved : stored;
      });
      this.#isUnsaved = false;
      this.#tabs.postMessage("");
    } catch {
      this.#isUnsaved = isCurrent;
    }
    this.#on.unsaved(this.#isUnsaved);
    if (isCurrent) this.texts = { ...this.texts, saved };
    return isCurrent;
  }
}
