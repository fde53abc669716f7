// Renders the report's static parts: the choice of description, problems, figures, internal topics and unknowns.
/** @import { Analyzed as Answer, Report, Summary } from "../engine/types.js" */
import { byId, fillPaged, h, link, plural, rangeText, withNames } from "./dom.js";
import { problemRow } from "./problems.js";
import { copy } from "./toast.js";

/** @param {Answer} answer @param {{choose(choice: number): void, line(line: number): void}} on */
export function showSummary(answer, on) {
  const { report } = answer;
  showChoices(answer, on.choose);

  for (const element of document.querySelectorAll("[data-if-incomplete]"))
    element.toggleAttribute("hidden", report.complete);
  const place = (/** @type {number} */ line) => link(`Line ${line}`, () => on.line(line));
  fillPaged(byId("problems"), report.problems, ({ line, message }) => problemRow(place(line), message), 3);

  for (const element of document.querySelectorAll("[data-metric]")) {
    const value = report.summary[/** @type {keyof Summary} */ (element.getAttribute("data-metric"))];
    element.textContent = String(value ?? "");
    element.classList.toggle("zero", value === 0);
  }
  const { taskRange } = report.sizing;
  byId("fewest-tasks").textContent = taskRange ? `${taskRange.min} to ` : "";
  byId("ask-partitions").hidden = report.summary.tasks !== null;
  byId("meaning").textContent = report.meaning;
}

/** The cards under the picture. @param {Report} report @param {(key: string) => void} onPart */
export function showCards(report, onPart) {
  showInternalTopics(report, onPart);
  byId("unknowns").replaceChildren(
    ...report.unknowns.map(({ about, note }) => h("li", {}, h("strong", {}, `${about}. `), ...withNames(note))),
  );
}

/** @param {Answer} answer @param {(choice: number) => void} choose */
function showChoices({ found: choices, choice, report }, choose) {
  const repeats = report.repeats.length;
  const notes = [
    choices.length > 1 ? `This text contains ${choices.length} different descriptions.` : "",
    repeats ? `This description appears ${repeats + 1} times. Topolens counts it once.` : "",
  ];
  byId("choices").hidden = choices.length < 2 && !repeats;
  byId("choices-note").textContent = notes.join(" ");
  const buttons = choices.map(({ name, line, nodes, complete }, index) => {
    const about = `line ${line}, ${plural(nodes, "node")}${complete ? "" : ", incomplete"}`;
    const properties = { type: /** @type {const} */ ("button"), ariaPressed: String(index === choice) };
    return h("button", { ...properties, onclick: () => choose(index) }, name, h("small", {}, about));
  });
  byId("choices-list").replaceChildren(...(choices.length > 1 ? buttons : []));
}

/** @param {Report} report @param {(key: string) => void} onPart */
function showInternalTopics({ internalTopics: topics }, onPart) {
  /** @param {Report["internalTopics"][number]} topic */
  const size = ({ partitions, partitionRange }) =>
    partitionRange ? `${rangeText(partitionRange)} partitions` : partitions && plural(partitions, "partition");
  /** @param {Report["internalTopics"][number]} topic */
  const row = (topic) =>
    h(
      "li",
      { className: topic.kind },
      link(topic.name, () => onPart(topic.subject), "name"),
      h("span", { className: "kind" }, topic.kind, size(topic) ? h("small", {}, String(size(topic))) : ""),
    );
  fillPaged(byId("topics"), topics, row, 12);
  byId("topics-unsized").hidden = topics.every(size);
  byId("topics-none").hidden = topics.length > 0;
  byId("topics-note").hidden = !topics.some(({ kind }) => kind === "changelog");
  const button = byId("copy-topics");
  button.hidden = topics.length === 0;
  button.onclick = () => copy(topics.map(({ name }) => `${name}\n`).join(""), plural(topics.length, "topic name"));
}
