/** @import { Finding as Change, Result, Step } from "../engine/types.js" */
import { byId, fillPaged, h, link, withNames } from "./dom.js";
import { each, FIRST_PAGE, findingRow, group, occurrenceRow } from "./finding-row.js";
import { copy } from "./toast.js";

/** A group with no more than this many changes starts open, unless it is compatible. */
const FEW = 3;

/** The verdict, the list of changes and the deploy plan. */
export class Changes {
  /** @type {Change[]} */ #all = [];
  /** @type {Map<Change, HTMLElement>} */ #rows = new Map();
  #on;

  /** @param {{show: (change: Change) => void, line: (line: number) => void, oldLine: (line: number) => void}} on */
  constructor(on) {
    this.#on = on;
  }

  /** @returns {Change | undefined} */
  get worst() {
    return this.#all[0];
  }

  /** @param {Result} result */
  show({ verdict, meaning, mayBeCut, changes, steps, cost, unchecked, unknown }) {
    this.#all = changes;
    byId("verdict").dataset.verdict = byId("verdict-word").textContent = verdict;
    byId("verdict-meaning").textContent = meaning;
    byId("verdict-worst").replaceChildren(...withNames(verdict === "compatible" ? "" : changes[0].message));
    byId("verdict-unchecked").hidden = !unchecked;
    byId("verdict-unchecked").replaceChildren(...withNames(unchecked?.message ?? ""));
    byId("verdict-cut").hidden = !mayBeCut;
    byId("verdict-cut").textContent = mayBeCut?.message ?? "";
    byId("diff-unknown").textContent = unknown;
    byId("changes-none").hidden = changes.length > 0;
    this.#rows.clear();
    fillPaged(byId("changes"), changes, (change) => this.#row(change), FIRST_PAGE);
    byId("plan").replaceChildren(...steps.map(stepRow));
    byId("plan-cost").replaceChildren(...withNames(cost));
  }

  /** @param {string} key */
  about(key) {
    return this.#all.flatMap(each).filter(({ subjects }) => subjects.includes(key));
  }

  /** @param {Change[]} changes The changes about the shape that the panel describes. */
  showInDetails(changes) {
    /** @param {Change} change */
    const item = ({ severity, message }) => h("li", { className: severity }, h("p", {}, ...withNames(message)));
    fillPaged(byId("details-findings"), changes, item, FIRST_PAGE);
  }

  /** @param {string | undefined} key */
  mark(key) {
    for (const [change, row] of this.#rows) row.classList.toggle("marked", change.subjects.includes(key ?? ""));
  }

  /** @param {Change} change */
  #row(change) {
    const items = change.occurrences;
    const links = this.#links(items.length ? { ...change, line: 0, oldLine: 0 } : change);
    const row = findingRow(change, links, withNames(change.message), { Fix: fixOf(change) });
    /** @param {Change} item */
    const itemRow = (item) => occurrenceRow(item, withNames(item.message), this.#links(item), fixOf(item));
    if (items.length) row.append(group(items, itemRow, items.length <= FEW && change.severity !== "compatible"));
    this.#rows.set(change, row);
    return row;
  }

  /** @param {Change} change */
  #links(change) {
    const { line, oldLine, subjects } = change;
    return [
      subjects.length ? link("Show in picture", () => this.#on.show(change)) : "",
      oldLine ? link(`Old line ${oldLine}`, () => this.#on.oldLine(oldLine)) : "",
      line ? link(`New line ${line}`, () => this.#on.line(line)) : "",
    ];
  }
}

/** @param {Step} step */
function stepRow({ text, note = "", items, folded }) {
  const list = h("ul", {});
  fillPaged(list, items, (item) => h("li", { className: "name" }, item), 6);
  const all = items.length > 1 ? link(`Copy all ${items.length}`, () => copy(items.join("\n"), "the list")) : "";
  const more = [note, " ", all, list];
  return h("li", {}, text, " ", ...(folded ? [h("details", {}, h("summary", {}, "Details"), ...more)] : more));
}

/** @param {Change} change */
function fixOf({ fix, pin }) {
  if (!fix) return "";
  const words = fix.split(pin || "\0").flatMap((part, i) => [i ? h("code", {}, pin ?? "") : "", ...withNames(part)]);
  return pin ? [...words, " ", link("Copy the call", () => copy(pin, "the call"))] : words;
}
