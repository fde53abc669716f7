// Many applications, joined by their topics.
/** @import { List, Listed, Opened } from "../engine/types.js" */
/** @import { Mode, Shell, Shown } from "./shell.js" */
import { ApplicationList } from "../ui/applications.js";
import { showDetails } from "../ui/details.js";
import { byId, link } from "../ui/dom.js";
import { COMPANY, showExamples } from "../ui/examples.js";
import { download } from "../ui/toast.js";
import { TopicTableView } from "../ui/topic-table.js";
import { setUpEditing } from "./editing.js";

/**
 * @param {Shell} shell
 * @param {{analyze: (opened: Opened) => void, compare: (old: Opened, updated: Opened) => void}} on
 * @returns {Mode & {editing: ReturnType<typeof setUpEditing>}}
 */
export function mapMode(shell, on) {
  const { engine, picture } = shell;
  /** @type {Shown | undefined} */
  let shown;
  /** The application or topic whose neighbourhood is drawn; blank for all. */
  let focus = "";
  let crowded = false;
  let drawing = Promise.resolve(false);
  let selected = false;
  /** @type {Listed[]} */
  let listed = [];

  const editing = setUpEditing(engine, { ...on, list: showList, fail: shell.fail });
  const { catalogue } = editing;
  const list = new ApplicationList({
    show: (key) => select([key], true),
    edit: ({ uid }) => editing.openDialog(uid),
    filter: () => drawAround(""),
  });
  const table = new TopicTableView({
    show: (keys) => select(keys, true),
    application: (id, site) =>
      select([listed.find((app) => app.id === id && (app.site ?? "") === site)?.key ?? ""], true),
  });

  /** @param {string | undefined} key */
  const applicationOf = (key) => listed.find((app) => app.key === key);
  const hasInput = () => listed.length > 0;

  /** @param {List} changed @param {(string | undefined)[]} touched The UIDs of those that the user has just saved. */
  function showList({ applications }, touched = []) {
    // Keys shift when an application is deleted.
    const focused = applicationOf(focus);
    if (focused) focus = applications.find(({ uid }) => uid === focused.uid)?.key ?? "";
    listed = applications;
    list.show(listed);
    const uids = new Set(touched);
    const saved = listed.filter(({ uid }) => uids.has(uid));
    const uncovered = list.uncover(saved);
    if (saved.length === 1) {
      focus &&= saved[0].key;
      list.reveal(saved[0].key);
    }
    byId("map-saving").hidden = !hasInput();
    if (document.body.dataset.mode === "map") {
      shell.look.widen();
      if (hasInput()) draw();
      else shell.clear("empty");
    }
    return uncovered;
  }

  /** @param {{view?: string}} options */
  async function draw({
    view = shown?.request.view ?? (shell.openingView === "flow" ? undefined : shell.openingView),
  } = {}) {
    if (!hasInput()) return false;
    const { filter, groupBy } = list;
    const request = { view, focus, filter, groupBy: groupBy && !filter[groupBy] ? groupBy : "" };
    drawing = shell.draw(catalogue.texts, { op: "map", ...request }, (answer, drawn) => {
      [focus, crowded] = [answer.focus, answer.crowded];
      shown = { ...drawn, request: { ...drawn.request, focus } };
      list.showTopics(answer.table.topics);
      table.show(answer.table);
      byId("map-focus").hidden = !focus;
      byId("map-focus-name").textContent = answer.focusName;
      byId("map-focus-clear").hidden = crowded;
      byId("map-crowded").hidden = !crowded;
    });
    return drawing;
  }

  /** @param {string} key @param {string} [view] */
  function drawAround(key, view) {
    focus = key;
    shell.look.widen();
    return draw({ view });
  }

  /** @param {string[]} keys The first is described, and the others are lit with it. @param {boolean} fromList */
  async function select([key, ...also], fromList) {
    await drawing; // the list is there before the picture, which would clear the selection
    const answer = await shell.ask("select", catalogue.texts, { op: "inspect-map", key });
    const details = answer?.details;
    if (!details) return;
    const isWhole = key === answer.owner || !answer.owner;
    if (fromList && (!picture.has(key) || (focus && isWhole && focus !== key))) {
      const view = isWhole ? (picture.has(key) || applicationOf(key) ? undefined : "topics") : "detail";
      if (!(await drawAround(answer.owner ?? key, view))) return;
    }
    selected = true;
    if (also.length) picture.light([key, ...also]);
    else picture.lightLineage(details);
    picture.reveal(key, fromList);
    if (fromList) picture.scrollIntoView();
    list.mark(answer.owner ?? key);
    const app = applicationOf(answer.owner);
    showDetails(details, [], { part: (other) => select([other], true), line() {}, finding() {} }, [
      isWhole &&
        focus !== key &&
        link("Show its neighbours", async () => (await drawAround(key)) && select([key], false)),
      ...shell.actions(details),
      app && link("Edit", () => editing.openDialog(app.uid)),
      app && !app.isClient && link("Open in Analyze", () => editing.analyze(app.uid)),
    ]);
  }

  function deselect() {
    engine.cancel("select");
    if (!selected) return false;
    selected = false;
    picture.light([]);
    list.mark("");
    byId("details").hidden = true;
    return true;
  }

  /** A click goes one level down, where there is one. @param {string} key */
  async function pick(key) {
    const inside = picture.inside(key);
    if (!inside) select([key], false);
    else if (inside.view) {
      if ((await drawAround(key, inside.view)) && inside.view === "detail") picture.reveal(key, true);
    } else {
      list.narrow(inside.group ? list.groupBy : "groupBy", inside.group ?? "");
      draw();
    }
  }

  byId("topic-csv").onclick = async () =>
    download(
      new Blob([await shell.exportShown(shown, { op: "map", format: "csv" })], { type: "text/csv" }),
      "topics.csv",
    );
  byId("map-focus-clear").onclick = () => drawAround("");
  showExamples(byId("map-examples"), COMPANY, ([text]) => editing.add([{ name: "", text }]));

  return {
    // The button for the widest view also widens the picture again.
    draw: ({ view } = {}) => (view === "topics" && !crowded ? drawAround("", view) : draw({ view })),
    hasInput,
    deselect,
    pick,
    editing,
    history: editing.history,
    receive: editing.add,
    async enter() {
      await editing.refresh();
      if ((await drawing) && crowded) byId("map-search").focus({ preventScroll: true });
    },
    leave() {
      deselect();
      if (!hasInput()) list.showTopics([]);
    },
    clear() {},
    refresh: () => draw(),
    show: (key) => select([key], true),
    describe: async (key) => (await shell.ask("point", catalogue.texts, { op: "inspect-map", key }))?.details,
    export: (request) => shell.exportShown(shown, { ...request, op: "map" }),
    fileName: () => "map",
  };
}
