// One topology: its figures, picture, findings, sizing and provisioning.
/** @import { Answer, Application, Details, Request, View } from "../engine/types.js" */
/** @import { Mode, Shell, Shown } from "./shell.js" */
import { showDetails } from "../ui/details.js";
import { byId, sentence } from "../ui/dom.js";
import { isEditOf } from "../ui/editor.js";
import { showExamples, TOPOLOGIES } from "../ui/examples.js";
import { Findings } from "../ui/findings.js";
import { Provision } from "../ui/provision.js";
import { showSummary } from "../ui/summary.js";
import { setUpTabs } from "../ui/tabs.js";
import { toast } from "../ui/toast.js";

/** @typedef {{from: "picture" | "text" | "list", also?: string[]}} Origin */

/**
 * @param {Shell} shell
 * @param {{keep: (old: Application | undefined, updated: Application) => void}} on
 * @returns {Mode & {open: (app: Application) => void}}
 */
export function analyzeMode(shell, on) {
  const { engine, editor, picture, settings, statement } = shell;
  /** What the page shows, which lags behind the text box while the user types. @type {Shown | undefined} */
  let shown;
  /** The text that the view and the filter belong to. */
  let lastText = "";
  let name = "";
  /** @type {{details: Details, also: string[]} | undefined} */
  let selection;

  /** @param {number} line @param {string} [anchor] */
  const goToLine = (line, anchor) => shell.goToLine(editor, line, anchor);
  /** @param {string} key */
  const show = (key) => select({ key }, { from: "list" });
  const findings = new Findings({
    show: ({ subjects: [key, ...also] }) => select({ key }, { from: "list", also }),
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

  /** @param {{choice?: number, view?: View}} options */
  function draw(options = {}) {
    const { text } = editor;
    // An edit keeps what the user was looking at; a new text starts afresh.
    const isEdit = isEditOf(lastText, text);
    const { choice, view = shell.openingView } = { ...(isEdit ? shown?.request : {}), ...options };
    if (!isEdit) {
      findings.resetFilter();
      shell.look.widen();
    }
    lastText = text;
    return shell.draw({ main: text }, { op: "draw", choice, view }, (answer, drawn) => {
      shown = { ...drawn, request: { ...drawn.request, choice: answer.choice } };
      showReport(answer);
    });
  }

  /** @param {Answer} answer */
  function showReport(answer) {
    name = answer.report.name;
    showSummary(answer, { choose: (choice) => draw({ choice, view: undefined }), line: goToLine, part: show });
    findings.show(answer.report.findings, engine.catalogue.rules);
    settings.show(answer, engine.catalogue);
    editor.showProblems(answer.report.problems.map(({ line }) => line));
    byId("view-hint").hidden = answer.picture.view !== "overview";
    refreshProvision();
  }

  /** @param {string} kind @param {Request} request */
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
    const answer =
      provision.isOpen && (await askAboutShown("provision", { op: "provision", format: provision.format }));
    if (answer) provision.show(answer);
  }

  /**
   * Shows one part everywhere at once: in the picture, the panel, the findings and the text.
   * @param {Partial<Request>} which A key, or a place in the text.
   * @param {Origin} origin
   */
  async function select(which, { from, also = [] }) {
    const answer = await askAboutShown("select", { op: "inspect", ...which });
    if (!answer) return;
    const { details } = answer;
    if (!details) return void deselect();
    if (!(await shell.bringIntoPicture(details.key))) return;
    selection = { details, also };
    showSelection();
    picture.reveal(details.key, from !== "picture");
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
    if (details && !also.length) picture.light([details.key], [details.upstream, details.downstream]);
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
      details && shell.look.actions(details, picture.isBox(details.key)),
    );
  }

  showExamples(byId("examples"), TOPOLOGIES, ([text]) => shell.replace([[editor, text]], { stated: {} }));
  byId("ask-partitions").onclick = () => {
    openTab("sizing-panel");
    byId("default-partitions").focus();
  };

  byId("keep").onclick = async () => {
    const answer = (await shell.catchUp()) && (await askAboutShown("keep", { op: "keep" }));
    if (!answer) return toast("Draw a topology first.");
    const [drawn] = answer.loaded[0].applications;
    const { origin } = statement;
    if (!drawn.id && origin?.idIsLabel) Object.assign(drawn, { id: origin.id, idIsLabel: true });
    if (!drawn.id || answer.idError) {
      byId("application-id").focus();
      return toast(answer.idError ? sentence(answer.idError) : "Enter its application.id first.");
    }
    on.keep(origin, drawn);
    statement.origin = { ...origin, ...drawn, idIsLabel: drawn.idIsLabel };
    shell.ownership.claim();
  };

  const hasInput = () => editor.text.trim() !== "";
  return {
    open(app) {
      const text = (app.topologies ?? []).map(({ text }) => text).join("\n");
      const stated = { applicationId: app.idIsLabel ? "" : app.id, settings: app.settings, origin: app };
      shell.replace([[editor, text]], { stated });
    },
    draw,
    hasInput,
    refresh,
    show,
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
    receive: (inputs) => shell.replace([[editor, inputs[0].text]]),
    clear() {
      shell.replace([[editor, ""]], { stated: {} });
      editor.focus();
    },
    async pick(key) {
      const isCard = shown?.request.view === "overview" && !key.startsWith("topic:");
      if (key.startsWith("application:")) draw({ view: "overview" });
      else if (!isCard) select({ key }, { from: "picture" });
      else if (await draw({ view: "detail" })) show(key);
    },
    point: (line, before) => shown?.texts.main === editor.text && select({ line, before }, { from: "text" }),
    export: (request) => shell.exportShown(shown, { op: "draw", ...request }),
    share: () => askAboutShown("share", { op: "share" }),
    fileName: () => name.replace(/^Topology/, "topology"),
  };
}
