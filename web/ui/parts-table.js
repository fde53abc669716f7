/** @import { Row } from "../engine/types.js" */
import { prefer, state, watch } from "../store/store.js";
import { byId, cell, fillPaged, h, link, wrapping } from "./dom.js";

const PAGE = 200;
const MOST_NEIGHBOURS = 20;

/** A table of the picture's content, shown instead of the picture. */
export class PartsTable {
  #button = byId("as-table");
  /** @type {Promise<Row[]> | undefined} Set while the table is open. */ #rows;
  #on;

  /** @param {{rows: () => Promise<Row[]>, pick: (key: string) => void}} on */
  constructor(on) {
    this.#on = on;
    this.#button.onclick = () => prefer({ isTable: state.preferences.isTable ? "" : "true" });
    watch(
      () => [state.preferences.isTable],
      () => this.refresh(),
    );
  }

  async refresh() {
    const isOpen = Boolean(state.preferences.isTable);
    this.#button.ariaPressed = String(isOpen);
    byId("parts").hidden = !isOpen;
    byId("canvas").inert = isOpen;
    byId("parts-rows").replaceChildren();
    this.#rows = isOpen ? this.#on.rows() : undefined;
    if (this.#rows) this.#fill(await this.#rows, PAGE);
  }

  /** @param {string} key */
  async reveal(key) {
    const rows = (await this.#rows) ?? [];
    const at = rows.findIndex((row) => row.key === key);
    if (at < 0) return;
    this.#fill(rows, at + PAGE);
    byId("parts-rows").children[at].querySelector("button")?.focus();
  }

  /** @param {Row[]} rows @param {number} count */
  #fill(rows, count) {
    /** @param {string} column @param {number[]} indexes */
    const names = (column, indexes) =>
      cell(
        column,
        ...indexes.slice(0, MOST_NEIGHBOURS).map((i) => h("div", { className: "name" }, rows[i].name)),
        indexes.length > MOST_NEIGHBOURS ? `and ${indexes.length - MOST_NEIGHBOURS} more` : "",
      );
    /** @param {Row} row */
    const line = (row) =>
      h(
        "tr",
        {},
        h(
          "th",
          { scope: "row" },
          link(row.name, () => this.#on.pick(row.key), "name"),
        ),
        h("td", {}, ...wrapping([row.kind, row.note, row.source, row.in].filter(Boolean).join(" · "))),
        names("From", row.from),
        names("To", row.to),
      );
    fillPaged(byId("parts-rows"), rows, line, count);
  }
}
