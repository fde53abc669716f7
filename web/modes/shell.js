// What the modes share: the core, the picture, the text boxes, the settings, and the state of the answer.
/** @import { Answer, Request, Texts, View } from "../engine/types.js" */
/** @import { Input } from "../ui/files.js" */
/** @import { Stated } from "../ui/statement.js" */
/** @import { Owner } from "./ownership.js" */
import { Engine, EngineError } from "../engine/engine.js";
import { byId, fillPaged, h, link, sentence, withNames } from "../ui/dom.js";
import { Editor } from "../ui/editor.js";
import { isExample } from "../ui/examples.js";
import { showFragment } from "../ui/link.js";
import { sheetOf } from "../ui/picture.js";
import { SettingsPanels } from "../ui/settings.js";
import { setState } from "../ui/state.js";
import { Statement } from "../ui/statement.js";
import { toast } from "../ui/toast.js";
import { Ownership } from "./ownership.js";
import { setUpWayfinding } from "./wayfinding.js";

/**
 * @typedef {object} Mode
 * @property {() => void} enter
 * @property {() => void} leave
 * @property {(options?: {view?: View}) => Promise<boolean>} draw Resolves to whether its picture is the one on show.
 * @property {() => boolean} hasInput Whether there is enough to draw without being asked.
 * @property {(inputs: Input[], target: EventTarget | null) => void} receive Dropped, pasted or picked.
 * @property {() => void} clear
 * @property {() => void} refresh A setting has changed.
 * @property {(key: string) => void} pick A part of the picture was clicked.
 * @property {(key: string) => Promise<void>} show A list names a part.
 * @property {(line: number, before: string) => void} [point] The caret was put in the text.
 * @property {() => boolean} deselect Returns whether anything was selected.
 * @property {(request: Partial<Request>) => Promise<string>} export
 * @property {() => Promise<Answer | null>} [share] Null if nothing is drawn.
 * @property {() => string} fileName
 */

/** @typedef {ReturnType<typeof createShell>} Shell */
/** @typedef {{texts: Texts, request: Omit<Request, "op">}} Shown */

/** @type {View[]} */
export const VIEWS = ["topics", "overview", "detail"];
const TYPING_PAUSE_MS = 250;
const MANY_TILES = 20;

