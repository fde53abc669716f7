/** @import { Size } from "../engine/types.js" */
import { afterPaint, byId } from "./dom.js";

/** @typedef {Size & {window: Size}} Room The flow view has a larger one. */

/** Measuring takes a layout of its own, so it is kept until the page changes size. @type {Room | undefined} */
let room;
const [result, figure] = [byId("result"), byId("figure")];

const forget = () => (room = undefined);
new ResizeObserver(forget).observe(result, { box: "border-box" });
new MutationObserver(forget).observe(figure, { attributeFilter: ["class"] });

/** The room that a new picture will have. While the figure is hidden, an empty one is measured. */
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

/** Narrows the input and the figures, or gives them their room back. @param {boolean} isRoomy */
export function makeRoom(isRoomy) {
  if (isRoomy && !document.body.classList.contains("roomy")) {
    // A new width has a long text laid out again, which can wait for the picture.
    for (const box of byId("input").querySelectorAll("textarea")) {
      box.style.width = getComputedStyle(box).width;
      afterPaint(() => box.style.removeProperty("width"));
    }
  }
  document.body.classList.toggle("roomy", isRoomy);
}
