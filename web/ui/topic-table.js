/** @import { Finding, TopicRow, TopicTable } from "../engine/types.js" */
import { byId, cell, fillPaged, findingHeader, h, link, nameLink, withNames } from "./dom.js";

const FIRST_PAGE = 25;
const MOST_NAMES = 6;

/** Who writes and reads each topic, and the findings across applications. */
export class TopicTableView {
  #search = byId("topic-search", HTMLInputElement);
  #internal = byId("topic-internal", HTMLInputElement);
  /** @type {TopicRow[]} */ #rows = [];
  #on;

  /** @param {{show: (keys: string[]) => void, application: (id: string, site: string) => void}} on */
  constructor(on) {
    this.#on = on;
    this.#search.oninput = this.#internal.onchange = () => this.#fill(FIRST_PAGE);
  }

  /** @param {TopicTable} table */
  show({ topics, findings }) {
    this.#rows = topics;
    this.#fill(FIRST_PAGE);
    fillPaged(byId("map-findings"), findings, (finding) => this.#finding(finding), 8);
    byId("map-findings-none").hidden = findings.length > 0;
  }

  /** @param {number} count */
  #fill(count) {
    const query = this.#search.value.trim().toLowerCase();
    const matching = this.#rows.filter(
      ({ name, site, owner, readers, writers }) =>
        (this.#internal.checked || query || !owner || [...readers, ...writers].some((id) => id !== owner)) &&
        [name, site, ...readers, ...writers].join(" ").toLowerCase().includes(query),
    );
    byId("topic-rows").replaceChildren(...matching.slice(0, count).map((row) => this.#row(row)));
    const more = byId("topic-more");
    more.hidden = matching.length <= count;
    more.textContent = `Show more (${matching.length - count} left)`;
    more.onclick = () => {
      this.#fill(count + 200);
      byId("topic-rows").children[count].querySelector("button")?.focus();
    };
    byId("topic-none").hidden = matching.length > 0;
  }

  /** @param {TopicRow} row */
  #row({ name, site, kind, nameIsAssumed, subject, writers, readers, patternReaders }) {
    const show = () => this.#on.show([subject]);
    /** @param {string} column @param {string[]} ids @param {string[]} byPattern */
    const users = (column, ids, byPattern) =>
      cell(
        column,
        ...ids.slice(0, MOST_NAMES).map((id) =>
          h(
            "div",
            {},
            nameLink(id, () => this.#on.application(id, site)),
            byPattern.includes(id) ? h("small", {}, " by pattern") : "",
          ),
        ),
        ids.length > MOST_NAMES ? link(`and ${ids.length - MOST_NAMES} more`, show) : "",
        ids.length ? "" : h("small", {}, "none known"),
      );
    const topic = h(
      "th",
      { scope: "row" },
      nameLink(name, show),
      h("small", {}, ` ${[site, kind, nameIsAssumed && "name assumed"].filter(Boolean).join(" · ")}`),
    );
    return h("tr", {}, topic, users("Written by", writers, []), users("Read by", readers, patternReaders));
  }

  /** @param {Finding} finding */
  #finding({ severity, rule, message, fix = "", subjects }) {
    return h(
      "li",
      { className: `finding ${severity}` },
      findingHeader(
        { severity, rule },
        link("Show in picture", () => this.#on.show(subjects)),
      ),
      h("p", { className: "message" }, ...withNames(message)),
      h("dl", {}, h("dt", {}, "Fix"), h("dd", {}, fix)),
    );
  }
}
