/** @import { Drawn as Answer, Assumption, Started, Settings } from "../engine/types.js" */
import { byId, fillPaged, h, link, rangeText, sentence } from "./dom.js";

const FIRST_PAGE = 20;
/** As analyzer.MaxCount. */
const MAX_COUNT = 1_000_000;
/** Sent for what is no count, so that the core refuses it and says why. 0 would pass for a blank field. */
const NO_COUNT = -1;
/** @type {Record<string, string>} */
const HEADINGS = {
  reuseSourceTopics: "Optimisation",
  stores: "Stores",
  partitions: "Explicit partition counts",
  topics: "Named repartition topics",
  nodes: "Named steps that share a store",
};

const PER_APPLICATION = /** @type {const} */ (["instances", "threads"]);
const NONE = {
  partitions: {},
  cluster: {},
  changelogs: {},
  stores: {},
  nodes: {},
  topics: {},
  reuseSourceTopics: false,
  protocol: "",
  ignored: [],
  instances: 0,
  threads: 0,
};

/**
 * Reads a count, and marks the field if it holds none. It is a text field: one for numbers hides "4e", and turns "2,5" into 25.
 * @param {HTMLInputElement} field
 */
function readCount(field) {
  const text = field.value.trim();
  const isCount = /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_COUNT;
  field.ariaInvalid = String(text !== "" && !isCount);
  return isCount ? Number(text) : text ? NO_COUNT : undefined;
}

/** The Sizing and Assumptions panels, and what the user has entered in them. */
export class SettingsPanels {
  /** @type {Required<Settings>} */
  #values = { ...NONE };
  #cluster = byId("cluster", HTMLTextAreaElement);
  #protocol = byId("protocol", HTMLSelectElement);
  /** What each list of fields was built for. It is built again only when that changes, so typing keeps its focus. */
  #built = { inputs: "", assumptions: "" };
  /** @type {Map<string, HTMLInputElement>} */ #inputFields = new Map();
  /** What is in each topic's field, for when it is built again. @type {Map<string, string>} */ #typed = new Map();
  /** @type {(() => void) | undefined} */ #waiting;
  #on;

