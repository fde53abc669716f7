/** @import { Application } from "../engine/types.js" */
import { del, get, set } from "idb-keyval";
import { toast, withdraw } from "../ui/toast.js";

const KEY = "topolens-workspace";

/** The applications of the map. Every change is kept in this browser, and reaches its other tabs. */
export class Catalogue {
  /** @type {Application[]} */ applications = [];
  /** As a workspace file. */
  text = "";
  /** The applications of the workspace.json beside the site. @type {Application[] | undefined} */
  published;
  /** Whether the user's own copy stands in place of the published one. */
  isOwn = false;
  // Two sites on one host have a map each.
  #key = `${KEY} ${new URL(".", location.href).pathname}`;
  #tabs = new BroadcastChannel(this.#key);
  #on;
  /** @type {{label: string, run: () => void} | undefined} */ #undo;

  /** @param {{change: () => void, unsaved: () => void}} on */
  constructor(on) {
    this.#on = on;
    this.#hold([]);
    this.#tabs.onmessage = () => this.restore().then(on.change);
  }

  /** @param {Application[]} applications */
  #hold(applications) {
    withdraw(this.#undo);
    this.applications = applications;
    this.text = JSON.stringify({ format: KEY, version: 1, applications });
  }

  /** Does something to the map, and offers to undo it until the next change. @param {() => string} change Returns what it did. */
  undoably(change) {
    const before = this.applications;
    const message = change();
    this.#undo = before === this.applications ? undefined : { label: "Undo", run: () => this.replace(before) };
    if (message) toast(message, this.#undo);
  }

  async restore() {
    const saved = await get(this.#key).catch(() => undefined);
    this.isOwn = saved !== undefined;
    this.#hold(saved ? JSON.parse(saved).applications : (this.published ?? []));
  }

  /** @param {Application[]} applications The published ones give up the user's own copy. */
  replace(applications) {
    this.#hold(applications);
    this.isOwn = applications !== this.published;
    (this.isOwn ? set(this.#key, this.text) : del(this.#key)).then(() => this.#tabs.postMessage(""), this.#on.unsaved);
    this.#on.change();
  }

  /**
   * One that is there already, with the same id, site and topics, takes on the fields that the new one brings.
   * @param {Application[]} applications
   */
  add(applications) {
    /** @param {Application} app */
    const identity = (app) => JSON.stringify([app.id, app.site, app.topologies, app.reads, app.writes]);
    const next = [...this.applications];
    const places = new Map(next.map((app, at) => [identity(app), at]));
    let [added, updated] = [0, 0];
    for (const app of applications) {
      const at = places.get(identity(app));
      if (at === undefined) {
        // The logs of two instances are one application. Two files of one name may be two.
        if (!app.idIsLabel) places.set(identity(app), next.length);
        next.push(app);
        added++;
        continue;
      }
      // A file's name does not undo an id that is known, and a stated id ends a label.
      const merged = { ...next[at], ...app, idIsLabel: next[at].idIsLabel && app.idIsLabel };
      if (Object.keys(changes(next[at], merged)).length) {
        next[at] = merged;
        updated++;
      }
    }
    if (added + updated) this.replace(next);
    return { added, updated };
  }

  /** Applies only what differs, as the application may have changed elsewhere meanwhile. @param {Application | undefined} old @param {Application} updated */
  put(old, updated) {
    const current = this.find(old);
    if (!old || !current) return this.replace([...this.applications, updated]);
    this.replace(this.applications.map((app) => (app === current ? { ...app, ...changes(old, updated) } : app)));
  }

  /** The application as it now stands. @param {Application | undefined} app */
  find(app) {
    const namesakes = this.applications.filter(({ id }) => id === app?.id);
    const onSite = namesakes.filter(({ site }) => site === app?.site);
    return (
      onSite.find((other) => other === app) ??
      onSite.find((other) => app && !("topologies" in changes(other, app))) ??
      onSite[0] ??
      (namesakes.length === 1 ? namesakes[0] : undefined)
    );
  }
}

/** @param {Application} old @param {Application} updated */
function changes(old, updated) {
  const before = new Map(Object.entries(old));
  return Object.fromEntries(
    Object.entries(updated).filter(([field, value]) => JSON.stringify(value) !== JSON.stringify(before.get(field))),
  );
}

/** The text of the workspace.json beside the site, or "" if there is none. */
export async function fetchPublished() {
  if (location.protocol === "file:") return "";
  const response = await fetch("workspace.json", { cache: "no-cache" }).catch(() => undefined);
  const text = response?.ok ? await response.text() : "";
  // Some hosts answer every unknown address with a page.
  return text.trimStart().startsWith("<") ? "" : text;
}