/** @param {Texts} a @param {Texts} b */
const sameTexts = (a, b) => Object.keys(a).every((slot) => a[slot] === b[slot]);
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** @param {() => Mode} mode The one that is open. */
export function createShell(mode) {
  const engine = new Engine();
  const result = byId("result");
  const { picture, look, bringIntoPicture, onDrawn } = setUpWayfinding(mode);
  const settings = new SettingsPanels({ change: restate, part: (key) => mode().show(key) });
  const statement = new Statement(settings, restate);
  const ownership = new Ownership(statement, {
    ask: (texts, request) => ask("recognise", texts, request),
    undo: (held) =>
      replace(
        Object.entries(held.texts).map(([slot, text]) => [slot === "old" ? oldEditor : editor, text]),
        held,
      ),
    restate,
  });
  const stated = () => statement.request;
  let typingTimer = 0;
  let turns = 0;
  /** @type {Texts} */
  let askedTexts = {};
  let drawnTexts = askedTexts;

  function restate() {
    showFragment();
    ownership.claim();
    mode().refresh();
  }

  /** @param {boolean} pasted @param {boolean} whole */
  function edit(pasted, whole) {
    ownership.edited(whole);
    showFragment();
    clearTimeout(typingTimer);
    if (!mode().hasInput()) clear("empty");
    else if (pasted) mode().draw();
    else typingTimer = window.setTimeout(() => mode().draw(), TYPING_PAUSE_MS);
  }
  const editor = new Editor(byId("main-text"), { edit, point: (line, before) => mode().point?.(line, before) });
  const oldEditor = new Editor(byId("old-text"), { edit, point() {} });

  /** Takes the answer away, and those still on their way. @param {"empty" | "error"} state */
  function clear(state) {
    clearTimeout(typingTimer);
    turns++;
    engine.cancelAll();
    mode().leave();
    picture.clear();
    editor.showProblems([]);
    setState(state);
  }

  /** @param {Error} error */
  function fail(error) {
    clear("error");
    byId("error-message").replaceChildren(...withNames(error.message));
    byId("retry").hidden = !(error instanceof EngineError);
    /** @param {string} applicationId */
    const choice = (applicationId) =>
      h(
        "li",
        {},
        link(applicationId, () => {
          statement.value = { ...statement.value, applicationId };
          mode().draw();
        }),
      );
    fillPaged(byId("id-choices"), Array.isArray(error.cause) ? error.cause : [], choice, 24);
  }

  /**
   * Asks the core. An error takes the place of the answer on the page.
   * @param {string} kind
   * @param {Texts} texts
   * @param {Request} request
   */
  async function ask(kind, texts, request) {
    try {
      const answer = await engine.ask(kind, texts, { ...stated(), ...request });
      if (answer?.error && request.op !== "provision" && request.op !== "share")
        throw new Error(sentence(answer.error), { cause: answer.idChoices });
      if (answer) statement.showRemarks(answer);
      return answer;
    } catch (error) {
      fail(/** @type {Error} */ (error));
      return null;
    }
  }

  /**
   * Asks for a new answer with its picture, and shows both.
   * @param {Texts} texts
   * @param {Request} request
   * @param {(answer: Answer, shown: Shown) => void} showAnswer
   */
  async function draw(texts, request, showAnswer) {
    clearTimeout(typingTimer);
    setState("working");
    const turn = ++turns;
    askedTexts = texts;
    if ("main" in texts) await ownership.settle(texts, request.choice, () => turn === turns);
    if (turn !== turns) return false;
    const [size, asked] = [{ ...picture.window, ...look.request }, JSON.stringify(stated())];
    const answer = await ask("draw", texts, { ...request, ...size });
    if (!answer) return false;
    const sheet = sheetOf(answer);
    // Reading a large picture and showing it are a task each, so that input gets a turn between them.
    if (sheet.childElementCount > MANY_TILES) await nextTask();
    if (turn !== turns) return false;
    engine.cancel("refresh");
    mode().deselect();
    const { view } = answer.picture;
    drawnTexts = texts;
    showAnswer(answer, { texts, request: { ...request, ...size, view } });
    for (const name of VIEWS) byId(`view-${name}`).ariaPressed = String(name === view);
    if (sheet.childElementCount > 1 && result.dataset.showing !== "drawn") {
      // A large picture fills the window, so the cards below it can wait for the next frame.
      result.classList.add("picture-first");
      requestAnimationFrame(() => nextTask().then(() => result.classList.remove("picture-first")));
    }
    setState("drawn");
    picture.show(answer, size, sheet);
    onDrawn(view);
    if (asked !== JSON.stringify(stated())) mode().refresh();
    return true;
  }

  /** @param {Shown | undefined} shown @param {Request} request */
  async function exportShown(shown, request) {
    const answer =
      shown && (await ask(`export ${JSON.stringify(request)}`, shown.texts, { ...shown.request, ...request }));
    if (!answer) throw new Error("the picture has changed.");
    return answer.body;
  }

  /** Resolves to whether the answer is for what the boxes now hold, which it is not while the user types. */
  async function catchUp() {
    const isCurrent =
      result.dataset.state === "drawn" && sameTexts(drawnTexts, { main: editor.text, old: oldEditor.text });
    return isCurrent || (mode().hasInput() && mode().draw());
  }

  /** On a phone the answer is below the input, out of sight. */
  async function drawAndShow() {
    await mode().draw();
    result.scrollIntoView({ block: "start" });
  }

  /**
   * Puts whole texts in place of the user's, which they can have back with their settings.
   * @param {[Editor, string][]} changes
   * @param {object} [how]
   * @param {string} [how.note]
   * @param {Partial<Stated>} [how.stated] What the texts bring. Without it, the settings stay if they are this application's.
   * @param {Owner[]} [how.owners] What that was stated for, if not for these texts.
   */
  function replace(changes, { note, stated, owners } = {}) {
    showFragment();
    /** @type {[Editor, string][]} */
    const previous = changes.map(([box]) => [box, box.text]);
    const [held, losesSettings] = [ownership.held, stated && !statement.isBlank];
    for (const [box, text] of changes) box.text = text;
    if (stated) ownership.hold(stated, owners);
    ownership.edited(true);
    const losesText = previous.some(
      ([, text]) => text.trim() && text !== editor.text && text !== oldEditor.text && !isExample(text),
    );
    const cleared = changes.every(([, text]) => !text);
    if (losesText || losesSettings)
      toast(
        note ?? `The text ${losesSettings ? "and its settings were" : "was"} ${cleared ? "cleared" : "replaced"}.`,
        {
          label: "Undo",
          run: () => replace(previous, held),
        },
      );
    else if (note) toast(note);
    if (mode().hasInput()) drawAndShow();
    else clear("empty");
  }

  /** @param {Editor} box @param {number} line @param {string} [anchor] */
  function goToLine(box, line, anchor) {
    picture.leaveFullScreen();
    fold(false);
    box.reveal(line, anchor);
    byId("input").scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} folded */
  function fold(folded) {
    document.body.classList.toggle("folded", folded);
    byId("fold").ariaExpanded = String(!folded);
    byId("fold").title = byId("fold").ariaLabel = folded ? "Show the input" : "Hide the input";
  }

  byId("cancel").onclick = () => {
    engine.cancelAll(0);
    turns++;
    // What is on show may stay only if it belongs to the same text.
    if (result.dataset.showing === "drawn" && sameTexts(askedTexts, drawnTexts)) setState("drawn");
    else clear("empty");
    byId("draw").focus({ preventScroll: true });
    toast("Cancelled.", { label: "Draw again", run: drawAndShow });
  };
  byId("fold").onclick = () => fold(!document.body.classList.contains("folded"));
  const openingView = VIEWS.find((view) => view === new URLSearchParams(location.search).get("view"));
  return {
    engine,
    picture,
    settings,
    editor,
    oldEditor,
    openingView,
    look,
    bringIntoPicture,
    catchUp,
    statement,
    ownership,
    ask,
    draw,
    drawAndShow,
    exportShown,
    replace,
    goToLine,
    clear,
    fail,
  };
}
