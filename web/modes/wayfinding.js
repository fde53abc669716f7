// The picture, and the ways around it that every mode has: search, the table, folding and narrowing.
/** @import { Details, Picture as Placed, Request, Row, Sight } from "../engine/types.js" */
/** @import { Mode } from "./shell.js" */
import { byId, link } from "../ui/dom.js";
import { Finder } from "../ui/finder.js";
import { Look } from "../ui/look.js";
import { PartsTable } from "../ui/parts-table.js";
import { Picture } from "../ui/picture.js";

export const VIEWS = ["topics", "overview", "flow", "detail"];
/** @type {Partial<Request>} */
const WHOLE = {
  view: "detail",
  folded: [],
  upstreamOf: "",
  downstreamOf: "",
  hideStateless: false,
  collapseMerges: false,
};
/** Of the parts that a finding lights, so many are taken out of their folds. */
const MOST_OPENED = 60;

/** @param {() => Mode} mode The one that is open. */
export function setUpWayfinding(mode) {
  /** @type {string | undefined} */
  let view;
  const picture = new Picture({ pick, point });
  const look = new Look(async (key) => {
    if (!(await mode().draw()) || !key) return;
    picture.reveal(key, true);
    byId("canvas").focus({ preventScroll: true });
  });
  /** @param {Partial<Request>} request @returns {Promise<Row[]>} */
  const rows = (request) =>
    mode()
      .export({ ...request, format: "table" })
      .then(JSON.parse, () => []);
  const table = new PartsTable({ rows: () => rows({}), pick });
  const finder = new Finder({
    // A map may be far larger than its picture, and has a search of its own.
    rows: () => rows(document.body.dataset.mode === "map" ? {} : WHOLE),
    async show(key, query) {
      const [first = key, ...also] = mode().find?.(query) ?? [];
      await mode().show(first, also);
      table.reveal(key);
    },
  });

  /** @param {string | undefined} key */
  function pick(key) {
    if (key === undefined) mode().deselect();
    else if (picture.opens(key)) openFold(key);
    else if (!look.unfold(key)) mode().pick(key);
  }

  /** @type {string | undefined} */
  let pointed;
  /** Lights what feeds the part under the pointer, and what it feeds. @param {string | undefined} key */
  async function point(key) {
    if (key === pointed || view !== "flow") return;
    pointed = key;
    const details = key && !picture.opens(key) && !picture.marked.length ? await mode().describe(key) : undefined;
    if (key !== pointed) return;
    picture.hint(details);
  }

  /** @param {string} key */
  async function openFold(key) {
    const [before, putBack] = [new Set(look.opened), picture.keepPlace(key)];
    look.openFold(key);
    if (!(await mode().draw())) return;
    putBack(look.opened.filter((other) => !before.has(other)));
    if (byId("parts").hidden) byId("canvas").focus({ preventScroll: true });
    else table.reveal(look.opened.find((other) => !before.has(other)) ?? key);
  }

  /** The buttons for a part's panel. @param {Details} details */
  const actions = (details) => [
    ...look.actions(details, picture.isBox(details.key)),
    view === "flow" && link("Show the steps around it", () => openFold(details.key)),
  ];

  /** Draws as much as it takes for a part, and those lit with it, to be in the picture. @param {string[]} keys */
  async function bringIntoPicture(...keys) {
    const missing = keys.slice(0, MOST_OPENED).filter((key) => !picture.has(key));
    if (!missing.length) return true;
    if (view === "flow") {
      look.open(missing);
      if (!(await mode().draw())) return false;
      if (picture.has(keys[0])) return true;
    }
    if (view !== "detail" && !(await mode().draw({ view: "detail" }))) return false;
    if (missing.every((key) => picture.has(key))) return true;
    look.showAll();
    return mode().draw();
  }

  /** @param {Placed} drawn */
  function onDrawn(drawn) {
    [view, pointed] = [drawn.view, undefined];
    look.settle(drawn);
    finder.forget();
    table.refresh();
  }

  /** What the user is looking at, for a link. @returns {Sight} */
  const sight = () => ({ ...look.sight, view, selected: picture.marked });

  /** @param {Sight} sight */
  async function showSight({ view, selected = [], ...rest }) {
    look.restore(rest);
    const isDrawn = await mode().draw(view && VIEWS.includes(view) ? { view } : {});
    if (isDrawn && selected.length) await mode().show(selected[0], selected.slice(1));
  }

  return { picture, look, actions, bringIntoPicture, sight, showSight, onDrawn };
}
