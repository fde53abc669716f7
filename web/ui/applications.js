/** @import { Filter, Listed, TopicRow } from "../engine/types.js" */
import { byId, fillPaged, h, link, plural } from "./dom.js";

const FIRST_PAGE = 60;
const FIELDS = /** @type {const} */ (["domain", "subdomain", "site", "version"]);

/** @param {Listed} app @param {string} query */
const mentions = (app, query) =>
  [app.id, app.name, app.domain, app.subdomain, app.description].join(" ").toLowerCase().includes(query);

/** The map's side panel: search, filters, and the list of applications. */
export class ApplicationList {
  #search = byId("map-search", HTMLInputElement);
  #form = byId("map-filter", HTMLFormElement);
  /** @type {Listed[]} */ #applications = [];
  /** @type {TopicRow[]} */ #topics = [];
  #marked = "";
  /** Until the map has been read, an empty list says nothing about it. */
  #isRead = false;
  #on;

  /** @param {{show: (key: string) => void, edit: (app: Listed) => void, filter: () => void}} on */
  constructor(on) {
    this.#on = on;
    this.#search.oninput = () => this.#fill();
    this.#search.onkeydown = ({ key }) => {
      if (key === "Enter") byId("applications").querySelector("button")?.click();
    };
    this.#form.onchange = on.filter;
  }

  /** @param {string} name */
  #select(name) {
    return /** @type {HTMLSelectElement} */ (this.#form.elements.namedItem(name));
  }

  /** @returns {Filter} */
  get filter() {
    return /** @type {Filter} */ (
      /** @type {unknown} */ (Object.fromEntries(FIELDS.map((field) => [field, this.#select(field).value])))
    );
  }

  get groupBy() {
    return /** @type {"" | typeof FIELDS[number]} */ (this.#select("groupBy").value);
  }

  /** @param {string} field @param {string} value */
  narrow(field, value) {
    this.#select(field).value = value;
  }

  /** A filter offers the values in use, and is hidden if there are none. @param {Listed[]} applications */
  show(applications) {
    this.#applications = applications;
    this.#isRead = true;
    for (const field of FIELDS) {
      const select = this.#select(field);
      const values = [...new Set(applications.flatMap((app) => app[field] || []))].sort();
      const options = values.map((value) => new Option(value, value, false, value === select.value));
      select.replaceChildren(new Option(`Any ${field}`, ""), ...options);
      select.hidden = !values.length;
    }
    this.#form.hidden = FIELDS.every((field) => this.#select(field).hidden);
    if (this.#form.hidden) this.narrow("groupBy", "");
    this.#search.disabled = !applications.length;
    this.#fill();
  }

  /**
   * Lifts the search and the filters that would hide one of the applications, as that would look unsaved.
   * @param {Listed[]} applications
   * @returns {boolean} Whether there were any.
   */
  uncover(applications) {
    const { filter } = this;
    const hiding = FIELDS.filter((field) => filter[field] && applications.some((app) => app[field] !== filter[field]));
    for (const field of hiding) this.narrow(field, "");
    const query = this.#search.value.trim().toLowerCase();
    const isSearchedAway = applications.some((app) => !mentions(app, query));
    if (isSearchedAway) this.#search.value = "";
    this.#fill();
    return hiding.length > 0 || isSearchedAway;
  }

  /** Marks an application, and scrolls to it. @param {string} key */
  reveal(key) {
    this.#marked = key;
    this.#fill();
    byId("applications").querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {TopicRow[]} topics */
  showTopics(topics) {
    this.#topics = topics;
    this.#fill();
  }

  /** @param {string} key */
  mark(key) {
    this.#marked = key;
    for (const row of byId("applications").querySelectorAll("li"))
      row.classList.toggle("marked", row.dataset.subject === key);
  }

  #fill() {
    if (!this.#isRead) return;
    const [query, { filter, groupBy }] = [this.#search.value.trim().toLowerCase(), this];
    const passing = this.#applications
      .map((app) => ({ app, key: app.key, group: groupBy && (app[groupBy] || `No ${groupBy}`) }))
      .filter(({ app }) => FIELDS.every((field) => !filter[field] || app[field] === filter[field]));
    const matching = passing
      .filter(({ app }) => mentions(app, query))
      .sort((a, b) => a.group.localeCompare(b.group) || a.app.id.localeCompare(b.app.id, "en", { numeric: true }));
    const topics = query ? this.#topics.filter(({ name }) => name.toLowerCase().includes(query)) : [];

    /** @param {string} text */
    const heading = (text) => () => h("li", { className: "heading" }, text);
    const shared = new Set(matching.flatMap(({ app }, i) => (app.id === matching[i - 1]?.app.id ? app.id : [])));
    const rows = matching.flatMap(({ app, key, group }, i) => {
      const about = [
        app.isClient ? "client" : "",
        app.isIncomplete ? "incomplete" : "",
        app.domain,
        app.site,
        app.version,
      ];
      const row = () =>
        this.#row(
          key,
          app.id,
          about,
          Object.assign(
            link("Edit", () => this.#on.edit(app), "edit"),
            { ariaLabel: `Edit ${app.id}${app.site && shared.has(app.id) ? ` on ${app.site}` : ""}` },
          ),
        );
      return group && group !== matching[i - 1]?.group ? [heading(group), row] : [row];
    });
    if (topics.length) rows.push(heading("Topics"));
    for (const { subject, name, site, readers } of topics) {
      rows.push(() => this.#row(subject, name, [site, plural(readers.length, "reader")], ""));
    }
    if (query && !rows.length) rows.push(heading("Nothing matches"));
    const marked = matching.findIndex(({ key }) => key === this.#marked);
    fillPaged(byId("applications"), rows, (row) => row(), FIRST_PAGE + (groupBy ? 2 : 1) * (marked + 1));
    const topicCount = this.#topics.filter(({ owner }) => !owner).length;
    byId("map-count").textContent = passing.length
      ? `${plural(passing.length, "application")} · ${plural(topicCount, "topic")}`
      : "No applications";
  }

  /** @param {string} key @param {string} name @param {(string | undefined)[]} about @param {Node | string} action */
  #row(key, name, about, action) {
    const open = h(
      "button",
      { type: "button", onclick: () => this.#on.show(key) },
      h("span", { className: "name" }, name),
      h("small", {}, about.filter(Boolean).join(" · ")),
    );
    const row = h("li", { className: key === this.#marked ? "marked" : "" }, open, action);
    row.dataset.subject = key;
    return row;
  }
}
