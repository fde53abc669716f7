// Restores the keyboard focus when the details panel is refilled or closed, which removes the focused link.
import { byId } from "./dom.js";

const panel = byId("details");
/** Whether the user's last action was in the panel, and whether that action followed a link to another part. */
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

/** Makes the next details take the focus, even if the panel first closes for a new picture. */
export function follow() {
  isFollowing = true;
}

/** Focuses the picture if a new answer has removed the button that the user pressed. */
export function keepFocus() {
  if (pressed?.matches("button") && document.activeElement === document.body) focusPicture();
}

/** Focuses the picture, or the Table button while the table replaces the picture. */
export function focusPicture() {
  byId(byId("canvas").inert ? "as-table" : "canvas").focus({ preventScroll: true });
}
