/** @import { Size } from "../engine/types.js" */
import { afterPaint, byId } from "./dom.js";

/** @typedef {Size & {window: Size}} Room `window` is the larger size that the flow view gets. */

/** Cached until the page changes size, because measuring forces a layout. @type {Room | undefined} */
let room;
const [result, figure] = [byId("result"), byId("figure")];

const forget = () => (room = undefined);
new ResizeObserver(forget).observe(result, { box: "border-box" });
new MutationObserver(forget).observe(figure, { attributeFilter: ["class"] });

/** Returns the space that a new picture will have. If the figure is hidden, it measures an empty figure. */
export function roomForPicture() {
  if (room) return room;
  const probe = byId("flow-room");
  result.classList.add("measuring");
  const size = { width: figure.clientWidth, height: byId("canvas").clientHeight };
  const roomy = { width: probe.clientWidth - result.offsetWidth + result.clientWidth, height: probe.clientHeight };
  result.classList.remove("measuring");
  room = { ...size, window: figure.matches(".roomy #figure, .full") ? size : roomy };
  return room;
}

/** Shrinks the input and the figures to make room for the picture, or restores their size. @param {boolean} isRoomy */
export function makeRoom(isRoomy) {
  if (isRoomy && !document.body.classList.contains("roomy")) {
    // A new width lays out a long text again, so delay it until the picture is painted.
    for (const box of byId("input").querySelectorAll("textarea")) {
      box.style.width = getComputedStyle(box).width;
      afterPaint(() => box.style.removeProperty("width"));
    }
  }
  document.body.classList.toggle("roomy", isRoomy);
}
