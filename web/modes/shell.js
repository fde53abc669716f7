// What the modes share: the core, the picture, the text boxes, the settings, and the state of the answer.
/** @import { Details, Remarks, Request } from "../engine/types.js" */
/** @import { Answer, Op, Question } from "../engine/engine.js" */
/** @import { Texts } from "../engine/core.js" */
/** @import { Input } from "../ui/files.js" */
import { EngineError } from "../engine/core.js";
import { Engine, Refused } from "../engine/engine.js";
import { afterPaint, byId, fillPaged, h, link, sentence, withNames } from "../ui/dom.js";
import { Editor } from "../ui/editor.js";
import { showExportWarning } from "../ui/exports.js";
import { showFragment } from "../ui/link.js";
import { showProblems } from "../ui/problems.js";
import { makeRoom, roomForPicture } from "../ui/room.js";
import { SettingsPanels } from "../ui/settings.js";
import { setState, showLoading } from "../ui/state.js";
import { Statement } from "../ui/statement.js";
import { toast } from "../ui/toast.js";
import { setUpWayfinding, VIEWS } from "./wayfinding.js";
import { setUpWork } from "./work.js";

/**
 * @typedef {object} Mode
 * @property {() => void} enter
 * @property {{open: () => void}} history What Undo undoes in it.
 * @property {() => void} leave
 * @property {(options?: {view?: string}) => Promise<boolean>} draw Resolves to whether its picture is the one on show.
 * @property {() => boolean} hasInput Whether there is enough to draw without being asked.
 * @property {(inputs: Input[], target: EventTarget | null) => unknown} receive Dropped, pasted or picked.
 * @property {() => void} clear
 * @property {() => void} refresh A setting has changed.
 * @property {(key: string) => void} pick A part of the picture was clicked.
 * @property {(key: string, also?: string[]) => Promise<void>} show A list names a part.
 * @property {(query: string) => string[] | undefined} [find] What to light for a search, if more than the match.
 * @property {(key: string) => Promise<Details | undefined>} describe
 * @property {(line: number, before: string) => void} [point] The caret was put in the text.
 * @property {() => boolean} deselect Returns whether anything was selected.
 * @property {(request: Partial<Request>) => Promise<string>} export
 * @property {() => Promise<Answer<"share">> | undefined} [share] Undefined if nothing is drawn.
 * @property {() => string} fileName
 */

/** @typedef {ReturnType<typeof createShell>} Shell */
/** @typedef {{texts: Texts, request: Partial<Request>}} Shown */

/** @type {Record<string, string>} */
const HINTS = { overview: "Click a sub-topology to open it", flow: "Click a stack or a line to open it" };
const TYPING_PAUSE_MS = 250;

/** @param {Texts} a @param {Texts} b */
const sameTexts = (a, b) => Object.entries(a).every(([slot, text]) => text === b[/** @type {keyof Texts} */ (slot)]);

/**
 * @param {() => Mode} mode The one that is open.
 * @param {(name: string) => void} open
 * @param {() => void} onSettled The texts have been drawn, or cannot be.
 */
