/** @import { Change, Edited } from "../engine/types.js" */
import { History } from "../ui/history.js";
import { toast } from "../ui/toast.js";

const TRIAL = "topolens trial";

/** Whether session storage, which takes Undo through a reload, has room for it. @param {unknown} value */
function fits(value) {
  try {
    sessionStorage.setItem(TRIAL, JSON.stringify(value));
    sessionStorage.removeItem(TRIAL);
    return true;
  } catch {
    return false;
  }
}

/** The map's Undo, which other tabs can forestall, and whose steps can be large. @extends {History<Change[]>} */
export class MapHistory extends History {
  #wasInVain = false;

  /** @param {(changes: Change[]) => Promise<Edited>} revert */
  constructor(revert) {
    super(async (changes) => {
      const done = (await revert(changes)).changes;
      this.#wasInVain = !done.length;
      return done;
    });
  }

  /** @override @param {string} message @param {Change[]} data */
  record(message, data) {
    if (!data.length) return toast("Nothing has changed.");
    const step = { message, data };
    let warning = "";
    if (!fits([...this.steps, step])) {
      warning = fits(step) ? " A reload will keep Undo only for this change." : " A reload will lose Undo.";
    }
    super.record(message + warning, data);
    this.steps[this.steps.length - 1] = step;
  }

  /** @override */
  async undo() {
    this.#wasInVain = false;
    await super.undo();
    if (this.#wasInVain) toast("Nothing was undone.");
  }
}
