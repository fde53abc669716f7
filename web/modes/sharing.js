// "Copy link", and opening such a link.
/** @import { Mode, Shell } from "./shell.js" */
import { EngineError } from "../engine/core.js";
import { byId, sentence } from "../ui/dom.js";
import { showFragment } from "../ui/link.js";
import { copy, toast } from "../ui/toast.js";

/** @param {Shell} shell @param {() => Mode} mode The one that is open. */
export function setUpSharing(shell, mode) {
  byId("copy-link").onpointerenter = byId("copy-link").onfocus = () => shell.engine.getReady();
  byId("copy-link").onclick = async () => {
    try {
      const answer = (await shell.catchUp()) && (await mode().share?.());
      if (!answer) return toast("Draw a topology first.");
      showFragment(answer.fragment);
    } catch (error) {
      return toast(sentence(/** @type {Error} */ (error).message));
    }
    const caveat =
      location.protocol === "file:"
        ? "Others need only the part from the #, after the address of their own copy"
        : "It holds the description, so share it as you would that";
    copy(location.href, `a link. ${caveat}`);
  };

  /** One that waits for the core to load. */
  let unopened = "";

  /** @param {string} fragment @returns {Promise<boolean>} False if it is no link. */
  async function openLink(fragment) {
    unopened = "";
    if (!fragment) return false;
    showFragment(fragment);
    try {
      const { link } = await shell.during(shell.engine.run({}, { op: "open-link", fragment }));
      if (!link) return false;
      const { main, old, choice, sight, ...stated } = link;
      shell.replace(old ? { main, old } : { main }, { mode: old ? "compare" : "analyze", stated, choice });
      // Blank lines stand for what the sender had before the description.
      for (const box of [shell.editor, shell.oldEditor]) box.scrollToText();
      if (sight) shell.showSight(sight);
      showFragment(fragment);
    } catch (error) {
      if (error instanceof EngineError) unopened = fragment;
      shell.fail(/** @type {Error} */ (error));
    }
    return true;
  }
  window.addEventListener("hashchange", () => openLink(location.hash.slice(1)));
  return { openLink, retry: () => openLink(unopened) };
}
