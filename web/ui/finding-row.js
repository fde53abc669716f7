// The row of a finding, shared by Analyze, Compare, Running and Map.
/** @import { Finding } from "../engine/types.js" */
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
 */
export function findingRow({ severity, rule }, links, message, facts) {
  const terms = Object.entries(facts).flatMap(([label, fact]) =>
    fact ? [h("dt", {}, label), h("dd", {}, ...(typeof fact === "string" ? withNames(fact) : fact))] : [],
  );
  return h(
    "li",
    { className: `finding ${severity}` },
    h("header", {}, h("span", { className: "severity" }, severity), h("span", { className: "rule" }, rule), ...links),
    h("p", { className: "message" }, ...message),
    terms.length ? h("dl", {}, ...terms) : "",
  );
}

/** @param {Content} message @param {Content} links @param {Content | string | undefined} fix */
export const occurrenceRow = (message, links, fix) =>
  h(
    "li",
    { className: "occurrence" },
    h("span", {}, ...message),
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
