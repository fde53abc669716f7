// Starts the page, and hands each event to the mode that is open. The modes are in modes/.
/** @import { Mode } from "./modes/shell.js" */
import { fetchPublished } from "./catalogue/published.js";
import { analyzeMode } from "./modes/analyze.js";
import { compareMode } from "./modes/compare.js";
import { setUpConfig } from "./modes/config.js";
import { mapMode } from "./modes/map.js";
import { setUpResume } from "./modes/resume.js";
import { routeFiles } from "./modes/routing.js";
import { runningMode } from "./modes/running.js";
import { setUpSharing } from "./modes/sharing.js";
import { createShell } from "./modes/shell.js";
import { VIEWS } from "./modes/wayfinding.js";
import { byId } from "./ui/dom.js";
import { setUpExports } from "./ui/exports.js";
import { setUpIntake } from "./ui/intake.js";
import { showFragment } from "./ui/link.js";
import { currentTheme, setUpTheme } from "./ui/theme.js";

const shell = createShell(
  () => mode,
  open,
  () => reload.prepare(),
);
const analyze = analyzeMode(shell, {
  async keep(text, draft, choice, isUnchanged) {
    const edited = await shell.during(map.editing.keep(text, draft, choice));
    if (isUnchanged()) open("map");
    return edited;
  },
  drawn: (hasFailure) => running.announce(hasFailure),
});
const map = mapMode(shell, {
  analyze: ({ text, draft }) => shell.replace({ main: text }, { mode: "analyze", stated: draft }),
  compare: (old, updated) =>
    shell.replace({ old: old.statedText, main: updated.statedText }, { mode: "compare", stated: updated.draft }),
});
const running = runningMode(shell, () => open("running"));
const reload = setUpResume(shell, map.editing.history);
const sharing = setUpSharing(shell, () => mode);
/** @type {Record<string, Mode>} */
const modes = { analyze, compare: compareMode(shell, () => running.announce(false)), running, map };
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
  shell.engine.start(mode !== analyze).catch(shell.fail);
  mode.history.open();
  mode.enter();
}

setUpTheme();
setUpIntake(
  routeFiles(
    shell,
    () => mode,
    open,
    running,
    setUpConfig(shell, map.editing.catalogue, () => mode, open, running.addConfigs),
  ),
  shell.during,
);
setUpExports(
  (format) => mode.export({ format, theme: currentTheme() }),
  () => mode.fileName(),
);
for (const name of Object.keys(modes)) byId(`mode-${name}`).onclick = () => open(name);
for (const view of VIEWS) byId(`view-${view}`).onclick = () => mode.draw({ view });
byId("draw").onclick = shell.drawAndShow;
byId("retry").onclick = () => {
  open(String(document.body.dataset.mode));
  sharing.retry();
};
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

const resumed = reload.resume();
const fragment = location.hash.slice(1);
open(resumed?.mode ?? "analyze");
// A link that was copied here holds less than the page did.
const isLink = resumed?.fragment === `#${fragment}` ? showFragment(fragment) : sharing.openLink(fragment);
fetchPublished(async (published) => {
  if (!published) return;
  map.editing.catalogue.texts = { ...map.editing.catalogue.texts, published };
  if (mode === map) map.editing.refresh();
  else if (!resumed && !(await isLink) && mode === analyze && !shell.editor.text) open("map");
});
