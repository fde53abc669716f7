/** @import { Started, Finding } from "../engine/types.js" */
import { byId, fillPaged, findingHeader, h, link, withMentions } from "./dom.js";

const FIRST_PAGE = 12;

/** The occurrences of a group, or the finding itself. @param {Finding} finding @returns {Finding[]} */
const each = (finding) => (finding.occurrences.length ? finding.occurrences : [finding]);

/** The list of findings and its filters. */
export class Findings {
  #list = byId("findings");
  #search = byId("findings-search", HTMLInputElement);
  #filter = byId("findings-filter", HTMLFormElement);
  /** @type {Finding[]} */ #all = [];
  /** @type {Map<Finding, HTMLElement>} */ #rows = new Map();
  /** @type {string | undefined} */ #marked;
  /** @type {Started["rules"]} */ #rules = [];
  #on;

  /**
   * @param {object} on
   * @param {(occurrence: Finding) => void} on.show
   * @param {(key: string) => void} on.part
   * @param {(line: number) => void} on.line
   */
  constructor(on) {
    this.#on = on;
    this.#filter.oninput = () => this.#fill();
    this.#filter.onsubmit = (event) => event.preventDefault();
    byId("findings-reset").onclick = () => {
      this.#filter.reset();
      this.#fill();
      this.#search.focus();
    };
  }

  /** @param {Finding[]} findings @param {Started["rules"]} rules */
  show(findings, rules) {
    this.#rules = rules;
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
    /** @param {Finding} finding */
    const row = (finding) =>
      h(
        "li",
        { className: "occurrence" },
        h("span", {}, ...withMentions(finding, this.#on.part)),
        ...this.#links(finding),
        h("span", { className: "fix" }, `Reason: ${finding.ignored}`),
      );
    fillPaged(list, ignored, row, FIRST_PAGE);
  }

  resetFilter() {
    this.#filter.reset();
  }

  /** @param {string} key */
  about(key) {
    return this.#all.flatMap((finding) =>
      each(finding).flatMap((occurrence) => (occurrence.subjects.includes(key) ? { finding, occurrence } : [])),
    );
  }

  /** Marks the findings about a part. @param {string | undefined} key */
  mark(key) {
    this.#marked = key;
    for (const [finding, row] of this.#rows) row.classList.toggle("marked", this.#isMarked(finding));
  }

  /** @param {Finding} finding */
  #isMarked(finding) {
    return each(finding).some(({ subjects }) => subjects.includes(this.#marked ?? ""));
  }

  /** Scrolls to a finding, and lifts the filter if that hides it. @param {Finding} finding */
  reveal(finding) {
    if (!this.#rows.has(finding)) {
      this.#filter.reset();
      this.#fill(this.#all.indexOf(finding) + FIRST_PAGE);
    }
    const row = this.#rows.get(finding);
    row?.scrollIntoView({ block: "center" });
    row?.querySelector("button")?.focus({ preventScroll: true });
  }

  #fill(count = FIRST_PAGE) {
    const severity = new FormData(this.#filter).get("severity");
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    /** A group is narrowed to the occurrences that match. @param {Finding} finding */
    const matches = (finding) =>
      each(finding).filter(({ message, why = finding.why, fix = finding.fix }) => {
        const text = words.length ? `${finding.rule} ${message} ${why} ${fix}`.toLowerCase() : "";
        return words.every((word) => text.includes(word));
      });
    const shown = this.#all.filter(
      (finding) => (!severity || finding.severity === severity) && matches(finding).length,
    );
    this.#rows.clear();
    fillPaged(this.#list, shown, (finding) => this.#row(finding, matches(finding)), count);
    this.#filter.hidden = this.#all.length === 0;
    byId("findings-none").hidden = this.#all.length > 0;
    byId("findings-unmatched").hidden = this.#all.length === 0 || shown.length > 0;
  }

  /** @param {Finding} finding @param {Finding[]} matching */
  #row(finding, matching) {
    const isGroup = finding.occurrences.length > 0;
    const row = h(
      "li",
      { className: `finding ${finding.severity}` },
      findingHeader(finding, ...(isGroup ? [] : this.#links(finding))),
      h("p", { className: "message" }, ...withMentions(finding, this.#on.part)),
      h(
        "dl",
        {},
        h("dt", {}, "Why"),
        h("dd", {}, finding.why ?? ""),
        h("dt", {}, "Fix"),
        h("dd", {}, finding.fix ?? ""),
      ),
    );
    if (isGroup) row.append(this.#group(finding, matching));
    const rule = this.#rules.find(({ id }) => id === finding.rule);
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
      link(`Line ${occurrence.line}`, () => this.#on.line(occurrence.line)),
    ];
  }

  /** Its rows are made only when it is opened. @param {Finding} finding @param {Finding[]} matching */
  #group(finding, matching) {
    const narrowed = matching.length < finding.occurrences.length;
    const list = h("ul", {});
    const summary = h("summary", {}, narrowed ? `${matching.length} that match` : `Each of the ${matching.length}`);
    /** @param {Finding} occurrence */
    const row = (occurrence) =>
      h(
        "li",
        { className: "occurrence" },
        h("span", {}, ...withMentions(occurrence, this.#on.part)),
        ...this.#links(occurrence),
        occurrence.fix ? h("span", { className: "fix" }, occurrence.fix) : "",
      );
    return h("details", { open: narrowed, ontoggle: () => fillPaged(list, matching, row, FIRST_PAGE) }, summary, list);
  }
}
