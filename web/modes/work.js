// What Analyze and Compare hold: two texts, and all that is stated about them.
/** @import { Draft } from "../engine/types.js" */
/** @import { Answer, Question } from "../engine/engine.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { Editor } from "../ui/editor.js" */
/** @import { Statement } from "../ui/statement.js" */
/** @import { Held } from "./ownership.js" */
import { isEditOf } from "../ui/editor.js";
import { isExample } from "../ui/examples.js";
import { History } from "../ui/history.js";
import { showFragment } from "../ui/link.js";
import { toast } from "../ui/toast.js";
import { Ownership } from "./ownership.js";

/** @typedef {{mode: string, main: string, old: string, choice?: number, held: Held}} Work */
/**
 * @typedef {object} Step
 * @property {Work} before
 * @property {Work} [after] Whatever differs from this was done later.
 * @property {"texts" | "listing"} [only] What it changed, if not all.
 */

/** @param {Work} a @param {Work} b */
const sameTexts = (a, b) => a.main === b.main && a.old === b.old;
/** @param {Work} a @param {Work} b */
const sameStatement = (a, b) => JSON.stringify(a.held.stated) === JSON.stringify(b.held.stated);

/**
 * @param {Editor} editor
 * @param {Editor} oldEditor
 * @param {Statement} statement
 * @param {object} on
 * @param {(texts: Texts, request: Question<"recognise">) => Promise<Answer<"recognise"> | null>} on.ask
 * @param {() => void} on.restate
 * @param {(mode: string) => void} on.open
 * @param {() => Promise<void>} on.replaced
 */
export function setUpWork(editor, oldEditor, statement, on) {
  const ownership = new Ownership(statement, {
    ask: on.ask,
    dropped(message, before, keep) {
      const work = { ...snapshot(), ...before.texts, choice: before.owners[0]?.choice, held: before };
      // If the text was replaced just now, the two are one step.
      const last = history.steps.at(-1)?.data;
      const isOneStep = last?.only === "texts" && sameTexts(last.before, work);
      if (isOneStep) history.steps.pop();
      history.record(message, { before: isOneStep ? { ...last.before, held: before } : work, after: snapshot() }, keep);
    },
    restate: on.restate,
  });
  /** Which of a text's descriptions the user looks at. @type {{text: string, choice?: number}} */
  const chosen = { text: "" };
  const history = new History(revert);

  /** Takes back a step. Later work that has to go with it can be had back. @param {Step} step @returns {Promise<Step>} */
  async function revert({ before, after, only }) {
    const { main, old, mode, choice } = before;
    const isWhole =
      !only || (only === "texts" && !(await ownership.fits(mode === "compare" ? { main, old } : { main }, choice)));
    const now = snapshot();
    const stated = { ...now.held.stated, listing: before.held.stated.listing };
    if (only === "listing") restore({ ...now, held: { ...now.held, stated } });
    else restore(isWhole ? before : { ...before, held: now.held });
    on.open(mode === "map" ? now.mode : mode);

    const restored = snapshot();
    /** @param {(a: Work, b: Work) => boolean} same */
    const loses = (same) => after && !same(now, after) && !same(now, restored);
    if (loses(sameTexts) || (isWhole && loses(sameStatement)))
      history.steps.unshift({ message: "Your later changes were set aside.", data: { before: now } });
    return { before: now, after: restored, only: isWhole ? undefined : only };
  }

  /** Offers Undo for what has just been done. @param {string} message @param {Work} before @param {Step["only"]} [only] */
  function record(message, before, only) {
    history.record(message, { before, after: snapshot(), only });
  }

  /** @returns {Work} */
  function snapshot() {
    const choice = isEditOf(chosen.text, editor.text) ? chosen.choice : undefined;
    return {
      mode: String(document.body.dataset.mode),
      main: editor.text,
      old: oldEditor.text,
      choice,
      held: ownership.held,
    };
  }

  /** @param {Work} work */
  function restore({ main, old, choice, held }) {
    [editor.text, oldEditor.text] = [main, old];
    Object.assign(chosen, { text: main, choice });
    ownership.hold(held.stated, held.owners, held.aside);
    ownership.edited(true);
  }

  /**
   * Puts whole texts in place of the user's, which they can have back with their settings.
   * @param {{main?: string, old?: string}} texts
   * @param {object} [how]
   * @param {string} [how.mode] To open for them.
   * @param {string} [how.note]
   * @param {Draft} [how.stated] What the texts bring. Without it, the settings stay if they are this application's.
   * @param {number} [how.choice]
   * @param {boolean} [how.isQuiet] Whether the caller will draw them.
   */
  async function replace(texts, { mode: name, note, stated, choice, isQuiet } = {}) {
    showFragment();
    const before = snapshot();
    const losesSettings = stated && !statement.isBlank;
    if (texts.main !== undefined) {
      editor.text = texts.main;
      Object.assign(chosen, { text: texts.main, choice });
    }
    if (texts.old !== undefined) oldEditor.text = texts.old;
    if (stated) ownership.hold(stated);
    ownership.edited(true);
    const losesText = [before.main, before.old].some(
      (text) => text.trim() && text !== editor.text && text !== oldEditor.text && !isExample(text),
    );
    const outcome = Object.values(texts).some(Boolean) ? "replaced" : "cleared";
    if (losesText || losesSettings)
      record(
        note ??
          `The text${losesSettings ? `${before.held.stated.recorded ? ", the files" : ""} and its settings were` : " was"} ${outcome}.`,
        before,
        stated ? undefined : "texts",
      );
    else if (note) toast(note);
    if (name) on.open(name);
    else if (!isQuiet) await on.replaced();
  }

  /** For an answer that may come late. What it returns tells whether the user has left the work as it is now. */
  function watch() {
    const then = snapshot();
    return () => {
      const now = snapshot();
      return sameTexts(then, now) && then.choice === now.choice && sameStatement(then, now);
    };
  }

  return { ownership, chosen, history, record, snapshot, restore, replace, watch };
}