  /** @param {{change: () => void, part: (key: string) => void}} on */
  constructor(on) {
    this.#on = on;
    this.#cluster.oninput = on.change;
    this.#protocol.onchange = () => {
      this.#values.protocol = this.#protocol.value;
      on.change();
    };
    this.#bindCount(byId("default-partitions", HTMLInputElement), (count) => this.#set("partitions", "*", count));
    for (const name of PER_APPLICATION) {
      this.#bindCount(byId(name, HTMLInputElement), (count) => {
        this.#values[name] = count ?? 0;
      });
    }
  }

  /** The fields of a request. @returns {{settings: Settings, listing: string}} */
  get request() {
    return { settings: this.#values, listing: this.#cluster.value };
  }

  set request({ settings, listing }) {
    this.#values = { ...NONE, ...structuredClone(settings) };
    // What was typed in its place is gone, and with it the fault.
    for (const [name, count] of Object.entries(this.#values.partitions)) {
      if (count === NO_COUNT) this.#set("partitions", name, undefined);
    }
    for (const name of PER_APPLICATION) if (this.#values[name] === NO_COUNT) this.#values[name] = 0;
    this.#typed.clear();
    this.#cluster.value = listing;
    this.#protocol.value = this.#values.protocol;
    this.#built = { inputs: "", assumptions: "" };
    const { partitions, instances, threads } = this.#values;
    for (const [id, count] of Object.entries({ "default-partitions": partitions["*"], instances, threads })) {
      byId(id, HTMLInputElement).value = String(count || "");
      readCount(byId(id, HTMLInputElement));
    }
  }

  /**
   * @param {"partitions" | "stores" | "nodes" | "topics"} setting
   * @param {string} name
   * @param {string | number | undefined} value Undefined or blank goes back to the assumption.
   */
  #set(setting, name, value) {
    const { [name]: _, ...others } = this.#values[setting];
    Object.assign(this.#values, {
      [setting]: value === undefined || value === "" ? others : { ...others, [name]: value },
    });
  }

  /** @param {HTMLInputElement} field @param {(count: number | undefined) => void} store */
  #bindCount(field, store) {
    field.oninput = () => {
      store(readCount(field));
      this.#on.change();
    };
    return field;
  }

  /** @param {string} name */
  #countField(name) {
    const { partitions } = this.#values;
    const value = this.#typed.get(name) ?? (Object.hasOwn(partitions, name) ? String(partitions[name]) : "");
    const field = h("input", {
      type: "text",
      className: "count",
      inputMode: "numeric",
      value,
      ariaLabel: `Partitions of ${name}`,
    });
    readCount(field);
    return this.#bindCount(field, (count) => {
      this.#typed.set(name, field.value);
      this.#set("partitions", name, count);
    });
  }

  /** @param {Answer} answer @param {Started} started */
  show(answer, started) {
    this.#waiting = () => this.#build(answer, started);
    this.reveal();
  }

  /** The panels are built only once one is open, as their fields would hold up the picture. */
  reveal() {
    if (byId("sizing-panel").hidden && byId("assumptions-panel").hidden) return;
    this.#waiting?.();
    this.#waiting = undefined;
  }

  /** @param {Answer} answer @param {Started} started */
  #build({ report: { sizing }, assumptions }, started) {
    byId("sizing-meaning").textContent = sentence(sizing.meaning);

    const inputs = sizing.inputs.map(({ name }) => name);
    if (this.#changed("inputs", inputs)) {
      this.#inputFields.clear();
      /** @param {string} name */
      const row = (name) => {
        const field = this.#countField(name);
        this.#inputFields.set(name, field);
        return h("li", {}, h("span", { className: "name" }, name), field);
      };
      fillPaged(byId("sizing-inputs"), inputs, row, FIRST_PAGE);
    }
    for (const { name, partitions } of sizing.inputs) {
      this.#inputFields.get(name)?.setAttribute("placeholder", String(partitions ?? ""));
    }
    /** @param {typeof sizing.subTopologies[number]} sub */
    const taskRow = ({ id, tasks, taskRange, formula, subject }) =>
      h(
        "li",
        {},
        link(`Sub-topology ${id}`, () => this.#on.part(subject)),
        h("span", { className: "name formula" }, formula),
        h("b", {}, taskRange ? rangeText(taskRange) : String(tasks ?? "?")),
      );
    fillPaged(byId("sizing-tasks"), sizing.subTopologies, taskRow, FIRST_PAGE);

    byId("assumptions-none").hidden = assumptions.length > 0;
    if (
      this.#changed(
        "assumptions",
        assumptions.map(({ setting, name }) => [setting, name]),
      )
    ) {
      const sections = Object.entries(HEADINGS).flatMap(([setting, heading]) => {
        const [list, own] = [h("ul", { className: "rows" }), assumptions.filter((one) => one.setting === setting)];
        fillPaged(list, own, (assumption) => this.#assumptionRow(assumption, started), FIRST_PAGE);
        return own.length ? [h("h3", {}, heading), list] : [];
      });
      byId("assumptions").replaceChildren(...sections);
    }
  }

  /** @param {"inputs" | "assumptions"} list @param {unknown} content */
  #changed(list, content) {
    const before = this.#built[list];
    this.#built[list] = JSON.stringify(content);
    return before !== this.#built[list];
  }

  /** @param {Assumption} assumption @param {Started} started */
  #assumptionRow({ setting: which, name, assumed }, started) {
    const setting = /** @type {"stores" | "nodes" | "topics" | "partitions" | "reuseSourceTopics"} */ (which);
    const row = h("li", {}, h("span", { className: "name" }, name));
    if (setting === "reuseSourceTopics") {
      const box = h("input", { type: "checkbox", checked: this.#values.reuseSourceTopics });
      box.onchange = () => {
        this.#values.reuseSourceTopics = box.checked;
        this.#on.change();
      };
      row.append(h("label", {}, box, " is on"));
    } else if (setting === "partitions") {
      row.append(Object.assign(this.#countField(name), { placeholder: "none" }));
    } else {
      const choices = started.settingChoices[setting];
      const [kind, time = ""] = Object.hasOwn(this.#values[setting], name)
        ? this.#values[setting][name].split(":")
        : [""];
      const options = choices.map(({ value, label }) => new Option(label, value, false, value === kind));
      const select = h("select", { ariaLabel: name }, new Option(`assumed: ${assumed}`, ""), ...options);
      const retention = h("input", {
        type: "text",
        value: time,
        placeholder: "retention: 1h",
        ariaLabel: `Retention of ${name}`,
      });
      const update = () => {
        retention.hidden = !choices.some(({ value, hasRetention }) => value === select.value && hasRetention);
        this.#set(setting, name, retention.hidden ? select.value : `${select.value}:${retention.value}`);
      };
      update();
      row.oninput = () => {
        update();
        this.#on.change();
      };
      row.append(retention, select);
    }
    return row;
  }
}
