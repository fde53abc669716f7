import { byId } from "./dom.js";
import { toast, withdraw } from "./toast.js";

const MOST_STEPS = 30;
const button = byId("undo");

/** @template Data @typedef {{message: string, data: Data}} Step What was done, and what it takes to undo it. */

/**
 * What can be undone: from a message while that shows, and then from the button, for as long as the tab is open.
 * @template Data
 */
export class History {
  /** The one of the open mode. @type {unknown} */
  static #open;
  /** @type {Step<Data>[]} */ steps = [];
  #revert;
  #offer = { label: "Undo", run: () => this.undo() };

  /** @param {(data: Data) => Promise<Data>} revert Resolves to what would undo that in turn. */
  constructor(revert) {
    this.#revert = revert;
  }

  /** Gives it the button. */
  open() {
    History.#open = this;
    button.onclick = this.#offer.run;
    this.#show();
  }

  /** @param {string} message @param {Data} data @param {...{label: string, run: () => void}} actions */
  record(message, data, ...actions) {
    this.steps = [...this.steps.slice(1 - MOST_STEPS), { message, data }];
    this.#show();
    toast(message, this.#offer, ...actions);
  }

  async undo() {
    const step = this.steps.pop();
    withdraw(this.#offer);
    if (!step) return;
    try {
      const again = await this.#revert(step.data);
      const redo = async () => this.record(step.message, await this.#revert(again));
      toast(`Undone: ${step.message}`, { label: "Redo", run: redo });
    } catch (error) {
      this.steps.push(step);
      toast(`That could not be undone: ${/** @type {Error} */ (error).message}`);
    }
    this.#show();
  }

  #show() {
    if (History.#open !== this) return;
    button.hidden = !this.steps.length;
    button.title = `Undo: ${this.steps.at(-1)?.message}`;
  }
}
