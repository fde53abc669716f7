// The picture, and the ways around it that every mode has: search, the table, folding and narrowing.
/** @import { Request, Row } from "../engine/types.js" */
/** @import { Mode } from "./shell.js" */
import { byId } from "../ui/dom.js";
import { Finder } from "../ui/finder.js";
import { Look } from "../ui/look.js";
import { PartsTable } from "../ui/parts-table.js";
import { Picture } from "../ui/picture.js";

/** @type {Partial<Request>} */
const WHOLE = {
  view: "detail",
  folded: [],
  upstreamOf: "",
  downstreamOf: "",
  hideStateless: false,
  collapseMerges: false,
};

/** @param {() => Mode} mode The one that is open. */
export function setUpWayfinding(mode) {
  /** @type {string | undefined} */
  let view;
  const picture = new Picture(pick);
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
    async show(key) {
      await mode().show(key);
      table.reveal(key);
    },
  });

  /** @param {string | undefined} key */
  function pick(key) {
    if (key === undefined) mode().deselect();
    else if (!look.unfold(key)) mode().pick(key);
  }

  /** Draws as much as it takes for a part to be in the picture. @param {string} key */
  async function bringIntoPicture(key) {
    if (picture.has(key)) return true;
    if (view !== "detail" && !(await mode().draw({ view: "detail" }))) return false;
    if (picture.has(key)) return true;
    look.showAll();
    return mode().draw();
  }

  /** @param {string} drawn */
  function onDrawn(drawn) {
    view = drawn;
    finder.forget();
    table.refresh();
  }

  return { picture, look, bringIntoPicture, onDrawn };
}
