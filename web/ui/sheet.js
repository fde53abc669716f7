/** @import { Picture } from "../engine/types.js" */
/** @import { Bounds } from "./camera.js" */
import { h } from "./dom.js";

/** @typedef {{body: string, picture: Picture}} Answer */
/** @typedef {Bounds & {markup: string, svg?: SVGSVGElement}} Tile */

/** Below this scale, labels cannot be read. The sketch, if there is one, then replaces the tiles. */
const UNREADABLE = 0.25;
/** Pixels across a printed page. */
const PAPER = 680;

/** @param {string} markup @returns {Tile} */
function tileOf(markup) {
  const [x, y, width, height] = String(/viewBox="(.*?)"/.exec(markup)?.[1])
    .split(" ")
    .map(Number);
  return { x, y, width, height, markup };
}

/** @param {Tile} tile */
function svgOf(tile) {
  if (!tile.svg) {
    // The core escapes every name, and the page's policy would refuse a script anyway.
    tile.svg = /** @type {SVGSVGElement} */ (h("div", { innerHTML: tile.markup }).firstElementChild);
    Object.assign(tile.svg.style, { left: `${tile.x}px`, top: `${tile.y}px` });
    tile.svg.remove();
  }
  return tile.svg;
}

/** The elements of one picture. For a large picture, only the tiles in view are in the DOM. */
export class Sheet {
  element = h("div", { id: "sheet", ariaHidden: "true" });
  /** @type {Tile} */ #ground;
  /** @type {Tile | undefined} */ #sketch;
  /** @type {Tile[]} */ #tiles = [];
  /** @type {Map<string, SVGGraphicsElement> | undefined} */ #byKey;

  /** @param {Answer} answer */
  constructor({ body, picture: { width, height } }) {
    this.#ground = tileOf(body.slice(0, body.indexOf("</svg>")));
    this.fill(body);
    Object.assign(this.element.style, { width: `${width}px`, height: `${height}px` });
    this.element.style.setProperty("--print-scale", String(Math.min(1, PAPER / width, PAPER / height)));
    this.element.append(svgOf(this.#ground));
  }

  /** Reads the tiles from the body, and reuses the elements of unchanged tiles. @param {string} body */
  fill(body) {
    const made = new Map(this.#tiles.map((tile) => [tile.markup, tile]));
    const all = body.split("</svg>").slice(1, -1);
    this.#tiles = all.map((markup) => made.get(markup) ?? tileOf(markup));
    if (all[0]?.includes('<g class="sketch">')) this.#sketch = this.#tiles.shift();
    this.#byKey = undefined;
  }

  /** @param {Bounds} view @param {number} scale @param {boolean} isLit The sketch cannot show a highlight. */
  follow(view, scale, isLit) {
    const isFar = scale < UNREADABLE && this.#tiles.length > 0;
    const isSketched = isFar && !isLit && Boolean(this.#sketch);
    this.element.classList.toggle("far", isFar);
    if (this.#sketch) this.#keep(this.#sketch, isSketched);
    for (const tile of this.#tiles) {
      const isAcross = tile.x < view.x + view.width && view.x < tile.x + tile.width;
      this.#keep(tile, !isSketched && isAcross && tile.y < view.y + view.height && view.y < tile.y + tile.height);
    }
  }

  /** @param {Tile} tile @param {boolean} isWanted */
  #keep(tile, isWanted) {
    if (!isWanted) tile.svg?.remove();
    else if (!tile.svg?.parentNode) this.element.append(svgOf(tile));
  }

  /** Finds elements in all tiles, including tiles that are not in the DOM. @param {string} selector @returns {SVGGraphicsElement[]} */
  all(selector) {
    return [this.#ground, ...this.#tiles].flatMap((tile) => [
      .../** @type {NodeListOf<SVGGraphicsElement>} */ (svgOf(tile).querySelectorAll(selector)),
    ]);
  }

  /** Finds a box, a part, a name in a list, or an arrow that unfolds. @param {string} key */
  find(key) {
    this.#byKey ??= new Map(this.all("[data-key]").map((element) => [String(element.dataset.key), element]));
    return this.#byKey.get(key);
  }

  /** @param {SVGGraphicsElement} element @returns {Bounds} */
  boundsOf(element) {
    // Only an element in the DOM has a size. The next move removes the tile again if it is out of view.
    if (!element.isConnected) this.element.append(element.ownerSVGElement ?? "");
    return element.getBBox();
  }
}
