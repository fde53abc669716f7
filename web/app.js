// Starts the page, and hands each event to the mode that is open. The modes are in modes/.
/** @import { Mode } from "./modes/shell.js" */
/** @import { Input } from "./ui/files.js" */
import { analyzeMode } from "./modes/analyze.js";
import { compareMode } from "./modes/compare.js";
import { mapMode } from "./modes/map.js";
import { resume } from "./modes/resume.js";
import { setUpSharing } from "./modes/sharing.js";
import { createShell, VIEWS } from "./modes/shell.js";
import { byId, sentence } from "./ui/dom.js";
import { setUpExports } from "./ui/exports.js";
import { setUpIntake } from "./ui/intake.js";
import { isLink, showFragment } from "./ui/link.js";
import { currentTheme, setUpTheme } from "./ui/theme.js";
import { toast } from "./ui/toast.js";

const shell = createShell(() => mode);
const analyze = analyzeMode(shell, {
  keep(old, updated) {
    open("map");
    map.keep(old, updated);
  },
});
const map = mapMode(shell, {
  analyze(app) {
    open("analyze");
    analyze.open(app);
  },
});
/** @type {Record<string, Mode>} */
const modes = { analyze, compare: compareMode(shell), map };
let mode = modes.analyze;

/** @param {string} name */
function open(name) {
  mode.leave();
  shell.look.widen();
  showFragment();
  mode = modes[name];
  document.body.dataset.mode = name;
  for (const other of Object.keys(modes)) byId(`mode-${other}`).ariaPressed = String(other === name);
  for (const element of document.querySelectorAll("[data-in]")) {
    element.classList.toggle("elsewhere", !element.matches(`[data-in~="${name}"]`));
  }
  shell.clear("empty");
  mode.enter();
  shell.engine.start().catch(shell.fail);
}

/** Whatever is more than one text of descriptions goes to the map, but for a workspace to compare. @param {Input[]} inputs */
async function isForMap(inputs) {
  if (inputs.length > (mode === modes.compare ? 2 : 1) || inputs[0].inArchive) return true;
  // A plain description need not wait for the core, nor a large log be sent to it twice.
  if (inputs[0].text.includes("Sub-topology") && !inputs[0].text.includes('"topolens-workspace"')) return false;
  if (inputs[0].error) return false;
  const answer = await shell.ask("kind", { probe: inputs[0].text }, { op: "kind" });
  const kind = answer?.loaded[0].kind ?? "description";
  return kind !== "description" && !(kind === "workspace" && mode === modes.compare);
}

setUpTheme();
setUpIntake(async (inputs, target) => {
  if (mode !== map && (await isForMap(inputs))) open("map");
  const unreadable = mode !== map && inputs.find(({ error }) => error);
  if (unreadable) toast(`${unreadable.name}: ${sentence(String(unreadable.error))}`);
  else mode.receive(inputs, target);
});
setUpExports(
  (format) => mode.export({ format, theme: currentTheme() }),
  () => mode.fileName(),
);
for (const name of Object.keys(modes)) byId(`mode-${name}`).onclick = () => open(name);
for (const view of VIEWS) byId(`view-${view}`).onclick = () => mode.draw({ view });
byId("draw").onclick = shell.drawAndShow;
byId("retry").onclick = () => open(String(document.body.dataset.mode));
byId("clear").onclick = () => mode.clear();
byId("details-close").onclick = () => mode.deselect();
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    shell.drawAndShow();
  } else if (event.key === "Escape" && !mode.deselect()) {
    shell.picture.leaveFullScreen();
  }
});

// A report on paper has no "Show more".
window.addEventListener("beforeprint", () => {
  for (const more of document.querySelectorAll(".more")) more.querySelector("button")?.click();
});

const resumed = resume(shell);
const fragment = location.hash.slice(1);
open(resumed ?? "analyze");
setUpSharing(shell, () => mode, open)(fragment);
map.restore().then((published) => {
  if (published && !resumed && !isLink(fragment) && mode === analyze && !shell.editor.text) open("map");
}, shell.fail);
