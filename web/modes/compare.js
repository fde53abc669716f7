// Two versions of a topology: the verdict, the changes, the plan and the merged picture.
/** @import { Mode, Shell, Shown } from "./shell.js" */
import { Changes } from "../ui/changes.js";
import { showDetails } from "../ui/details.js";
import { byId } from "../ui/dom.js";
import { showExamples, UPGRADES } from "../ui/examples.js";
import { copy } from "../ui/toast.js";
import { askWhichIsOld } from "../ui/which-is-old.js";

/** @param {Shell} shell @param {() => void} onDrawn @returns {Mode} */
export function compareMode(shell, onDrawn) {
  const { editor, oldEditor, picture } = shell;
  /** @type {Shown | undefined} */
  let shown;
  let selected = false;

  const changes = new Changes({
    show: ({ subjects }) => select(subjects, true),
    line: (line) => shell.goToLine(editor, line),
    oldLine: (line) => shell.goToLine(oldEditor, line),
  });

  /** @param {{view?: string}} options */
  function draw({
    view = shown?.request.view ?? (shell.openingView === "topics" ? undefined : shell.openingView),
  } = {}) {
    const isNew =
      shown?.texts.main !== editor.text || shown.texts.old !== oldEditor.text || shown.request.view !== view;
    return shell
      .draw({ main: editor.text, old: oldEditor.text }, { op: "compare", view }, (answer, drawn) => {
        shown = drawn;
        changes.show(answer.diff);
        onDrawn();
      })
      .then((drawn) => {
        // A large picture opens on its worst change.
        if (drawn && isNew && !picture.isWhole) picture.reveal(changes.worst?.subjects[0] ?? "", true);
        return drawn;
      });
  }

  /** @param {string} kind @param {string} key */
  const inspect = async (kind, key) => shown && shell.ask(kind, shown.texts, { op: "inspect-change", key });

  /** @param {string[]} keys @param {boolean} fromList */
  async function select(keys, fromList) {
    const answer = await inspect("select", keys[0]);
    if (!answer) return;
    if (!(await shell.bringIntoPicture(keys[0]))) return;
    selected = true;
    const [{ details, isOld }, about] = [answer, changes.about(keys[0])];
    // A change lights just what it is about.
    if (details && !fromList) picture.lightLineage(details, keys);
    else picture.light(keys);
    const box = isOld ? oldEditor : editor;
    showDetails(
      details,
      [],
      { part: (key) => select([key], true), line: (line, anchor) => shell.goToLine(box, line, anchor), finding() {} },
      details && shell.actions(details),
    );
    changes.showInDetails(about);
    changes.mark(keys[0]);
    picture.reveal(keys[0], fromList);
    if (fromList) picture.scrollIntoView();
    const [change] = about;
    if (details?.line) box.reveal(details.line, details.anchor);
    if (change?.line) editor.reveal(change.line);
    if (change?.oldLine) oldEditor.reveal(change.oldLine);
  }

  function deselect() {
    shell.engine.cancel("select");
    if (!selected) return false;
    selected = false;
    picture.light([]);
    byId("details").hidden = true;
    changes.mark(undefined);
    editor.mark(0);
    oldEditor.mark(0);
    return true;
  }

  /** @param {string} old @param {string} updated @param {Parameters<Shell["replace"]>[1]} [how] */
  const load = (old, updated, how) => shell.replace({ old, main: updated }, how);
  showExamples(byId("compare-examples"), UPGRADES, ([old, updated]) => load(old, updated, { stated: {} }));
  byId("swap").onclick = () => load(editor.text, oldEditor.text);
  byId("copy-diff").onclick = async () =>
    copy(await shell.exportShown(shown, { op: "compare", format: "markdown" }), "the verdict as Markdown");

  const hasInput = () => editor.text.trim() !== "" && oldEditor.text.trim() !== "";
  return {
    history: shell.history,
    draw,
    hasInput,
    deselect,
    enter() {
      editor.label = "New version";
      byId("plan-id").append(byId("id-field"));
      byId("plan-protocol").append(byId("protocol-field"));
      if (hasInput()) draw();
    },
    leave() {
      deselect();
      shown = undefined;
    },
    receive(inputs, target) {
      if (inputs.length > 1) {
        askWhichIsOld(inputs, (old, updated) =>
          load(old.text, updated.text, { note: `Old: ${old.name}. New: ${updated.name}.` }),
        );
      } else {
        const aimedAt = [oldEditor, editor].find((box) => box.contains(target));
        const [box, [{ name, text }]] = [aimedAt ?? (oldEditor.text.trim() ? editor : oldEditor), inputs];
        return shell.replace(
          { [box === editor ? "main" : "old"]: text },
          { note: name ? `${box === editor ? "New" : "Old"}: ${name}.` : undefined },
        );
      }
    },
    clear: () => load("", "", { stated: {} }),
    async refresh() {
      const answer = shown && (await shell.ask("refresh", shown.texts, { ...shown.request, op: "compare" }));
      if (!answer) return;
      picture.update(answer);
      changes.show(answer.diff);
      onDrawn();
    },
    async pick(key) {
      if (!picture.inside(key)) select([key], false);
      else if (await draw({ view: "detail" })) picture.reveal(key, true);
    },
    show: (key, also = []) => select([key, ...also], true),
    describe: async (key) => (await inspect("point", key))?.details,
    export: (request) => shell.exportShown(shown, { ...request, op: "compare" }),
    share: () =>
      shown && shell.engine.run(shown.texts, { ...shell.statement.value, sight: shell.sight(), op: "share-both" }),
    fileName: () => "topology-change",
  };
}
