// Many applications, joined by their topics.
/** @import { Application, View } from "../engine/types.js" */
/** @import { Mode, Shell, Shown } from "./shell.js" */
import { Catalogue, fetchPublished } from "../catalogue/catalogue.js";
import { exportFiles, importFiles, read, showFailures } from "../catalogue/transfer.js";
import { editApplication } from "../ui/application-form.js";
import { ApplicationList, applicationKey } from "../ui/applications.js";
import { showDetails } from "../ui/details.js";
import { byId, link } from "../ui/dom.js";
import { COMPANY, showExamples } from "../ui/examples.js";
import { download, toast } from "../ui/toast.js";
import { TopicTableView } from "../ui/topic-table.js";

/**
 * @param {Shell} shell
 * @param {{analyze: (app: Application) => void}} on
 * @returns {Mode & {restore: () => Promise<boolean>, keep: (old: Application | undefined, drawn: Application) => void}}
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
  /** @type {Application[]} */
  let listed = [];

  const catalogue = new Catalogue({
    change,
    unsaved: () =>
      toast("This browser would not keep the map.", { label: "Save it as a file", run: () => save("workspace") }),
  });
  const list = new ApplicationList({ show: (key) => select([key], true), edit, filter: () => drawAround("") });
  const table = new TopicTableView({
    show: (keys) => select(keys, true),
    application: (id, site) =>
      select([applicationKey(listed.findIndex((app) => app.id === id && (app.site ?? "") === site))], true),
  });

  /** @param {string} key @returns {Application | undefined} */
  const applicationOf = (key) => (key.startsWith("application:") ? listed[Number(key.split(":")[1])] : undefined);
  const hasInput = () => catalogue.applications.length > 0;

  function change() {
    // Keys count applications, so they shift when one is deleted.
    const focused = applicationOf(focus);
    if (focused && listed.length !== catalogue.applications.length) focus = "";
    if (document.body.dataset.mode === "map") shell.look.widen();
    listed = catalogue.applications;
    list.show(listed);
    byId("map-own").hidden = !(catalogue.isOwn && catalogue.published);
    byId("map-saving").hidden = !hasInput();
    if (document.body.dataset.mode !== "map") return;
    if (hasInput()) draw();
    else shell.clear("empty");
  }

  /** @param {{view?: View}} options */
  async function draw({ view = shown?.request.view ?? shell.openingView } = {}) {
    if (!hasInput()) return false;
    const { filter, groupBy } = list;
    const request = { view, focus, filter, groupBy: groupBy && !filter[groupBy] ? groupBy : "" };
    drawing = shell.draw({ workspace: catalogue.text }, { op: "map", ...request }, (answer, drawn) => {
      [focus, crowded] = [answer.focus ?? "", Boolean(answer.crowded)];
      shown = { ...drawn, request: { ...drawn.request, focus } };
      list.showTopics(answer.table.topics);
      table.show(answer.table);
      byId("map-focus").hidden = !focus;
      byId("map-focus-name").textContent = applicationOf(focus)?.id ?? focus.replace("topic:", "");
      byId("map-focus-clear").hidden = crowded;
      byId("map-crowded").hidden = !crowded;
    });
    return drawing;
  }

  /** @param {string} key @param {View} [view] */
  function drawAround(key, view) {
    focus = key;
    shell.look.widen();
    return draw({ view });
  }

  /** @param {string[]} keys The first is described, and the others are lit with it. @param {boolean} fromList */
  async function select([key, ...also], fromList) {
    await drawing; // the list is there before the picture, which would clear the selection
    const answer = await shell.ask("select", { workspace: catalogue.text }, { op: "inspect-map", key });
    const details = answer?.details;
    if (!details) return;
    const isWhole = key === answer.focus || !answer.focus;
    if (fromList && (!picture.has(key) || (focus && isWhole && focus !== key))) {
      const view = isWhole ? (picture.has(key) || applicationOf(key) ? undefined : "topics") : "detail";
      if (!(await drawAround(answer.focus ?? key, view))) return;
    }
    selected = true;
    picture.light([key, ...also], also.length ? undefined : [details.upstream, details.downstream]);
    picture.reveal(key, fromList);
    if (fromList) picture.scrollIntoView();
    list.mark(answer.focus ?? key);
    const app = applicationOf(answer.focus ?? "");
    showDetails(details, [], { part: (other) => select([other], true), line() {}, finding() {} }, [
      isWhole &&
        focus !== key &&
        link("Show its neighbours", async () => (await drawAround(key)) && select([key], false)),
      ...shell.look.actions(details, picture.isBox(key)),
      app && link("Edit", () => edit(app)),
      app?.topologies && link("Open in Analyze", () => on.analyze(app)),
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
    if (key.startsWith("group:")) {
      list.narrow(list.groupBy, key.slice("group:".length));
      if (key === "group:") list.narrow("groupBy", "");
      draw();
    } else if (shown?.request.view === "topics" && applicationOf(key)?.topologies) {
      drawAround(key, "overview");
    } else if (shown?.request.view === "overview" && !applicationOf(key) && picture.isCard(key)) {
      if (await drawAround(key, "detail")) picture.reveal(key, true);
    } else select([key], false);
  }

  /** @param {Application[]} applications @param {string} message */
  function replace(applications, message) {
    catalogue.undoably(() => {
      catalogue.replace(applications);
      return message;
    });
  }

  /** @param {Application} [app] */
  function edit(app) {
    editApplication(app, {
      async read(text) {
        const [{ applications, error }] = await read(engine, [{ name: "", text }]);
        const topologies = applications.flatMap((one) => one.topologies ?? []);
        if (!topologies.length) throw new Error(error ?? "the text holds no description");
        return topologies;
      },
      save: (updated) => catalogue.put(app, updated),
      delete() {
        const current = catalogue.find(app);
        replace(
          listed.filter((other) => other !== current),
          `Deleted ${app?.id}.`,
        );
      },
      analyze: on.analyze,
    });
  }

  /** @param {string} format */
  const save = (format) => exportFiles(engine, catalogue, format).catch(shell.fail);
  for (const format of ["workspace", "json", "edn", "zip"]) byId(`save-${format}`).onclick = () => save(format);
  byId("topic-csv").onclick = async () =>
    download(
      new Blob([await shell.exportShown(shown, { op: "map", format: "csv" })], { type: "text/csv" }),
      "topics.csv",
    );
  byId("add-client").onclick = () => edit();
  byId("map-clear").onclick = () => replace([], "The map was cleared.");
  byId("map-published").onclick = () => replace(catalogue.published ?? [], "This is the published map.");
  byId("map-focus-clear").onclick = () => drawAround("");

  const restored = catalogue.restore().then(change);
  /** @type {Mode["receive"]} */
  const receive = (inputs) => restored.then(() => importFiles(engine, catalogue, inputs)).catch(shell.fail);
  showExamples(byId("map-examples"), COMPANY, ([text]) => receive([{ name: "", text }], null));

  return {
    // The button for the widest view also widens the picture again.
    draw: ({ view } = {}) => (view === "topics" && !crowded ? drawAround("", view) : draw({ view })),
    hasInput,
    deselect,
    pick,
    receive,
    enter: () => void draw().then((drawn) => drawn && crowded && byId("map-search").focus({ preventScroll: true })),
    leave() {
      deselect();
      if (!hasInput()) list.showTopics([]);
    },
    clear() {},
    refresh: () => draw(),
    show: (key) => select([key], true),
    export: (request) => shell.exportShown(shown, { op: "map", ...request }),
    fileName: () => "map",
    keep: (old, drawn) =>
      catalogue.undoably(() => {
        const current = catalogue.find(old ?? drawn);
        // One text box cannot say which of several topologies was changed.
        const topologies = (current?.topologies?.length ?? 0) > 1 ? current?.topologies : drawn.topologies;
        catalogue.put(current, {
          ...current,
          id: drawn.id,
          idIsLabel: drawn.idIsLabel,
          settings: drawn.settings,
          topologies,
        });
        return `${current ? "Updated" : "Added"} ${drawn.id}.`;
      }),
    /** Resolves to whether the site publishes a map. */
    async restore() {
      const text = await fetchPublished();
      if (!text) return false;
      const [{ applications, error }] = await read(engine, [{ name: "workspace.json", text }]);
      if (error) showFailures([{ name: "workspace.json", error }]);
      else catalogue.published = applications;
      await restored;
      if (!catalogue.isOwn) await catalogue.restore();
      change();
      return true;
    },
  };
}
