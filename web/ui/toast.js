import { byId, link } from "./dom.js";

/** @typedef {{label: string, run: () => unknown}} Action */

/** A message with more characters than this stays on screen longer. */
const LONG = 60;
const element = byId("toast");
let timer = 0;
/** @type {object | undefined} */
let offered;

/**
 * Shows a short message, with a button for each action.
 * @param {string} message
 * @param {...(Action | undefined)} actions
 */
export function toast(message, ...actions) {
  const hide = () => element.replaceChildren();
  [offered] = actions;
  /** @param {Action} action */
  function button({ label, run }) {
    const onclick = () => {
      hide();
      run();
    };
    return link(label, onclick, label === "Undo" ? "undo" : "");
  }
  element.replaceChildren(message, ...actions.flatMap((action) => (action ? button(action) : [])));
  clearTimeout(timer);
  timer = window.setTimeout(hide, offered || message.length > LONG ? 10_000 : 3000);
}

/**
 * Closes the toast if its first action is this action. With no argument, it closes a toast that has no action.
 * @param {object} [action]
 */
export function withdraw(action) {
  if (action === offered) element.replaceChildren();
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    // Plain http, other than localhost, has no clipboard.
    toast("The browser did not allow copying.", {
      label: "Download instead",
      run: () => download(new Blob([text], { type: "text/plain" }), "topolens.txt"),
    });
  }
}

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
