// Analyze's tab list, by click and by arrow keys.
import { prefer, state, watch } from "../store/store.js";
import { byId } from "./dom.js";

const tabs = [...byId("tabs").querySelectorAll("button")];
const panelOf = (/** @type {Element} */ tab) => String(tab.getAttribute("aria-controls"));

watch(
  () => [state.preferences.tab],
  () => {
    for (const tab of tabs) {
      const isOpen = panelOf(tab) === state.preferences.tab;
      Object.assign(tab, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
      byId(panelOf(tab)).hidden = !isOpen;
    }
  },
);
tabs.forEach((tab, index) => {
  tab.onclick = () => prefer({ tab: panelOf(tab) });
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && tabs.at((index + step) % tabs.length);
    if (!next) return;
    next.focus();
    next.click();
  };
});
