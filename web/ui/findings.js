/** @import { Finding } from "../engine/types.js" */
import { started } from "../engine/engine.js";
import { changeSight, state, watch } from "../store/store.js";
import { byId, fillPaged, h, link, withMentions } from "./dom.js";
import { each, FIRST_PAGE, findingRow, group, occurrenceRow } from "./finding-row.js";

const UNFILTERED = { severity: "", findings: "" };

/** The list of findings and its filters. */
export class Findings {
  #list = byId("findings");
  #filter = byId("findings-filter", HTMLFormElement);
  /** @type {Finding[]} */ #all = [];
  /** @type {Map<Finding, HTMLElement>} */ #rows = new Map();
  /** @type {string | undefined} */ #marked;
  #on;

  /** @param {{show(occurrence: Finding): void, part(key: string): void, line(line: number): void}} on */
  constructor(on) {
    this.#on = on;
    watch(
      () => [state.sight.severity, state.sight.findings],
      () => this.#fill(),
    );
    this.#filter.onsubmit = (event) => event.preventDefault();
    byId("findings-reset").onclick = () => {
      changeSight(UNFILTERED);
      byId("findings-search").focus();
    };
  }

  /** @param {Finding[]} findings */
  show(findings) {
    this.#all = findings;
    for (const counter of this.#filter.querySelectorAll("[data-count]")) {
      const severity = counter.getAttribute("data-count");
      counter.textContent = String(findings.filter((finding) => !severity || finding.severity === severity).length);
    }
    this.#fill();
  }

  /** @param {Finding[]} ignored */
  showIgnored(ignored) {
    const box = byId("ignored");
    const [summary, list] = /** @type {HTMLElement[]} */ ([...box.children]);
    box.hidden = !ignored.length;
    summary.textContent = `Ignored by topolens.yaml: ${ignored.length}`;
    fillPaged(list, ignored, (finding) => this.#occurrence(finding, `Reason: ${finding.ignored}`), FIRST_PAGE);
  }

  /** @param {string} key */
  about(key) {
    return this.#all.flatMap((finding) =>
      each(finding).flatMap((occurrence) => (occurrence.subjects.includes(key) ? { finding, occurrence } : [])),
    );
  }

  /** Marks the findings about a node, a topic or a store. @param {string | undefined} key */
  mark(key) {
    this.#marked = key;
    for (const [finding, row] of this.#rows) row.classList.toggle("marked", this.#isMarked(finding));
  }

  /** @param {Finding} finding */
  #isMarked(finding) {
    return each(finding).some(({ subjects }) => subjects.includes(this.#marked ?? ""));
  }

  /** Scrolls to a finding, and clears the filter if the filter hides it. @param {Finding} finding */
  reveal(finding) {
    if (!this.#rows.has(finding)) {
      changeSight(UNFILTERED);
      this.#fill(this.#all.indexOf(finding) + FIRST_PAGE);
    }
    const row = this.#rows.get(finding);
    row?.scrollIntoView({ block: "center" });
    row?.querySelector("button")?.focus({ preventScroll: true });
  }

  #fill(count = FIRST_PAGE) {
    const { severity, findings: text = "" } = state.sight;
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    /** A group is narrowed to the occurrences that match. @param {Finding} finding */
    const matches = (finding) =>
      each(finding).filter(({ message, source, why = finding.why, fix = finding.fix }) => {
        const place = source ? `${source.file}:${source.line}` : "";
        const all = words.length ? `${finding.rule} ${place} ${message} ${why} ${fix}`.toLowerCase() : "";
        return words.every((word) => all.includes(word));
      });
    const shown = this.#all.filter(
      (finding) => (!severity || finding.severity === severity) && matches(finding).length,
    );
    this.#rows.clear();
    fillPaged(this.#list, shown, (finding) => this.#row(finding, matches(finding), shown), count);
    this.#filter.hidden = this.#all.length === 0;
    byId("findings-advice").hidden = shown.length === 0;
    byId("findings-none").hidden = this.#all.length > 0;
    byId("findings-unmatched").hidden = this.#all.length === 0 || shown.length > 0;
  }

  /** @param {Finding} finding @param {Finding[]} matching @param {Finding[]} list */
  #row(finding, matching, list) {
    const isGroup = finding.occurrences.length > 0;
    const message = withMentions(finding, this.#on.part);
    const facts = { Why: finding.why, Fix: finding.fix };
    const row = findingRow(finding, isGroup ? [] : this.#links(finding), message, facts, list);
    const isNarrowed = matching.length < finding.occurrences.length;
    const summary = isNarrowed ? `List the ${matching.length} that match the filter` : undefined;
    if (isGroup) row.append(group(matching, (one) => this.#occurrence(one), isNarrowed, summary));
    const rule = started.rules.find(({ id }) => id === finding.rule);
    const example = h(
      "pre",
      { className: "code", tabIndex: 0 },
      `// before\n${rule?.before}\n\n// after\n${rule?.after}`,
    );
    row.append(h("details", {}, h("summary", {}, "Example"), example));
    row.classList.toggle("marked", this.#isMarked(finding));
    this.#rows.set(finding, row);
    return row;
  }

  /** @param {Finding} occurrence */
  #links(occurrence) {
    return [
      link("Show in picture", () => this.#on.show(occurrence)),
      link(`${occurrence.source ? "Snapshot line" : "Line"} ${occurrence.line}`, () => this.#on.line(occurrence.line)),
    ];
  }

  /** @param {Finding} occurrence */
  #occurrence(occurrence, note = occurrence.fix) {
    return occurrenceRow(occurrence, withMentions(occurrence, this.#on.part), this.#links(occurrence), note);
  }
}
