// What Analyze and Compare hold: two texts, and all that is stated about them. It is replaced and restored only whole.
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
      // If the text was replaced just now, that step has all of it already.
      const last = history.steps.at(-1)?.data;
      history.record(
        message,
        last?.main === work.main && last.old === work.old ? (history.steps.pop()?.data ?? work) : work,
        keep,
      );
    },
    restate: on.restate,
  });
  /** Which of a text's descriptions the user looks at. @type {{text: string, choice?: number}} */
  const chosen = { text: "" };
  const history = new History(async (/** @type {Work} */ work) => {
    const now = snapshot();
    restore(work);
    on.open(work.mode === "map" ? now.mode : work.mode);
    return now;
  });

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
   */
  async function replace(texts, { mode: name, note, stated, choice } = {}) {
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
      history.record(note ?? `The text ${losesSettings ? "and its settings were" : "was"} ${outcome}.`, before);
    else if (note) toast(note);
    if (name) on.open(name);
    else await on.replaced();
  }

  /** For an answer that may come late. What it returns tells whether the user has left the work as it is now. */
  function watch() {
    const then = snapshot();
    return () => {
      const now = snapshot();
      return sameTexts(then, now) && then.choice === now.choice && sameStatement(then, now);
    };
  }

  return { ownership, chosen, history, snapshot, restore, replace, watch };
}
