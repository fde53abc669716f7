/** @import { Action } from "../ui/toast.js" */
import { toast, withdraw } from "../ui/toast.js";
import { change, state } from "./store.js";

const MOST_STEPS = 30;

/**
 * The steps that can be undone. The toast offers Undo first. After the toast closes, the button in the header does.
 * @template {{message: string}} Step
 */
export class History {
  #list;
  #revert;
  #offer = { label: "Undo", run: () => this.undo() };

  /**
   * @param {"steps" | "mapSteps"} list The store's field for the steps.
   * @param {(step: Step) => Promise<Step | undefined | void>} revert Resolves to the step for Redo, if anything was undone.
   */
  constructor(list, revert) {
    this.#list = list;
    this.#revert = revert;
  }

  get steps() {
    return /** @type {Step[]} */ (/** @type {unknown} */ (state[this.#list]));
  }

  /** @param {Step} step @param {Action} [action] */
  record(step, action, warning = "") {
    change({ [this.#list]: [...this.steps.slice(1 - MOST_STEPS), step] });
    toast(step.message + warning, this.#offer, action);
  }

  /** Closes the toast that offers Undo, so that the user does not think it undoes a later action. */
  withdraw() {
    withdraw(this.#offer);
  }

  async undo() {
    const step = this.steps.at(-1);
    this.withdraw();
    if (!step) return;
    change({ [this.#list]: this.steps.slice(0, -1) });
    try {
      const again = await this.#revert(step);
      if (!again) return toast("Nothing was undone.");
      const redo = () => this.#revert(again).then((redone) => redone && this.record(redone));
      toast(`Undone: ${step.message}`, { label: "Redo", run: redo });
    } catch (error) {
      change({ [this.#list]: [...this.steps, step] });
      toast(`Undo failed: ${/** @type {Error} */ (error).message}`);
    }
  }
}
