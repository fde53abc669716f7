// One topology: its figures, picture, findings, sizing and provisioning.
/** @import { Details, Draft, Drawn, Edited, Request } from "../engine/types.js" */
/** @import { Op, Question } from "../engine/engine.js" */
/** @import { Mode, Shell, Shown } from "./shell.js" */
import { showDetails } from "../ui/details.js";
import { byId, sentence } from "../ui/dom.js";
import { isEditOf } from "../ui/editor.js";
import { showExamples, TOPOLOGIES } from "../ui/examples.js";
import { Findings } from "../ui/findings.js";
import { GLANCE } from "../ui/picture.js";
import { Provision } from "../ui/provision.js";
import { showCards, showSummary } from "../ui/summary.js";
import { setUpTabs } from "../ui/tabs.js";
import { toast } from "../ui/toast.js";

/** @typedef {{from: "picture" | "text" | "list", also?: string[]}} Origin */

/**
 * @param {Shell} shell
 * @param {object} on
 * @param {(text: string, draft: Draft, choice: number | undefined, isUnchanged: () => boolean) => Promise<Edited>} on.keep
 * @param {(hasFailure: boolean) => void} on.drawn
 * @returns {Mode}
 */
export function analyzeMode(shell, on) {
  const { engine, editor, picture, settings, statement, chosen } = shell;
  /** What the page shows, which lags behind the text box while the user types. @type {Shown | undefined} */
  let shown;
  /** The text that the view and the filter belong to. */
  let lastText = "";
  let name = "";
  /** @type {{details: Details, also: string[]} | undefined} */
  let selection;

  /** @param {number} line @param {string} [anchor] */
  const goToLine = (line, anchor) => shell.goToLine(editor, line, anchor);
  /** @param {string} key @param {string[]} [also] */
  const show = (key, also) => select({ key }, { from: "list", also });
  const findings = new Findings({
    show: ({ subjects: [key, ...also] }) => show(key, also),
    part: show,
    line: goToLine,
  });
  const provision = new Provision(() => {
    shell.ownership.claim();
    refreshProvision();
  });
  const placeProtocol = () =>
    byId(provision.isOpen ? "provision-protocol" : "assumptions-protocol").append(byId("protocol-field"));
  const openTab = setUpTabs(byId("tabs"), () => {
    placeProtocol();
    settings.reveal();
    refreshProvision();
  });

  /** @param {{choice?: number, view?: string}} options */
  function draw(options = {}) {
    const { text } = editor;
    // An edit keeps what the user was looking at; a new text starts afresh.
    const isEdit = isEditOf(lastText, text);
    const { choice, view = shell.openingView } = {
      choice: isEditOf(chosen.text, text) ? chosen.choice : undefined,
      view: isEdit ? shown?.request.view : undefined,
      ...options,
    };
    if (!isEdit) {
      findings.resetFilter();
      shell.look.widen();
    }
    lastText = text;
    // The cards are hidden until the rest of a glance has come, which would flicker under an edit.
    const glance = isEdit && shown ? undefined : GLANCE;
    return shell.draw({ main: text }, { op: "draw", choice, view, glance }, (answer, drawn) => {
      shown = { ...drawn, request: { ...drawn.request, choice: answer.choice } };
      Object.assign(chosen, { text, choice: answer.choice });
      showReport(answer);
    });
  }

  /** @param {Drawn} answer */
  function showReport(answer) {
    name = answer.report.name;
    showSummary(answer, { choose: (choice) => draw({ choice, view: undefined }), line: goToLine });
    if (answer.isGlance) return;
    editor.showProblems(answer.report.problems.map(({ line }) => line));
    showCards(answer.report, show);
    findings.show(answer.report.findings, engine.started.rules);
    findings.showIgnored(answer.report.ignored);
    settings.show(answer, engine.started);
    refreshProvision();
    on.drawn(answer.hasFailure);
  }

  /** @template {Op} O @param {string} kind @param {Question<O>} request */
  async function askAboutShown(kind, request) {
    return shown ? shell.ask(kind, shown.texts, { ...shown.request, ...request }) : null;
  }

  async function refresh() {
    const answer = await askAboutShown("refresh", { op: "draw" });
    if (!answer) return;
    picture.update(answer);
    showReport(answer);
    if (selection) select({ key: selection.details.key }, { from: "picture", also: selection.also });
  }

  async function refreshProvision() {
    if (!provision.isOpen || !shown) return;
    const request = { ...statement.request, choice: shown.request.choice, format: provision.format };
    try {
      const answer = await engine.ask("provision", shown.texts, { ...request, op: "provision" });
      if (answer) provision.show(answer);
    } catch (error) {
      provision.show({ error: /** @type {Error} */ (error).message });
    }
  }

  /**
   * Shows one part everywhere at once: in the picture, the panel, the findings and the text.
   * @param {Partial<Request>} which A key, or a place in the text.
   * @param {Origin} origin
   */
  async function select(which, { from, also = [] }) {
    const answer = await askAboutShown("select", { ...which, op: "inspect" });
    if (!answer) return;
    const { details } = answer;
    if (!details) return void deselect();
    if (!(await shell.bringIntoPicture(details.key, ...also))) return;
    selection = { details, also };
    showSelection();
    picture.reveal(details.key, from !== "picture", also);
    if (from === "text") editor.mark(details.line);
    else editor.reveal(details.line, details.anchor);
    if (from === "list") picture.scrollIntoView();
  }

  function deselect() {
    engine.cancel("select");
    if (!selection) return false;
    selection = undefined;
    showSelection();
    editor.mark(0);
    return true;
  }

  function showSelection() {
    const { details, also = [] } = selection ?? {};
    // A finding lights just what it is about, such as the path from a key change to its repartition.
    if (details && !also.length) picture.lightLineage(details);
    else picture.light(details ? [details.key, ...also] : []);
    findings.mark(details?.key);
    showDetails(
      details,
      details ? findings.about(details.key) : [],
      {
        part: show,
        line: goToLine,
        finding(finding) {
          picture.leaveFullScreen();
          openTab("findings-panel");
          findings.reveal(finding);
        },
      },
      details && shell.actions(details),
    );
  }

  showExamples(byId("examples"), TOPOLOGIES, ([text]) => shell.replace({ main: text }, { stated: {} }));
  byId("ask-partitions").onclick = () => {
    openTab("sizing-panel");
    byId("default-partitions").focus();
  };

  byId("keep").onclick = async () => {
    if (!(await shell.catchUp())) return toast("Draw a topology first.");
    try {
      const isUnchanged = shell.watch();
      const { draft = {} } = await on.keep(editor.text, statement.value, chosen.choice, isUnchanged);
      if (!isUnchanged()) return;
      statement.value = draft;
      shell.ownership.claim();
    } catch (error) {
      byId("application-id").focus();
      toast(sentence(/** @type {Error} */ (error).message));
    }
  };

  const hasInput = () => editor.text.trim() !== "";
  return {
    history: shell.history,
    draw,
    hasInput,
    refresh,
    show,
    describe: async (key) => (await askAboutShown("point", { key, op: "inspect" }))?.details,
    deselect,
    enter() {
      editor.label = "Topology description";
      byId("topics-id").append(byId("id-field"));
      placeProtocol();
      if (hasInput()) draw();
    },
    leave() {
      deselect();
      shown = undefined;
    },
    receive: (inputs) => shell.replace({ main: inputs[0].text }),
    clear() {
      shell.replace({ main: "" }, { stated: {} });
      editor.focus();
    },
    async pick(key) {
      const view = picture.inside(key)?.view;
      if (!view) select({ key }, { from: "picture" });
      else if ((await draw({ view })) && view === "detail") show(key);
    },
    point: (line, before) => shown?.texts.main === editor.text && select({ line, before }, { from: "text" }),
    export: (request) => shell.exportShown(shown, { ...request, op: "draw" }),
    share: () =>
      shown &&
      engine.run(shown.texts, { ...statement.value, choice: chosen.choice, sight: shell.sight(), op: "share" }),
    fileName: () => name.replace(/^Topology/, "topology"),
  };
}
