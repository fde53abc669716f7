// Keeps what the user has stated, such as an id or a principal, with the application that it was typed for.
/** @import { Answer, Request, Texts } from "../engine/types.js" */
/** @import { Stated, Statement } from "../ui/statement.js" */
import { isEditOf } from "../ui/editor.js";
import { toast } from "../ui/toast.js";

/** @typedef {{text: string, choice?: number}} Owner A text, and which of its descriptions. */
/** @typedef {{stated: Stated, owners: Owner[], texts: Texts}} Held What was stated, for what, and with which texts in the boxes. */

/** @param {Owner} a @param {Owner} b */
const sameChoice = (a, b) => (a.choice ?? 0) === (b.choice ?? 0);

export class Ownership {
  /** With none, the next text to be drawn is the owner. @type {Owner[]} */
  #owners = [];
  /** What was last drawn with the statement. @type {Owner[]} */
  #drawn = [];
  /** @type {Texts} */ #texts = {};
  /** Whether a whole text has come since, which is no edit however much it looks like one. */
  #replaced = false;
  /** What was dropped last. It comes back with its text, as on Ctrl+Z. @type {Held | undefined} */
  #dropped;
  #statement;
  #on;

  /**
   * @param {Statement} statement
   * @param {object} on
   * @param {(texts: Texts, request: Request) => Promise<Answer | null>} on.ask
   * @param {(held: Held) => void} on.undo
   * @param {() => void} on.restate
   */
  constructor(statement, on) {
    this.#statement = statement;
    this.#on = on;
  }

  /** @returns {Held} */
  get held() {
    return { stated: this.#statement.value, owners: this.#owners, texts: this.#texts };
  }

  /** Puts another statement in place. @param {Partial<Stated>} stated @param {Owner[]} owners */
  hold(stated, owners = []) {
    this.#statement.value = stated;
    this.#owners = owners;
    this.#dropped = undefined;
    this.#drawn = [];
  }

  /** A text has changed. @param {boolean} replaced */
  edited(replaced) {
    this.#replaced ||= replaced;
    this.#drawn = [];
    if (this.#statement.isBlank) this.#owners = [];
  }

  /** The user has stated something, which is about all that is on show. */
  claim() {
    if (this.#drawn.length) this.#owners = this.#drawn;
  }

  /**
   * Drops the statement if none of the texts is about its application. Call it before they are drawn.
   * @param {Texts} texts
   * @param {number | undefined} choice
   * @param {() => boolean} isWanted Whether they are still to be drawn.
   */
  async settle(texts, choice, isWanted) {
    const present = Object.values(texts).map((text) => ({ text, choice }));
    const isFree = this.#statement.isBlank || !this.#owners.length;
    /** @type {string[]} */
    const likeness = [];
    for (const slot of isFree ? [] : Object.keys(texts)) likeness.push(await this.#likeness(slot, texts[slot], choice));
    if (!isWanted()) return;
    const kept = isFree ? present : present.filter((_, i) => likeness[i] === "same");
    if (!kept.length && likeness.includes("unclear")) return;

    const [before, dropped] = [this.held, this.#dropped];
    const isBack = dropped?.owners.some((owner) =>
      present.some((one) => one.text === owner.text && sameChoice(one, owner)),
    );
    if (dropped && isBack && (!kept.length || this.#statement.isBlank)) {
      this.hold(dropped.stated, dropped.owners);
      if (!kept.length) this.#dropped = before;
    } else if (kept.length) this.#owners = kept;
    else this.#drop(before, present);
    [this.#drawn, this.#texts, this.#replaced] = [present, texts, false];
  }

  /** @param {Held} before @param {Owner[]} present */
  #drop(before, present) {
    this.hold({}, present);
    this.#dropped = before;
    const keep = () => {
      this.hold(before.stated, present);
      this.#on.restate();
    };
    toast(
      "This looks like another application, so its settings start afresh.",
      { label: "Undo", run: () => this.#on.undo(before) },
      { label: "Keep the settings", run: keep },
    );
  }

  /** @param {string} slot @param {string} text @param {number | undefined} choice */
  async #likeness(slot, text, choice) {
    const isOwner = (/** @type {Owner} */ owner) =>
      sameChoice(owner, { text, choice }) && (owner.text === text || (!this.#replaced && isEditOf(owner.text, text)));
    if (this.#owners.some(isOwner)) return "same";
    const answers = [];
    for (const owner of this.#owners) {
      const request = { slot, choice, probeChoice: owner.choice };
      const answer = await this.#on.ask({ [slot]: text, probe: owner.text }, { op: "recognise", ...request });
      if (!answer) return "unclear";
      answers.push(answer.likeness);
    }
    return answers.includes("same") ? "same" : answers.includes("unclear") ? "unclear" : "other";
  }
}
