// One topology: its figures, findings, sizing and provisioning.
import { dispatch } from "../store/events.js";
import { newKey, prefer } from "../store/store.js";
import { byId } from "../ui/dom.js";
import { EXAMPLES, onExample } from "../ui/examples.js";
import { Findings } from "../ui/findings.js";
import { editor, goToLine } from "../ui/inputs.js";
import { showProvision } from "../ui/provision.js";
import { showSettings } from "../ui/settings-form.js";
import { showCards, showSummary } from "../ui/summary.js";
import { modes } from "./answer.js";
import { show } from "./navigation.js";
import { announce } from "./running.js";

let name = "";
const line = (/** @type {number} */ number) => goToLine(editor, number);
const findings = new Findings({ show: ({ subjects: [key, ...also] }) => show(key, also), part: show, line });

modes.analyze = {
  show(answer) {
    const { report } = answer;
    name = report.name;
    showSummary(answer, { choose: (description) => dispatch("show", { description }), line });
    if (answer.isPreview) return;
    editor.showProblems(report.problems.map((problem) => problem.line));
    showCards(report, show);
    findings.show(report.findings);
    findings.showIgnored(report.ignored);
    showSettings(answer, show);
    showProvision();
    announce(answer.hasFailure);
  },
  findingsAbout: (key) => findings.about(key),
  goToFinding(finding) {
    prefer({ tab: "findings-panel" });
    findings.reveal(finding);
  },
  mark: ({ details }) => findings.mark(details?.key),
  fileName: () => name.replace(/^Topology/, "topology"),
};

for (const list of ["examples", "compare-examples"])
  onExample(list, (name) => dispatch("open-example", { ...EXAMPLES[name], key: newKey() }));
byId("ask-partitions").onclick = byId("open-sizing").onclick = () => {
  prefer({ tab: "sizing-panel" });
  byId("default-partitions").focus();
};
