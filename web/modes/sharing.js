// "Copy link", and opening such a link.
/** @import { Mode, Shell } from "./shell.js" */
import { byId, sentence } from "../ui/dom.js";
import { fromFragment, isLink, showFragment, toFragment } from "../ui/link.js";
import { copy, toast } from "../ui/toast.js";

/**
 * @param {Shell} shell
 * @param {() => Mode} mode The one that is open.
 * @param {(mode: string) => void} open
 * @returns {(fragment: string) => Promise<void>} Opens a link.
 */
export function setUpSharing(shell, mode, open) {
  byId("copy-link").onclick = async () => {
    const answer = (await shell.catchUp()) ? await mode().share?.() : null;
    if (!answer || answer.error) return toast(sentence(answer?.error ?? "draw a topology first"));
    showFragment(await toFragment(answer.shared));
    const caveat =
      location.protocol === "file:"
        ? "Others need only the part from the #, after the address of their own copy"
        : "It holds the description, so share it as you would that";
    copy(location.href, `a link. ${caveat}`);
  };

  /** @param {string} fragment */
  async function openLink(fragment) {
    if (!isLink(fragment)) return;
    try {
      const { main, old, applicationId = "", settings } = await fromFragment(fragment);
      open(old ? "compare" : "analyze");
      shell.replace(
        old
          ? [
              [shell.editor, main],
              [shell.oldEditor, old],
            ]
          : [[shell.editor, main]],
        { stated: { applicationId, settings } },
      );
      showFragment(fragment);
    } catch (error) {
      shell.fail(/** @type {Error} */ (error));
    }
  }
  window.addEventListener("hashchange", () => openLink(location.hash.slice(1)));
  return openLink;
}
