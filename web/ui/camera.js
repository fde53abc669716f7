import { select } from "d3-selection";
import "d3-transition";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { SheetTransform } from "./transform.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Bounds */

/** @typedef {{at: [number, number], scale: number}} Place */

const EDGE = 20;
/** A small picture is not enlarged beyond this scale. */
export const LARGEST_FIT = 1.15;
/** Labels can be read at this scale. */
export const READABLE = 0.8;
/** Labels can barely be read at this scale. */
const LEGIBLE = 0.6;
/** Labels are 11 px high at this scale. */
const CLEAR = 0.93;

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Pans and zooms a picture within its canvas. */
export class Camera {
  #canvas;
  #zoom;
  /** @type {SheetTransform | undefined} */ #transform;
  #onPaint;
  #size = { width: 1, height: 1 };
  #room = { width: 1, height: 1 };
  /** Whether to keep the whole picture in view when the canvas changes size. */
  #fitted = true;

  /**
   * @param {HTMLElement} canvas
   * @param {(view: Bounds) => void} onMove Receives the area in view.
   * @param {() => void} onPaint Called just before the area near the view is painted.
   */
  constructor(canvas, onMove, onPaint) {
    this.#onPaint = onPaint;
    this.#canvas = canvas;
    let scrolledAt = Number.NEGATIVE_INFINITY;
    document.addEventListener(
      "scroll",
      ({ target, timeStamp }) => {
        if (target instanceof Node && target.contains(canvas)) scrolledAt = timeStamp;
      },
      true,
    );
    this.#zoom = /** @type {import("d3-zoom").ZoomBehavior<HTMLElement, unknown>} */ (zoom())
      // While the page scrolls, the wheel does not zoom a picture that passes under the pointer.
      .filter((event) => !event.button && !(event.type === "wheel" && event.timeStamp - scrolledAt < 400))
      .clickDistance(4)
      .on("zoom", ({ transform, sourceEvent }) => {
        if (sourceEvent) this.#fitted = false;
        this.#transform?.move(transform, this.#room);
        onMove(this.view);
      })
      .on("end", ({ transform }) => this.#transform?.sharpen(transform));
    select(canvas).call(this.#zoom).on("dblclick.zoom", null);
    new ResizeObserver(() => {
      this.#limit();
      if (this.#fitted) this.fit(false);
      this.repaint();
      onMove(this.view);
    }).observe(canvas);
  }

  /**
   * @param {HTMLElement} sheet
   * @param {{width: number, height: number}} size
   * @param {Bounds} [start] The area to show first, at a readable scale. By default, the whole picture.
   * @param {boolean} [isClear] Use the larger scale, for reading labels.
   */
  open(sheet, size, start, isClear) {
    this.#size = size;
    this.#transform = new SheetTransform(sheet, this.#onPaint);
    this.#limit();
    if (start) this.#frame(start, isClear ? CLEAR : READABLE, false);
    else this.fit(false);
    // Append last, because a change of scale would lay out all text again.
    this.#canvas.append(this.#transform.element);
  }

  repaint() {
    this.#transform?.paint(zoomTransform(this.#canvas));
  }

  get scale() {
    return zoomTransform(this.#canvas).k;
  }

  /** The part of the picture that is in view. @returns {Bounds} */
  get view() {
    const { x, y, k } = zoomTransform(this.#canvas);
    return { x: -x / k, y: -y / k, width: this.#room.width / k, height: this.#room.height / k };
  }

  /** The view plus its margin, which a move can show before the next paint. @returns {Bounds} */
  get near() {
    const [{ x, y, width, height }, margin] = [this.view, (this.#transform?.margin ?? 0) / this.scale];
    return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  }

  /** Whether the bounds fit in the view at a legible scale. @param {Bounds} bounds */
  holds({ width, height }) {
    const scale = Math.max(this.scale, LEGIBLE);
    return width * scale < this.#room.width && height * scale < this.#room.height;
  }

  /** Returns the position of the bounds' centre in the canvas. @param {Bounds} bounds @returns {Place} */
  placeOf({ x, y, width, height }) {
    return { at: zoomTransform(this.#canvas).apply([x + width / 2, y + height / 2]), scale: this.scale };
  }

  /** Moves the bounds' centre to the place, as far as their start stays in view. @param {Bounds} bounds @param {Place} place */
  put({ x, y, width, height }, { at, scale }) {
    const k = Math.max(scale, this.#fitScale < 1 ? this.#fitScale : 0);
    /** @param {number} middle @param {number} start @param {number} length @param {number} room */
    const offset = (middle, start, length, room) =>
      Math.max(EDGE, Math.min(middle - (length * k) / 2, room - EDGE - length * k)) - start * k;
    const view = zoomIdentity.translate(
      offset(at[0], x, width, this.#room.width),
      offset(at[1], y, height, this.#room.height),
    );
    this.#fitted = false;
    this.#zoom.transform(this.#motion(false), view.scale(k));
  }

  get #fitScale() {
    return Math.min(LARGEST_FIT, this.#room.width / this.#size.width, this.#room.height / this.#size.height) || 1;
  }

  /** Limits zooming out to the whole picture. At that limit, the wheel scrolls the page. */
  #limit() {
    this.#room = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    this.#zoom.scaleExtent([this.#fitScale, 4]);
  }

  fit(animate = true) {
    this.#frame({ x: 0, y: 0, ...this.#size }, this.#fitScale, animate);
    this.#fitted = true;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#fitted = false;
    this.#zoom.scaleBy(this.#motion(true), factor);
  }

  /** @param {number} dx @param {number} dy In pixels on the screen. */
  panBy(dx, dy) {
    this.#fitted = false;
    this.#zoom.translateBy(select(this.#canvas), dx / this.scale, dy / this.scale);
  }

  /** @param {number} x @param {number} y In the picture. */
  centreOn(x, y) {
    this.#frame({ x, y, width: 0, height: 0 }, this.scale, false);
  }

  /**
   * Brings part of the picture into view, and moves only if it must.
   * @param {Bounds} bounds
   * @param {boolean} move Whether the camera may move at all, and zoom in if labels are too small to read.
   * @returns {number} Where the centre of the bounds will be, from 0 at the left of the canvas to 1 at the right.
   */
  reveal(bounds, move) {
    const { clientWidth, clientHeight } = this.#canvas;
    let view = zoomTransform(this.#canvas);
    const room = Math.min(clientWidth / (bounds.width + 40), clientHeight / (bounds.height + 40));
    const scale = move && view.k < LEGIBLE ? Math.max(Math.min(1, room), LEGIBLE) : view.k;
    const [left, top] = view.apply([bounds.x, bounds.y]);
    const [right, bottom] = view.apply([bounds.x + bounds.width, bounds.y + bounds.height]);
    const inView = this.#fitted || (left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight);
    if (move && (scale !== view.k || !inView)) view = this.#frame(bounds, scale, true);
    return view.applyX(bounds.x + bounds.width / 2) / clientWidth;
  }

  /**
   * Centres the bounds, or shows their start if they are too large. It does not pan beyond the picture's edges.
   * @param {Bounds} bounds @param {number} scale @param {boolean} animate
   */
  #frame(bounds, scale, animate) {
    /** @param {number} start @param {number} length @param {number} whole @param {number} room */
    const offset = (start, length, whole, room) => {
      if (whole * scale <= room + 1) return (room - whole * scale) / 2;
      const wanted = Math.max((room - length * scale) / 2, EDGE) - start * scale;
      return Math.min(0, Math.max(room - whole * scale, wanted));
    };
    const x = offset(bounds.x, bounds.width, this.#size.width, this.#canvas.clientWidth);
    const y = offset(bounds.y, bounds.height, this.#size.height, this.#canvas.clientHeight);
    this.#fitted = false;
    const view = zoomIdentity.translate(x, y).scale(scale);
    this.#zoom.transform(this.#motion(animate), view);
    return view;
  }

  /** @param {boolean} animate */
  #motion(animate) {
    const canvas = select(this.#canvas).interrupt();
    return animate && !calm.matches ? canvas.transition().duration(220) : canvas;
  }
}
