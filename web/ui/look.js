/** @import { Details, Folding, Request, Sight } from "../engine/types.js" */
import { focusPicture } from "./details-focus.js";
import { byId, link, plural } from "./dom.js";

/** How the user wants the picture drawn, and what they have folded or left out. */
export class Look {
  #form = byId("look", HTMLFormElement);
  /** @type {string[]} */ #folded = [];
  /** @type {{side: "upstream" | "downstream", key: string, name?: string} | undefined} */ #only;
  /** Of the flow view. @type {Folding} */ #folding = {};
  /** A fold for the next picture to open. */
  #unfold = "";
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
    byId("opened-clear").onclick = () => {
      this.#folding = {};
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

  /** Takes note of the picture that has been drawn. @param {{view: string, folding: Folding}} picture */
  settle({ view, folding }) {
    const only = this.#only;
    if (view === "flow") this.#folding = folding;
    this.#unfold = "";
    byId("opened").hidden = view !== "flow" || !folding.opened;
    byId("opened-note").textContent = `${plural(this.opened.length, "part")} unfolded`;
    const notes = [
      only && `Only ${only.side}${only.name ? ` of ${only.name}` : ""}`,
      this.#folded.length && `${plural(this.#folded.length, "sub-topology").replace("ys", "ies")} folded`,
    ];
    byId("narrowed").hidden = !notes.some(Boolean);
    byId("narrowed-note").textContent = notes.filter(Boolean).join("; ");
  }

  get opened() {
    return this.#folding.opened ?? [];
  }

  /** @returns {Partial<Request>} */
  get request() {
    // While nothing is open, the window decides how far to fold.
    const { opened, ...look } = this.sight;
    return { ...look, folding: opened.length || this.#unfold ? this.#folding : {}, unfold: this.#unfold };
  }

  /** What a link keeps. */
  get sight() {
    const [data, only] = [new FormData(this.#form), this.#only];
    return {
      opened: this.opened,
      collapseMerges: data.has("collapseMerges"),
      hideStateless: data.has("hideStateless"),
      direction: String(data.get("direction")),
      folded: this.#folded,
      upstreamOf: only?.side === "upstream" ? only.key : "",
      downstreamOf: only?.side === "downstream" ? only.key : "",
    };
  }

  /** @param {Sight} sight */
  restore({ opened, folded = [], upstreamOf, downstreamOf, direction = "", ...boxes }) {
    const key = upstreamOf || downstreamOf;
    [this.#folded, this.#folding] = [folded, { opened }];
    this.#only = key ? { side: upstreamOf ? "upstream" : "downstream", key } : undefined;
    for (const box of this.#form.querySelectorAll("input"))
      box.checked = box.type === "radio" ? box.value === direction : box.name in boxes;
  }

  /** Keeps parts out of the flow view's folds. @param {string[]} keys */
  open(keys) {
    this.#folding = { ...this.#folding, opened: [...this.opened, ...keys] };
  }

  /** @param {string} key A fold of the flow view, or a part with folded steps around it. */
  openFold(key) {
    this.#unfold = key;
  }

  /** Brings back what was folded or left out. */
  widen() {
    [this.#folded, this.#only, this.#folding] = [[], undefined, {}];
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
        [this.#only, this.#folding] = [{ side, key, name }, { opened: this.#folding.opened }];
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