export function createShell(mode, open, onSettled) {
  const engine = new Engine(showLoading);
  const result = byId("result");
  const { onDrawn, ...wayfinding } = setUpWayfinding(mode);
  const { picture, look } = wayfinding;
  const settings = new SettingsPanels({ change: restate, part: (key) => mode().show(key) });
  const statement = new Statement(settings, restate);
  engine.running = () => statement;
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
  const work = setUpWork(editor, oldEditor, statement, {
    ask: (texts, request) => ask("recognise", texts, request),
    restate,
    open,
    replaced: async () => (mode().hasInput() ? drawAndShow() : clear("empty")),
  });
  const { ownership } = work;

  /** Takes the answer away, and those still on their way. @param {"empty" | "error"} state */
  function clear(state) {
    clearTimeout(typingTimer);
    turns++;
    engine.cancelAll();
    mode().leave();
    picture.clear();
    result.classList.remove("picture-first");
    if (state === "empty") makeRoom(false);
    editor.showProblems([]);
    setState(state);
    onSettled();
  }

  /** @param {Error} error */
  function fail(error) {
    clear("error");
    byId("error-message").replaceChildren(...withNames(sentence(error.message)));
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
    fillPaged(byId("id-choices"), error instanceof Refused ? error.idChoices : [], choice, 24);
    showProblems(error instanceof Refused ? error.problems : [], (isOld, line) =>
      goToLine(isOld ? oldEditor : editor, line),
    );
  }

  /**
   * Asks the core. An error takes the place of the answer on the page.
   * @template {Op} O
   * @param {string} kind
   * @param {Texts} texts
   * @param {Question<O>} request
   */
  async function ask(kind, texts, request) {
    try {
      const answer = await engine.ask(kind, texts, { ...stated(), ...request });
      if (answer && "remarks" in answer && !request.format)
        statement.showRemarks(/** @type {Remarks} */ (answer.remarks));
      return answer;
    } catch (error) {
      fail(/** @type {Error} */ (error));
      return null;
    }
  }

  /** Shows that the page is at work, and then what it showed before. @template T @param {Promise<T>} task */
  async function during(task) {
    const turn = turns;
    if (result.dataset.state === "working") return task;
    setState("working");
    return task.finally(
      () => turn === turns && setState(/** @type {"empty" | "drawn" | "error"} */ (result.dataset.showing)),
    );
  }

  /**
   * Asks for a new answer with its picture, and shows both.
   * @template {"draw" | "compare" | "map" | "running"} O
   * @param {Texts} texts
   * @param {Question<O>} request
   * @param {(answer: Answer<O>, shown: Shown) => void} showAnswer
   */
  async function draw(texts, request, showAnswer) {
    clearTimeout(typingTimer);
    setState("working");
    const turn = ++turns;
    askedTexts = texts;
    if ("main" in texts) await ownership.settle(texts, request.choice, () => turn === turns);
    if (turn !== turns) return false;
    const [room, asked] = [roomForPicture(), JSON.stringify(stated())];
    const whole = { ...room, ...look.request, ...request };
    const answer = await ask("draw", texts, whole);
    if (!answer || turn !== turns) return false;
    engine.cancel("refresh");
    mode().deselect();
    const { view, folding } = answer.picture;
    if (view === "flow") makeRoom(true);
    const isGlance = "isGlance" in answer && Boolean(answer.isGlance);
    result.classList.toggle("picture-first", isGlance);
    drawnTexts = texts;
    const shown = { texts, request: { ...whole, view, folding, unfold: "", glance: undefined } };
    showAnswer(answer, shown);
    for (const name of VIEWS) byId(`view-${name}`).ariaPressed = String(name === view);
    setState("drawn");
    picture.show(answer, room);
    showExportWarning();
    byId("view-hint").textContent = HINTS[view] ?? "";
    onDrawn(answer.picture);
    if (isGlance) {
      await new Promise(afterPaint);
      /** @type {Question<O>} */
      const again = { ...JSON.parse(asked), ...whole, glance: undefined };
      const all = await engine.run(texts, again).catch(fail);
      const isOnShow = all && picture.complete(answer, all);
      if (isOnShow) showAnswer(all, shown);
      if (isOnShow || turn === turns) result.classList.remove("picture-first");
    }
    onSettled();
    engine.fetchRest();
    if (asked !== JSON.stringify(stated())) mode().refresh();
    return turn === turns;
  }

  /** @param {Shown | undefined} shown @param {Question<Op>} request */
  async function exportShown(shown, request) {
    const answer =
      shown &&
      (await ask(`export ${JSON.stringify(request)}`, shown.texts, { ...shown.request, lit: picture.lit, ...request }));
    if (!answer) throw new Error("the picture has changed.");
    if ("picture" in answer) showExportWarning(answer.picture.warning);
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
    ...wayfinding,
    settings,
    editor,
    oldEditor,
    openingView,
    catchUp,
    statement,
    /** The topolens.yaml files that were dropped last. @type {Input[]} */
    configs: [],
    ...work,
    ask,
    draw,
    drawAndShow,
    exportShown,
    goToLine,
    clear,
    during,
    restate,
    fail,
  };
}
