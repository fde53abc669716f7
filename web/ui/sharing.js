// "Copy link", opening such a link, and the link in the address bar.
import { whole } from "../engine/engine.js";
import { settled } from "../modes/answer.js";
import { apply, enqueue } from "../store/events.js";
import { change, newKey, run, state, watch } from "../store/store.js";
import { byId, sentence } from "./dom.js";
import { sightForLink } from "./look.js";
import { copy, toast } from "./toast.js";

byId("copy-link").onpointerenter = byId("copy-link").onfocus = () => whole.start().catch(() => {});
byId("copy-link").onclick = async () => {
  if (!(await settled())) return toast("Draw a topology first.");
  try {
    change({ link: (await run("share", sightForLink())).fragment });
  } catch (error) {
    return toast(sentence(/** @type {Error} */ (error).message));
  }
  const caveat =
    location.protocol === "file:"
      ? "To open it, others add the part that starts with # to the address of their own Topolens page"
      : "The link contains the description, so share it only with people who may see the description";
  copy(location.href, `a link. ${caveat}`);
};

/** @param {string} fragment */
export function openLink(fragment) {
  if (fragment === state.link) return;
  change({ link: fragment });
  if (!fragment) return;
  enqueue(async () => {
    if (!(await apply("open-link", { fragment, key: newKey() }))?.mode) return;
    const { opened, direction = "", hideStateless, hideLines, collapseMerges, ...sight } = state.sight;
    const options = {
      direction,
      hideStateless: String(hideStateless),
      hideLines: String(hideLines),
      collapseMerges: String(collapseMerges),
    };
    change({
      link: fragment,
      sight: { ...sight, folding: { opened } },
      preferences: { ...state.preferences, ...options },
    });
  }).then(() => state.failed && change({ link: "" }));
}
window.addEventListener("hashchange", () => openLink(location.hash.slice(1)));

watch(
  () => [state.link],
  () => history.replaceState(null, "", location.href.split("#")[0] + (state.link && `#${state.link}`)),
);
