// What the map has to tell above its picture: files that were left out, changes that clashed, and new versions.
/** @import { Change, Edited, Refusal } from "../engine/types.js" */
import { byId, fillPaged, h, link, plural, sentence, withNames } from "./dom.js";

const FIRST_PAGE = 5;

/** @param {Refusal[]} refusals */
export function showRefusals(refusals) {
  byId("map-failures").hidden = !refusals.length;
  byId("map-failures-title").textContent = `${plural(refusals.length, "file")} could not be added.`;
  /** @param {Refusal} refusal */
  const row = ({ name, error }) =>
    h("li", {}, h("code", {}, name || "The pasted text"), ": ", ...withNames(sentence(error)));
  fillPaged(byId("map-failures-list"), refusals, row, FIRST_PAGE);
  byId("map-failures-close").onclick = () => showRefusals([]);
}

/** @param {string[]} [clashes] */
export function showClashes(clashes = []) {
  byId("map-clashes").hidden = !clashes.length;
  fillPaged(byId("map-clashes-list"), clashes, (clash) => h("li", {}, ...withNames(clash)), FIRST_PAGE);
  byId("map-clashes-close").onclick = () => showClashes();
}

/**
 * @param {Pick<Edited, "versions" | "changes">} edited
 * @param {{compare?: (change: Change) => void, keepBoth?: () => void}} on
 */
export function showNewVersions({ versions, changes }, on = {}) {
  byId("map-versions").hidden = !versions.length;
  byId("map-versions-title").textContent =
    versions.length === 1 ? "An application has a new version." : `${versions.length} applications have new versions.`;
  /** @param {Edited["versions"][number]} version */
  const row = ({ change, verdict }) =>
    h(
      "li",
      { className: verdict ?? "" },
      h("code", {}, changes[change].after?.id ?? ""),
      verdict ? h("span", { className: "severity" }, verdict) : "",
      link(verdict ? "See what changed" : "Is it safe to deploy?", () => on.compare?.(changes[change])),
      on.keepBoth ? link("It is another application: keep both", on.keepBoth) : "",
    );
  fillPaged(byId("map-versions-list"), versions, row, FIRST_PAGE);
  byId("map-versions-close").onclick = () => showNewVersions({ versions: [], changes: [] });
}
