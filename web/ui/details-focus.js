// Keeps the keyboard's place when the details are filled again or closed, which takes the focused link away.
import { byId } from "./dom.js";

const panel = byId("details");
/** Whether the user last acted in the panel, and whether that was to go to another part. */
let [isInside, isFollowing] = [false, false];
/** @type {Element | undefined} */
let pressed;

/** @param {Event} event */
function note({ target }) {
  pressed = /** @type {Element} */ (target);
  isInside = panel.contains(pressed);
  isFollowing = false;
}
for (const type of ["keydown", "pointerdown", "click"]) document.addEventListener(type, note, true);

new MutationObserver(() => {
  const active = document.activeElement;
  const isLost = active === document.body || (panel.hidden && panel.contains(active));
  if (panel.hidden) {
    if (isInside && isLost) focusPicture();
  } else if (isFollowing || (isInside && isLost)) {
    isFollowing = false;
    byId("details-name").focus({ preventScroll: true });
  }
}).observe(panel, { attributeFilter: ["hidden"], childList: true, subtree: true });

/** The next details take the focus, even if the panel closes first for a new picture. */
export function follow() {
  isFollowing = true;
}

/** For a new answer, which may have taken away the button that led to it. */
export function keepFocus() {
  if (pressed?.matches("button") && document.activeElement === document.body) focusPicture();
}

/** Or the button of the table, while that stands in for it. */
export function focusPicture() {
  byId(byId("canvas").inert ? "as-table" : "canvas").focus({ preventScroll: true });
}
