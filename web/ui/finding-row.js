// A finding as every list shows it: in Analyze, Compare, Running and the map.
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
 * @param {Record<string, Content | string | undefined>} facts By their labels. Blank ones are left out.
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

/** The rows of a group are made only when it is opened. @template T @param {T[]} items @param {(item: T) => HTMLElement} row */
export function group(items, row, open = false, summary = `List all ${items.length}`) {
  const list = h("ul", {});
  const ontoggle = () => fillPaged(list, items, row, FIRST_PAGE);
  return h("details", { open, ontoggle }, h("summary", {}, summary), list);
}
