/** @import { Details, Finding, Value } from "../engine/types.js" */
import { codeLine } from "./code-line.js";
import { follow } from "./details-focus.js";
import { byId, h, link, withMentions, wrapping } from "./dom.js";

const FIRST_VALUES = 12;
const MOST_FINDINGS = 40;
/** Must match figure.css. */
const BOTTOM_PADDING = 14;

/** Class names and settings are too long for one column. @param {string} label @param {Value[]} values */
const needsBothColumns = (label, values) =>
  /\S{13}/.test(label) || values.some(({ text, key }) => !key && /[^\s-]{27}/.test(text));

/** Some systems hide scroll bars, so the panel says that it has more. */
function showWhetherMore() {
  const { scrollTop, clientHeight, scrollHeight } = byId("details");
  byId("details-more").hidden = scrollHeight - scrollTop - clientHeight <= BOTTOM_PADDING;
}
byId("details").addEventListener("scroll", showWhetherMore);
const sizes = new ResizeObserver(showWhetherMore);
for (const id of ["details", "details-facts", "details-findings"]) sizes.observe(byId(id));
byId("details-more").onclick = () => byId("details").scrollBy({ top: byId("details").clientHeight * 0.75 });

/**
 * Fills the panel beside the picture.
 * @param {Details} details
 * @param {{finding: Finding, occurrence: Finding}[]} findings The findings about this part.
 * @param {{part(key: string): void, line(line: number, anchor: string): void, finding(finding: Finding): void}} on
 * @param {(HTMLElement | false | undefined)[]} actions
 */
export function showDetails(details, findings, on, actions) {
  const isNew = byId("details").hidden || byId("details-name").textContent !== details.name;
  byId("details").hidden = false;
  if (isNew) byId("details").scrollTop = 0;
  byId("details-kind").textContent = details.kind;
  byId("details-name").replaceChildren(...wrapping(details.name));
  /** @param {string} key */
  const goTo = (key) => {
    follow();
    on.part(key);
  };
  /** @param {{text: string, key?: string}} value */
  const row = ({ text, key }) => h("dd", {}, ...(key ? [link(text, () => goTo(key), "name")] : wrapping(text)));
  const rows = details.facts.flatMap(({ label, values }) => {
    const rest = values.slice(FIRST_VALUES);
    const more = h(
      "dd",
      {},
      link(`and ${rest.length} more`, () => {
        const added = rest.map(row);
        more.replaceWith(...added);
        added[0].querySelector("button")?.focus();
      }),
    );
    const cells = [h("dt", {}, label), ...values.slice(0, FIRST_VALUES).map(row), ...(rest.length ? [more] : [])];
    return needsBothColumns(label, values) ? [h("div", { className: "wide" }, ...cells)] : cells;
  });
  const source = link(`Line ${details.line}`, () => on.line(details.line, details.anchor));
  const code = Object.entries({ Code: details.source, "Via library": details.via, "Called from": details.caller });
  byId("details-facts").replaceChildren(
    ...code.flatMap(([label, line]) =>
      line ? [h("dt", {}, label), h("dd", {}, codeLine(line, details.sourceIsOld))] : [],
    ),
    ...rows,
    ...(details.line ? [h("dt", {}, "Description"), h("dd", {}, source)] : []),
  );
  byId("details-actions").replaceChildren(...actions.flatMap((action) => action || []));
  byId("details-findings").replaceChildren(
    ...findings.slice(0, MOST_FINDINGS).map(({ finding, occurrence }) => {
      const open = link("Why, and what to do", () => on.finding(finding));
      return h("li", { className: finding.severity }, h("p", {}, ...withMentions(occurrence, goTo)), open);
    }),
  );
  // On a phone, the panel opens below the table and out of sight.
  if (isNew && !byId("parts").hidden) byId("details").scrollIntoView({ block: "nearest" });
}
