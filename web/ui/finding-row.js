// The row of a finding, shared by Analyze, Compare, Running and Map.
/** @import { Finding } from "../engine/types.js" */
import { codeLine } from "./code-line.js";
import { fillPaged, h, withNames } from "./dom.js";

/** @typedef {(Node | string)[]} Content */

export const FIRST_PAGE = 12;

/** The occurrences of a group, or the finding itself. @param {Finding} finding @returns {Finding[]} */
export const each = (finding) => (finding.occurrences.length ? finding.occurrences : [finding]);

/**
 * @param {Finding} finding
 * @param {Content} links
 * @param {Content} message
 * @param {Record<string, Content | string | undefined>} facts The keys are the labels. Blank facts are left out.
 * @param {Finding[]} list A Why or a Fix that an earlier finding of this list shows is folded. So is that of an info.
 */
export function findingRow(finding, links, message, facts, list = []) {
  const { severity, rule } = finding;
  const source = finding.occurrences.length ? "" : codeLine(finding.source, finding.sourceIsOld);
  const previous = list[list.indexOf(finding) - 1];
  /** @param {string} label */
  const isFolded = (label) => {
    const field = /** @type {const} */ ({ Why: "why", Fix: "fix" })[label];
    return field && (severity === "info" || (previous?.rule === rule && previous[field] === finding[field]));
  };
  const labels = Object.keys(facts).filter((label) => facts[label]);
  /** @param {string} label */
  const term = (label, fact = facts[label] ?? "") => [
    h("dt", {}, label),
    h("dd", {}, ...(typeof fact === "string" ? withNames(fact) : fact)),
  ];
  const terms = (/** @type {string[]} */ labels) => h("dl", {}, ...labels.flatMap((label) => term(label)));
  const [shown, folded] = [labels.filter((label) => !isFolded(label)), labels.filter(isFolded)];
  return h(
    "li",
    { className: `finding ${severity}` },
    h(
      "header",
      {},
      h("span", { className: "severity" }, severity),
      h("span", { className: "rule" }, rule),
      source,
      ...links,
    ),
    h("p", { className: "message" }, ...message),
    shown.length ? terms(shown) : "",
    folded.length ? h("details", {}, h("summary", {}, folded.join(" and ")), terms(folded)) : "",
  );
}

/** @param {Finding} finding @param {Content} message @param {Content} links @param {Content | string | undefined} fix */
export const occurrenceRow = ({ source, sourceIsOld }, message, links, fix) =>
  h(
    "li",
    { className: "occurrence" },
    h("span", {}, ...message, source ? " " : "", codeLine(source, sourceIsOld)),
    ...links,
    fix ? h("span", { className: "fix" }, ...[fix].flat()) : "",
  );

/**
 * A folded group. Its rows are built only when the user opens it.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} row
 */
export function group(items, row, open = false, summary = `List all ${items.length}`) {
  const list = h("ul", {});
  const ontoggle = () => fillPaged(list, items, row, FIRST_PAGE);
  return h("details", { open, ontoggle }, h("summary", {}, summary), list);
}
