import { byId } from "./dom.js";

const PROGRESS_AFTER_MS = 400;
const result = byId("result");
let progressTimer = 0;

/** @param {"empty" | "working" | "drawn" | "error"} state */
export function setState(state) {
  const isWorking = state === "working";
  if (isWorking && result.dataset.state === state) return;
  result.dataset.state = state;
  result.ariaBusy = String(isWorking);
  byId("working").hidden = true;
  clearTimeout(progressTimer);
  if (isWorking) {
    // Quick work shows no progress bar, and the page keeps its current content.
    progressTimer = window.setTimeout(() => (byId("working").hidden = false), PROGRESS_AFTER_MS);
  } else {
    showLoading(1);
    result.dataset.showing = state;
  }
}

/** @param {number} share The progress of the download or other work, from 0 to 1. */
export function showLoading(share, what = "Loading Topolens") {
  byId("loading").hidden = share >= 1;
  byId("loading").textContent = `${what}, ${Math.floor(share * 100)}%`;
  const progress = byId("working").querySelector("progress");
  if (share < 1) progress?.setAttribute("value", String(share));
  else progress?.removeAttribute("value");
}
