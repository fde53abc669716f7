import { byId } from "./dom.js";

const PROGRESS_AFTER_MS = 400;
const result = byId("result");
let progressTimer = 0;

/** @param {"empty" | "working" | "drawn" | "error"} state */
export function setState(state) {
  // Quick work shows no progress, and does not pay for painting it.
  clearTimeout(progressTimer);
  byId("working").hidden = true;
  if (state === "working")
    progressTimer = window.setTimeout(() => byId("working").removeAttribute("hidden"), PROGRESS_AFTER_MS);
  result.dataset.state = state;
  result.ariaBusy = String(state === "working");
  // While it works, the page keeps what it showed.
  if (state !== "working") result.dataset.showing = state;
}

/** @param {number} share Of the core that has come, or of other work. */
export function showLoading(share, what = "Loading the engine") {
  byId("loading").hidden = share >= 1;
  byId("loading").textContent = `${what}, ${Math.floor(share * 100)}%`;
  const progress = byId("working").querySelector("progress");
  if (share < 1) progress?.setAttribute("value", String(share));
  else progress?.removeAttribute("value");
}
