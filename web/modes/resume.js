// Brings the texts and the settings through a reload. Session storage stays with the tab, and ends with it.
/** @import { Shell } from "./shell.js" */
import { byId } from "../ui/dom.js";

const KEY = "topolens";

/** @param {Shell} shell @returns {string | undefined} The mode that was open, if this is a reload. */
export function resume({ editor, oldEditor, statement, ownership }) {
  window.addEventListener("pagehide", () => {
    // A text that is no description may be anything, such as a configuration with passwords.
    const isDrawn = byId("result").dataset.showing === "drawn" && document.body.dataset.mode !== "map";
    const [main, old] = [editor.text, oldEditor.text].map((text, i) =>
      text.includes("Sub-topology") || (isDrawn && i === 0) ? text : "",
    );
    try {
      sessionStorage.removeItem(KEY);
      sessionStorage.setItem(KEY, JSON.stringify({ mode: document.body.dataset.mode, main, old, ...statement.value }));
    } catch {
      // A log of several megabytes does not fit, and is in a file anyway.
    }
  });
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    const saved = navigation.type === "navigate" ? null : JSON.parse(String(sessionStorage.getItem(KEY)));
    if (!saved) return undefined;
    [editor.text, oldEditor.text] = [saved.main, saved.old];
    // Settings whose text was not kept have no application to belong to.
    const owners = [saved.main, saved.mode === "compare" && saved.old].filter(Boolean).map((text) => ({ text }));
    ownership.hold(owners.length ? saved : {}, owners);
    return saved.mode;
  } catch {
    return undefined; // storage is switched off
  }
}
