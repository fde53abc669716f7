/** @import { Details, Request } from "../engine/types.js" */
import { focusPicture } from "./details-focus.js";
import { byId, link, plural } from "./dom.js";

/** How the user wants the picture drawn, and what they have folded or left out. */
export class Look {
  #form = byId("look", HTMLFormElement);
  /** @type {string[]} */ #folded = [];
  /** @type {{side: "upstream" | "downstream", key: string, name: string} | undefined} */ #only;
  #redraw;

  /** @param {(reveal?: string) => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
    this.#form.onchange = () => redraw();
    byId("narrowed-clear").onclick = () => {
      this.widen();
      focusPicture();
      redraw();
    };
    const menu = byId("options", HTMLDetailsElement);
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => {
        menu.open &&= menu.contains(/** @type {Node} */ (target));
      });
    }
    menu.onkeydown = ({ key }) => {
      if (key !== "Escape") return;
      menu.open = false;
      menu.querySelector("summary")?.focus();
    };
  }

  /** @returns {Partial<Request>} */
  get request() {
    const data = new FormData(this.#form);
    const only = this.#only;
    const notes = [
      only && `Only ${only.side} of ${only.name}`,
      this.#folded.length && `${plural(this.#folded.length, "sub-topology").replace("ys", "ies")} folded`,
    ];
    byId("narrowed").hidden = !notes.some(Boolean);
    byId("narrowed-note").textContent = notes.filter(Boolean).join("; ");
    return {
      collapseMerges: data.has("collapseMerges"),
      hideStateless: data.has("hideStateless"),
      direction: String(data.get("direction")),
      folded: this.#folded,
      upstreamOf: only?.side === "upstream" ? only.key : "",
      downstreamOf: only?.side === "downstream" ? only.key : "",
    };
  }

  /** Brings back what was folded or left out. */
  widen() {
    [this.#folded, this.#only] = [[], undefined];
  }

  /** Takes away every option that could hide a part. */
  showAll() {
    this.widen();
    for (const box of this.#form.querySelectorAll("input")) box.checked &&= box.type !== "checkbox";
  }

  /** @param {string} key @returns {boolean} Whether it was folded. */
  unfold(key) {
    if (!this.#folded.includes(key)) return false;
    this.#folded = this.#folded.filter((other) => other !== key);
    this.#redraw(key);
    return true;
  }

  /** The buttons for a part's panel. @param {Details} details @param {boolean} isBox */
  actions({ key, name }, isBox) {
    const sides = /** @type {const} */ (["upstream", "downstream"]).map((side) =>
      link(`Only ${side}`, () => {
        this.#only = { side, key, name };
        this.#redraw(key);
      }),
    );
    const fold = () => {
      this.#folded = [...this.#folded, key];
      this.#redraw(key);
    };
    return [
      ...sides,
      isBox && link("Fold", fold),
      this.#folded.includes(key) && link("Unfold", () => this.unfold(key)),
    ];
  }
}
