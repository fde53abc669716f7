/** @import { Finding as Change, Diff } from "../engine/types.js" */
import { byId, fillPaged, findingHeader, h, link, withNames } from "./dom.js";
import { copy } from "./toast.js";

const FIRST_PAGE = 12;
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

  /** @param {Diff} diff */
  show({ verdict, meaning, mayBeCut, changes, steps, unknown }) {
    this.#all = changes;
    byId("verdict").dataset.verdict = byId("verdict-word").textContent = verdict;
    byId("verdict-meaning").textContent = meaning;
    byId("verdict-worst").replaceChildren(...withNames(verdict === "compatible" ? "" : changes[0].message));
    byId("verdict-cut").hidden = !mayBeCut;
    byId("verdict-cut").textContent = mayBeCut?.message ?? "";
    byId("diff-unknown").textContent = unknown;
    byId("changes-none").hidden = changes.length > 0;
    this.#rows.clear();
    fillPaged(byId("changes"), changes, (change) => this.#row(change), FIRST_PAGE);
    byId("plan").replaceChildren(
      ...steps.map(({ text, items }) => {
        const list = h("ul", {});
        fillPaged(list, items, (item) => h("li", { className: "name" }, item), 6);
        const all = items.length > 1 ? link(`Copy all ${items.length}`, () => copy(items.join("\n"), "the list")) : "";
        return h("li", {}, text, " ", all, list);
      }),
    );
  }

  /** @param {string} key */
  about(key) {
    return this.#all
      .flatMap((change) => (change.occurrences.length ? change.occurrences : [change]))
      .filter(({ subjects }) => subjects.includes(key));
  }

  /** @param {Change[]} changes Those about the part that the panel describes. */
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
    const { severity, rule, message, occurrences: items } = change;
    const row = h(
      "li",
      { className: `finding ${severity}` },
      findingHeader({ severity, rule }, ...this.#links(items.length ? { ...change, line: 0, oldLine: 0 } : change)),
      h("p", { className: "message" }, ...withNames(message)),
    );
    if (change.fix) row.append(h("dl", {}, h("dt", {}, "Fix"), h("dd", {}, ...fixOf(change))));
    if (items.length) row.append(this.#group(items));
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

  /** A few items are shown at once; more are made only when asked for. @param {Change[]} items */
  #group(items) {
    const list = h("ul", {});
    /** @param {Change} item */
    const row = (item) =>
      h(
        "li",
        { className: "occurrence" },
        h("span", {}, ...withNames(item.message)),
        item.fix ? h("span", { className: "fix" }, ...fixOf(item)) : "",
        ...this.#links(item),
      );
    return h(
      "details",
      { open: items.length <= FEW, ontoggle: () => fillPaged(list, items, row, FIRST_PAGE) },
      h("summary", {}, `Each of the ${items.length}`),
      list,
    );
  }
}

/** @param {Change} change */
function fixOf({ fix = "", pin }) {
  const words = fix.split(pin || "\0").flatMap((part, i) => [i ? h("code", {}, pin ?? "") : "", ...withNames(part)]);
  return pin ? [...words, " ", link("Copy the call", () => copy(pin, "the call"))] : words;
}
