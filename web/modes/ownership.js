// Keeps what the user has stated, such as an id or a principal, with the application that it was typed for.
/** @import { Draft } from "../engine/types.js" */
/** @import { Answer, Question } from "../engine/engine.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { Statement } from "../ui/statement.js" */
import { isEditOf } from "../ui/editor.js";

/** @typedef {{text: string, choice?: number}} Owner A text, and which of its descriptions. */
/** @typedef {{stated: Draft, owners: Owner[]}} Owned What was stated, and for what. */
/** @typedef {Owned & {texts: Texts, aside: Owned[]}} Held With the texts in the boxes, and what was stated for others. */

const MOST_ASIDE = 20;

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
  /** What was stated for other texts, or other descriptions in this one. It comes back with them. @type {Owned[]} */
  #aside = [];
  #statement;
  #on;

  /**
   * @param {Statement} statement
   * @param {object} on
   * @param {(texts: Texts, request: Question<"recognise">) => Promise<Answer<"recognise"> | null>} on.ask
   * @param {(message: string, before: Held, keep: {label: string, run: () => void}) => void} on.dropped
   * @param {() => void} on.restate
   */
  constructor(statement, on) {
    this.#statement = statement;
    this.#on = on;
  }

  /** @returns {Held} */
  get held() {
    return { stated: this.#statement.value, owners: this.#owners, texts: this.#texts, aside: this.#aside };
  }

  /** Puts another statement in place. @param {Draft} stated @param {Owner[]} owners @param {Owned[]} aside */
  hold(stated, owners = [], aside = []) {
    this.#statement.value = stated;
    this.#owners = owners;
    this.#aside = aside;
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

  /** Whether the statement could stay if these came in place of its texts. @param {Texts} texts @param {number | undefined} choice */
  async fits(texts, choice) {
    if (this.#statement.isBlank || !this.#owners.length) return true;
    this.#replaced = true;
    for (const [slot, text] of Object.entries(texts))
      if (text && (await this.#likeness(slot, text, choice)) !== "other") return true;
    return false;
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
    for (const [slot, text] of isFree ? [] : Object.entries(texts))
      likeness.push(await this.#likeness(slot, text, choice));
    if (!isWanted()) return;
    const kept = isFree ? present : present.filter((_, i) => likeness[i] === "same");
    if (!kept.length && likeness.includes("unclear")) return;

    const before = this.held;
    /** @param {Owned} owned */
    const isBack = ({ owners }) =>
      owners.some((owner) => present.some((one) => one.text === owner.text && sameChoice(one, owner)));
    const back = (!kept.length || this.#statement.isBlank) && this.#aside.find(isBack);
    const aside = this.#aside.filter((owned) => owned !== back).slice(1 - MOST_ASIDE);
    if (!kept.length) aside.push({ stated: before.stated, owners: before.owners });
    if (back) this.hold(back.stated, back.owners, aside);
    else if (kept.length) this.#owners = kept;
    else this.#drop(before, present, aside);
    [this.#drawn, this.#texts, this.#replaced] = [present, texts, false];
  }

  /** @param {Held} before @param {Owner[]} present @param {Owned[]} aside */
  #drop(before, present, aside) {
    this.hold({}, present, aside);
    const keep = () => {
      // Only the settings: with the record, Save to map would overwrite the other application.
      this.hold({ ...before.stated, record: undefined, former: undefined }, present, before.aside);
      this.#on.restate();
    };
    const what = before.stated.recorded ? "settings and files" : "settings";
    this.#on.dropped(`This looks like another application, so its ${what} start afresh.`, before, {
      label: "Keep the settings",
      run: keep,
    });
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
