// The running application on its topology: failures, lag, cost and drift.
/** @import { Ran, Request } from "../engine/types.js" */
/** @import { Input } from "../ui/files.js" */
/** @import { Mode, Shell, Shown } from "./shell.js" */
import { AssumedForm } from "../ui/assumed.js";
import { showDetails } from "../ui/details.js";
import { byId, link, plural, sentence } from "../ui/dom.js";
import { isEditOf } from "../ui/editor.js";
import { showExamples } from "../ui/examples.js";
import { firstFailure, Sections, showMissing } from "../ui/sections.js";
import { copy, toast } from "../ui/toast.js";
import { setUpRecordings } from "./recordings.js";

/** So many files at once are meant to stand by themselves. */
const SET = 3;
const EXAMPLES = [{ title: "A crash in production", about: "Logs and metrics, with lag and leftovers", texts: [] }];

/** @param {Shell} shell @param {() => void} open Opens this mode. */
export function runningMode(shell, open) {
  const { engine, editor, picture, statement, chosen } = shell;
  /** @type {(Shown & {answer: Ran}) | undefined} */
  let shown;
  let isSelected = false;
  /** Whether the next picture is of new files, and so opens on the first failure. */
  let isNew = true;

  const isOpen = () => document.body.dataset.mode === "running";
  const hasInput = () => Boolean(editor.text.trim() || statement.recorded);
  const recordings = setUpRecordings(shell, () => (hasInput() ? draw() : open()));
  /** @param {string} key @param {string[]} [also] */
  const show = (key, also = []) => select({ key }, also, true);
  const assumed = new AssumedForm((name, text) => {
    if (text) statement.typed[name] = text;
    else delete statement.typed[name];
    shell.restate();
  });
  const sections = new Sections({
    show,
    assumed: assumed.element,
    async copy(withMessages) {
      const format = withMessages ? "markdown-with-messages" : "markdown";
      copy(await shell.exportShown(shown, { op: "running", format }), "it as Markdown");
    },
  });

  /** With a blank box, the description is that of a file, if any has one. */
  function asked() {
    const { text } = editor;
    const choice = isEditOf(chosen.text, text) ? chosen.choice : undefined;
    return text.trim()
      ? { texts: { main: text }, request: { slot: "main", choice } }
      : { texts: {}, request: { slot: "" } };
  }

  /** @param {{view?: string}} options @returns {Promise<boolean>} */
  async function draw({ view = isNew ? shell.openingView : shown?.request.view } = {}) {
    const { texts, request } = asked();
    recordings.show(shown?.answer.files);
    const isDrawn = await shell.draw(texts, { ...request, op: "running", view }, (answer, drawn) => {
      shown = { ...drawn, answer };
      showAnswer(answer);
    });
    if (!isDrawn || !shown) return false;
    const { description, failures } = shown.answer;
    if (description && !editor.text.trim()) {
      editor.text = description;
      return draw();
    }
    if (isNew && failures.length) {
      const [{ path }] = failures;
      isSelected = true;
      picture.light([path[0]], [path]);
      if (!picture.isWhole) picture.reveal(path[0], true, path);
    }
    isNew = false;
    return true;
  }

  /** @param {Ran} answer */
  function showAnswer(answer) {
    sections.show(answer);
    assumed.show(answer, statement.typed);
    recordings.show(answer.files);
  }

  /** @param {string} kind @param {Partial<Request>} which */
  const inspect = async (kind, which) =>
    shown && (await shell.ask(kind, shown.texts, { ...shown.request, ...which, op: "inspect-running" }))?.details;

  /** @param {Partial<Request>} which @param {string[]} also @param {boolean} moves */
  async function select(which, also, moves) {
    const details = await inspect("select", which);
    if (!details || !(await shell.bringIntoPicture(details.key))) return;
    const { key } = details;
    isSelected = true;
    // A step that failed lights the way that the record took.
    const way = also.length ? [key, ...also] : shown?.answer.failures.find(({ path }) => path[0] === key)?.path;
    if (way) picture.light([key], [way]);
    else picture.lightLineage(details);
    const about = (shown?.answer.sections ?? []).flatMap(({ id, findings }) =>
      findings.flatMap((finding) => (finding.subjects[0] === key ? { id, finding, occurrence: finding } : [])),
    );
    showDetails(
      details,
      about,
      {
        part: show,
        line: (line, anchor) => shell.goToLine(editor, line, anchor),
        finding(finding) {
          picture.leaveFullScreen();
          byId(`section-${about.find((one) => one.finding === finding)?.id}`).scrollIntoView();
        },
      },
      shell.actions(details),
    );
    picture.reveal(key, moves, way);
    if (moves) picture.scrollIntoView();
  }

  function deselect() {
    engine.cancel("select");
    if (!isSelected) return false;
    isSelected = false;
    picture.light([]);
    byId("details").hidden = true;
    return true;
  }

  /** Puts a description in the box. A log that was there stays as a file. @param {string} main @param {boolean} [afresh] */
  async function describe(main, afresh) {
    const { text } = editor;
    const isLog = !afresh && (await engine.run({ main: text }, { op: "sniff" })).recorded.length > 0;
    const former = isLog ? await recordings.read([{ name: "earlier text", text }]) : undefined;
    await shell.replace({ main }, { stated: afresh ? {} : undefined, isQuiet: true });
    // What was held for another application goes, with an Undo.
    if (!afresh) await shell.ownership.settle({ main }, undefined, () => true);
    const asked = former?.body && engine.run({ main, probe: text }, { op: "recognise", slot: "main" });
    if (former && (!asked || (await asked).likeness === "same")) recordings.add(former);
  }

  /**
   * Reads the files, and opens this mode on them.
   * @param {Input[]} inputs
   * @param {{mayDecline?: boolean, afresh?: boolean}} how It declines those that are of many applications.
   */
  async function take(inputs, { mayDecline, afresh } = {}) {
    const news = await shell.during(recordings.read(inputs)).catch(shell.fail);
    if (!news) return true;
    if (mayDecline && news.isOfMany) return false;
    isNew = true;
    // A log or two are no reason to leave the application that is on show. If they are another's, the answer says so.
    const isAddition = news.isInLog && inputs.length < SET && statement.recorded && editor.text.trim();
    if (afresh || (news.body && !isAddition)) await describe(news.body, afresh);
    recordings.add(news);
    if (news.unread.length) toast(`${plural(news.unread.length, "file")} could not be read. See the list of files.`);
    if (isOpen() && hasInput()) await shell.drawAndShow();
    else open();
    byId("result").scrollIntoView({ block: "start" });
    return true;
  }

  for (const list of ["more-examples", "running-examples"])
    showExamples(byId(list), EXAMPLES, async () => {
      const example = await shell.during(engine.run({}, { op: "example" })).catch(shell.fail);
      if (example) take(example.files, { afresh: true });
    });

  /** Tells another mode what this one could show. @param {boolean} hasFailure Whether its text is a log with one. */
  async function announce(hasFailure) {
    const [note, { text }, count] = [byId("running-note"), editor, recordings.count()];
    note.hidden = !count;
    note.classList.add("news");
    note.replaceChildren(
      `What ${plural(count, "file")} of the running application show takes the place of assumptions. `,
      link("See them", open),
    );
    if (!hasFailure) return;
    const { texts, request } = asked();
    const answer = await engine
      .ask("announce", texts, { ...statement.request, ...request, op: "running" })
      .catch(() => null);
    const failure = answer && text === editor.text && firstFailure(answer, open);
    if (!failure) return;
    note.hidden = false;
    note.classList.remove("news");
    note.replaceChildren(...failure, " ", link("Show it on the topology", open));
  }

  /** @type {Mode} */
  const mode = {
    history: shell.history,
    draw,
    hasInput,
    deselect,
    show,
    async enter() {
      editor.label = "Topology description";
      byId("running-id").append(byId("id-field"));
      isNew = true;
      recordings.show();
      if (hasInput()) return void draw();
      const answer = await shell.ask("draw", {}, { op: "running", slot: "" });
      if (answer) showMissing(answer.missing);
    },
    leave() {
      deselect();
      shown = undefined;
    },
    receive: (inputs) => take(inputs),
    clear() {
      shell.replace({ main: "" }, { stated: {}, mode: "running" });
    },
    async refresh() {
      if (!shown) return void (hasInput() ? draw() : mode.enter());
      const answer = await shell.ask("refresh", shown.texts, { ...shown.request, op: "running" });
      if (!answer || !shown) return;
      shown.answer = answer;
      picture.update(answer);
      showAnswer(answer);
    },
    async pick(key) {
      if (!picture.inside(key)) select({ key }, [], false);
      else if (await draw({ view: "detail" })) show(key);
    },
    find: (query) => shown?.answer.failures.find(({ task }) => task === query)?.path,
    point: (line, before) => shown?.texts.main === editor.text && select({ line, before }, [], true),
    describe: (key) => inspect("point", { key }),
    export: (request) => shell.exportShown(shown, { ...request, op: "running" }),
    fileName: () => `${shown?.answer.remarks.applicationId || "topology"}-running`,
  };
  return {
    ...mode,
    announce,
    /** Resolves to whether it took them. @param {Input[]} inputs */
    offer: (inputs) => take(inputs, { mayDecline: true }),
    async addConfigs() {
      const news = await recordings.read([]);
      if (!news) return;
      recordings.add(news);
      shell.restate();
    },
    /** Adds them for the mode that is open. @param {Input[]} inputs */
    async attach(inputs) {
      const news = await recordings.read(inputs);
      if (!news) return;
      recordings.add(news);
      const [unread] = news.unread;
      toast(
        unread
          ? `${unread.name}: ${sentence(String(unread.error))}`
          : `Took ${plural(inputs.length, "file")} of the running application.`,
      );
      shell.restate();
    },
  };
}
