/** @import { Picture as Placed } from "../engine/types.js" */
import { Camera, LARGEST_FIT } from "./camera.js";
import { byId, h } from "./dom.js";
import { Minimap } from "./minimap.js";

/** @typedef {{body: string, picture: Placed}} Answer */

/** A picture of up to this many parts opens whole, however small the window. */
const SMALL_PARTS = 60;
/** A larger one opens whole if it fits at this scale. */
const READABLE_WHOLE = 0.45;
const READABLE_SMALL = 0.72;
const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
const BOX_ROOM = 60;
/** Pixels across a printed page. */
const PAPER = 680;

/** A box with room for its inputs and outputs, or a part as it is. @param {SVGGElement} element */
function surroundings(element) {
  const { x, y, width, height } = element.getBBox();
  const room = element.closest(".boxes") ? BOX_ROOM : 0;
  return { x, y: y - room, width, height: height + 2 * room };
}

/** Makes the elements of a picture, apart from the page. @param {Answer} answer */
export function sheetOf({ body, picture: { width, height } }) {
  // The core escapes every name, and the page's policy would refuse a script anyway.
  const sheet = h("div", { id: "sheet", ariaHidden: "true", innerHTML: body });
  Object.assign(sheet.style, { width: `${width}px`, height: `${height}px` });
  sheet.style.setProperty("--print-scale", String(Math.min(1, PAPER / width, PAPER / height)));
  for (const tile of /** @type {Iterable<SVGSVGElement>} */ (sheet.children)) {
    const [left, top] = String(tile.getAttribute("viewBox")).split(" ");
    Object.assign(tile.style, { left: `${left}px`, top: `${top}px` });
  }
  return sheet;
}

/** The picture, its controls and its legend. The core draws it; this shows it and lights parts of it. */
export class Picture {
  #figure = byId("figure");
  #canvas = byId("canvas");
  #markup = "";
  /** @type {Placed["insides"]} */ #insides = {};
  /** Measuring takes a layout of its own, so it is kept until the page changes size. @type {{width: number, height: number} | undefined} */
  #room;
  #window = { width: 0, height: 0 };
  /** Whether the picture opened with all of it in view, and large enough to read. */
  isWhole = true;
  #minimap = new Minimap((x, y) => this.#camera.centreOn(x, y));
  /** @type {Camera} */
  #camera = new Camera(this.#canvas, (view) => this.#minimap.follow(view));
  /** @type {Map<string, SVGGElement> | undefined} */ #byKey;

