// Brings the user's work through a reload, and any other load of the page. Session storage stays with the tab, and ends with it.
/** @import { Change } from "../engine/types.js" */
/** @import { History } from "../ui/history.js" */
/** @import { Owned } from "./ownership.js" */
/** @import { Shell } from "./shell.js" */
/** @import { Work } from "./work.js" */
import { byId } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

const [WORK, UNDO] = ["topolens work", "topolens undo"];
/** The work of the address that the tab was at before, for Back. */
const LEFT = "topolens left";
/** Where earlier releases kept the work. */
const EARLIER = "topolens";
/** Browsers keep about five million characters. Texts well below that are not tried beforehand. */
const [SURE_TO_FIT, NEVER_FITS] = [1e6, 6e6];

/** @typedef {Work & {address?: string, fragment?: string, note?: string}} Saved */

/** @param {string} key @param {unknown} value */
function store(key, value) {
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
const read = (key) => JSON.parse(String(sessionStorage.getItem(key)));

/** @returns {Saved | null} */
function takeEarlier() {
  const earlier = read(EARLIER);
  if (!earlier) return null;
  sessionStorage.removeItem(EARLIER);
  const { mode, main, old, applicationId, settings, provision, cluster: listing } = earlier;
  return {
    mode,
    main,
    old,
    held: { stated: { applicationId, settings, provision, listing }, owners: [], texts: {}, aside: [] },
  };
}

/** Owners are kept as choices alone, as the texts are there already. @param {Work} work @returns {Work} */
function lean({ held, ...work }) {
  const aside = held.aside.flatMap(({ stated, owners: [owner] }) =>
    owner?.text === work.main ? { stated, owners: [{ text: "", choice: owner.choice }] } : [],
  );
  return { ...work, held: { stated: held.stated, owners: [], texts: {}, aside } };
}

/** @param {Work} work @returns {Work} */
function withOwners({ held, ...work }) {
  const texts = work.mode === "compare" ? [work.main, work.old] : [work.main || work.old];
  const owners = texts.filter(Boolean).map((text) => ({ text, choice: work.choice }));
  /** @type {Owned[]} */
  const aside = held.aside.map(({ stated, owners: [{ choice }] }) => ({
    stated,
    owners: [{ text: work.main, choice }],
  }));
  // Settings whose text was not kept have no application to belong to.
  return {
    ...work,
    held: { stated: owners.length ? held.stated : { recorded: held.stated.recorded }, owners, texts: {}, aside },
  };
}

/** @param {Shell} shell @param {History<Change[]>} mapHistory */
export function setUpResume(shell, mapHistory) {
  const { engine, editor, oldEditor } = shell;
  /** Texts with no description, which may be anything, such as a configuration with passwords. @type {string[]} */
  let unkept = [];
  /** What stands in for texts that do not fit. @type {{of: string[], work: Partial<Work>} | undefined} */
  let short;

  const address = location.pathname + location.search;

  /** The work at hand comes first, if there is no room for both. @param {Saved} work */
  const storeWork = (work) => store(WORK, work) || (store(LEFT, null) && store(WORK, work));

  /** @returns {"whole" | "short" | "none"} */
  function save() {
    const work = { ...lean(shell.snapshot()), address };
    const isShortened = short?.of[0] === work.main && short.of[1] === work.old;
    [work.main, work.old] = [work.main, work.old].map((text) => (unkept.includes(text) ? "" : text));
    if (work.main.length + work.old.length < NEVER_FITS && storeWork({ ...work, fragment: location.hash }))
      return "whole";
    const note = "The text was too large to outlast the reload";
    const held = { ...work.held, stated: { ...work.held.stated, recorded: "" }, aside: [] };
    const lost = "The files of the running application were too large to outlast the reload. Add them again.";
    if (work.held.stated.recorded && storeWork({ ...work, held, note: lost })) return "whole";
    if (
      isShortened &&
      storeWork({
        ...work,
        ...short?.work,
        held,
        note: `${note} whole. This is its description, with the settings.`,
      })
    )
      return "short";
    storeWork({ ...work, main: "", old: "", held, note: `${note}. Open its file again.` });
    return "none";
  }

  /** Finds out beforehand what can be kept, as there is no time to ask the core when the page goes. */
  async function prepare() {
    const { main, old, choice, held } = shell.snapshot();
    if (byId("result").dataset.showing !== "drawn" && (main || old)) {
      const { hasTopology } = await engine.run({ main, old }, { op: "kind" });
      unkept = [main, old].filter((_, i) => !hasTopology[i]);
    }
    if (main.length + old.length < SURE_TO_FIT || save() === "whole") return;
    const { applicationId } = held.stated;
    const [ofMain, ofOld] = await Promise.all(
      Object.entries({ main, old }).map(([slot, text]) =>
        engine
          .run({ [slot]: text }, { op: "condense", slot, applicationId, choice: slot === "main" ? choice : undefined })
          .catch(() => ({ body: "", choice: 0 })),
      ),
    );
    short = { of: [main, old], work: { main: ofMain.body, old: ofOld.body, choice: ofMain.choice } };
    editor.note = oldEditor.note =
      save() === "short" ? "A reload will keep only the description and its settings." : "A reload will not keep it.";
  }

  window.addEventListener("pagehide", () => {
    store(UNDO, []);
    save();
    store(UNDO, mapHistory.steps) || store(UNDO, mapHistory.steps.slice(-1));
  });

  /** A new address starts afresh, and the tab's work is an Undo or a Back away. @param {Saved} saved */
  function leave(saved) {
    if (!(saved.main + saved.old).trim()) return;
    sessionStorage.removeItem(WORK);
    store(LEFT, saved);
    shell.record("The text that this tab held was set aside.", withOwners(saved));
  }

  /** The work that belongs to this address. @param {Saved} saved */
  function workHere(saved) {
    /** @type {Saved | null} */
    const left = read(LEFT);
    if (saved.address === address || left?.address !== address) return saved;
    sessionStorage.removeItem(WORK);
    store(LEFT, saved);
    return left;
  }

  let timer = 0;
  return {
    prepare() {
      clearTimeout(timer);
      timer = window.setTimeout(() => prepare().catch(() => {}), 100); // a core that fails says so elsewhere
    },
    /** @returns {Saved | undefined} What was there, if this is a reload, Back or Forward. */
    resume() {
      const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
      try {
        /** @type {Saved | null} */
        const last = takeEarlier() ?? read(WORK);
        if (!last) return undefined;
        if (navigation.type === "navigate") return void leave(last);
        const saved = workHere(last);
        shell.restore(withOwners(saved));
        mapHistory.steps = read(UNDO) ?? [];
        if (saved.note) toast(saved.note);
        return saved;
      } catch {
        return undefined; // storage is switched off
      }
    },
  };
}
