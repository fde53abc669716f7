// What the map has to tell above its picture: files that were left out, changes that clashed, and new versions.
/** @import { Change, Edited, NewVersion, Refusal } from "../engine/types.js" */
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

/** @typedef {{version: NewVersion, change: Change, id: string, keepBoth?: () => void}} News */

/** The new versions on show. @type {News[]} */
let news = [];

/**
 * Shows an edit's new versions. If it has none, the earlier ones stay for as long as they hold.
 * @param {Pick<Edited, "versions" | "changes">} edited
 * @param {{compare: (change: Change) => void, keepBoth?: () => void}} on
 */
export function showNewVersions({ versions, changes }, { compare, keepBoth }) {
  const since = new Map(changes.map(({ before, after }) => [before?.uid, after]));
  const fresh = versions.map((version) => {
    const change = changes[version.change];
    return { version, change, id: change.after?.id ?? "", keepBoth };
  });
  /** @param {News} item */
  const ifItHolds = (item) => {
    const { uid, topologies } = item.change.after ?? {};
    if (!since.has(uid)) return item;
    const now = since.get(uid);
    return now && JSON.stringify(now.topologies) === JSON.stringify(topologies) ? { ...item, id: now.id } : [];
  };
  news = fresh.length ? fresh : news.flatMap(ifItHolds);

  byId("map-versions").hidden = !news.length;
  byId("map-versions-title").textContent =
    news.length === 1 ? "An application has a new version." : `${news.length} applications have new versions.`;
  /** @param {News} item */
  const row = ({ version: { verdict, isIncomplete }, change, id, keepBoth }) => {
    const word = isIncomplete ? "incomplete" : verdict;
    const offer = isIncomplete ? "See what is wrong" : verdict ? "See what changed" : "Is it safe to deploy?";
    return h(
      "li",
      { className: isIncomplete ? "caution" : (verdict ?? "") },
      h("code", {}, id),
      word ? h("span", { className: "severity" }, word) : "",
      link(offer, () => compare(change)),
      keepBoth ? link("It is another application: keep both", keepBoth) : "",
    );
  };
  fillPaged(byId("map-versions-list"), news, row, FIRST_PAGE);
  byId("map-versions-close").onclick = () => {
    news = [];
    byId("map-versions").hidden = true;
  };
}