  /** @param {(key: string | undefined) => void} onPick Undefined for a click on the background. */
  constructor(onPick) {
    const camera = this.#camera;
    const forget = () => {
      this.#room = undefined;
    };
    new ResizeObserver(forget).observe(byId("result"), { box: "border-box" });
    new MutationObserver(forget).observe(this.#figure, { attributeFilter: ["class"] });
    this.#canvas.addEventListener("click", ({ target }) => {
      onPick(/** @type {Element} */ (target).closest("[data-key]")?.getAttribute("data-key") ?? undefined);
    });
    /** @type {Record<string, () => void>} */
    const keys = {
      "+": () => camera.zoomBy(ZOOM_STEP),
      "=": () => camera.zoomBy(ZOOM_STEP),
      "-": () => camera.zoomBy(1 / ZOOM_STEP),
      0: () => camera.fit(),
      ArrowLeft: () => camera.panBy(PAN_STEP, 0),
      ArrowRight: () => camera.panBy(-PAN_STEP, 0),
      ArrowUp: () => camera.panBy(0, PAN_STEP),
      ArrowDown: () => camera.panBy(0, -PAN_STEP),
    };
    this.#canvas.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    byId("zoom-in").onclick = keys["+"];
    byId("zoom-out").onclick = keys["-"];
    byId("fit").onclick = keys[0];
    // The class fills the window by itself where there is no Fullscreen API, as on an iPhone.
    byId("full-screen").onclick = () => {
      if (this.#figure.classList.contains("full")) this.leaveFullScreen();
      else {
        this.#figure.classList.add("full");
        document.documentElement.requestFullscreen?.().catch(() => {});
      }
    };
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.leaveFullScreen());
  }

  leaveFullScreen() {
    this.#figure.classList.toggle("full", false); // unlike remove(), no mutation if it is not there
    if (document.fullscreenElement) document.exitFullscreen();
  }

  /** The room that a new picture will have. While the figure is hidden, an empty one is measured. */
  get window() {
    this.#room ??= this.#measure();
    return this.#room;
  }

  #measure() {
    const result = byId("result");
    result.classList.add("measuring");
    const size = { width: this.#figure.clientWidth, height: this.#canvas.clientHeight };
    result.classList.remove("measuring");
    return size;
  }

  /** @param {Answer} answer @param {{width: number, height: number}} window @param {HTMLElement} sheet */
  show({ body, picture }, window, sheet) {
    const { width, height } = picture;
    const scale = Math.min(LARGEST_FIT, window.width / width, window.height / height);
    const whole = scale >= READABLE_WHOLE || picture.parts <= SMALL_PARTS;
    this.#canvas.replaceChildren();
    this.#minimap.show({ width, height }, picture.outline);
    this.#window = window;
    this.isWhole = scale >= READABLE_WHOLE;
    // A low picture leaves the rest of the window to the findings.
    this.#figure.style.setProperty("--picture-height", whole ? `${Math.ceil(height * scale)}px` : null);
    // A small one may run below the fold, to be readable.
    const readable = whole ? height * Math.min(READABLE_SMALL, window.width / width) : 0;
    this.#figure.style.setProperty("--readable-height", `${Math.ceil(readable)}px`);
    byId("picture-note").textContent = picture.note;
    byId("legend").replaceChildren(
      ...picture.legend.map(({ label, svg }) => h("li", {}, h("span", { innerHTML: svg, ariaHidden: "true" }), label)),
    );
    // The camera goes first: a change of scale would have all text laid out again.
    const [x, y, w, tall] = picture.start;
    this.#camera.open(
      sheet,
      { width, height },
      whole ? undefined : { x, y: y - BOX_ROOM, width: w, height: tall + 2 * BOX_ROOM },
    );
    [this.#markup, this.#insides] = [body, picture.insides];
    this.#byKey = undefined;
    this.#canvas.append(sheet);
  }

  /** Leaves the view as it is unless a correction has changed the picture. @param {Answer} answer */
  update(answer) {
    if (answer.body !== this.#markup) this.show(answer, this.#window, sheetOf(answer));
  }

  clear() {
    this.#canvas.replaceChildren();
    this.#byKey = undefined;
    this.leaveFullScreen();
  }

  /** @param {string} key */
  #find(key) {
    this.#byKey ??= new Map(
      Array.from(this.#canvas.querySelectorAll("g"), (element) => [element.dataset.key ?? "", element]),
    );
    return this.#byKey.get(key);
  }

  /** @param {string} key */
  has(key) {
    return this.#find(key) !== undefined;
  }

  /** @param {string} key */
  isBox(key) {
    return Boolean(this.#find(key)?.closest(".boxes"));
  }

  /** What a click on a card opens. @param {string} key @returns {Placed["insides"][string] | undefined} */
  inside(key) {
    return this.#insides[key];
  }

  /**
   * Marks some parts, and dims all that is in none of the groups.
   * @param {string[]} marked None to take the light away.
   * @param {string[][]} groups A line is lit if both its ends are in one group.
   */
  light(marked, groups = [marked]) {
    for (const element of this.#canvas.querySelectorAll(".lit, .picked")) element.classList.remove("lit", "picked");
    this.#canvas.classList.toggle("focused", marked.length > 0);
    if (!marked.length) return;
    for (const key of marked) this.#find(key)?.classList.add("picked");
    const sides = groups.map((keys) => new Set(keys.map((key) => this.#find(key)?.getAttribute("data-part"))));
    for (const key of groups.flat()) this.#find(key)?.classList.add("lit");
    for (const line of this.#canvas.querySelectorAll("[data-from]")) {
      const [from, to] = [line.getAttribute("data-from"), line.getAttribute("data-to")];
      if (sides.some((side) => side.has(from) && side.has(to))) line.classList.add("lit");
    }
  }

  /** @param {string} key @param {boolean} move */
  reveal(key, move) {
    const element = this.#find(key);
    if (!element) return;
    const middle = this.#camera.reveal(surroundings(element), move);
    // The panel lies over the picture, on the side that the part is not.
    byId("stage").classList.toggle("details-left", middle > 0.6);
  }

  scrollIntoView() {
    this.#figure.scrollIntoView({ block: "nearest" });
  }
}
