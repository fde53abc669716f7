// Asks which of two files is deployed. Neither their dates, which a checkout resets, nor their names can tell.
/** @import { Input } from "./files.js" */
import { byId, h, plural } from "./dom.js";

const MOST_CHARACTERS = 120;

/**
 * @param {Input[]} inputs Two.
 * @param {(old: Input, updated: Input) => void} onAnswer Not called if the user cancels.
 */
export function askWhichIsOld(inputs, onAnswer) {
  const dialog = byId("which-is-old", HTMLDialogElement);
  const lines = inputs.map(({ text }) => text.trimEnd().split(/\r\n?|\n/));
  // Two files of one name are told apart by where they first differ.
  const differsAt = inputs[0].name === inputs[1].name ? lines[0].findIndex((line, i) => line !== lines[1][i]) : -1;
  const choices = inputs.map((input, i) => {
    const hint =
      differsAt < 0
        ? plural(lines[i].length, "line")
        : `Line ${differsAt + 1}: ${(lines[i][differsAt] ?? "").trim().slice(0, MOST_CHARACTERS)}`;
    const onclick = () => {
      dialog.close();
      onAnswer(input, inputs[1 - i]);
    };
    const button = h(
      "button",
      { type: "button", onclick },
      h("strong", { className: "name" }, input.name),
      h("span", {}, hint),
    );
    return h("li", {}, button);
  });
  byId("which-is-old-files").replaceChildren(...choices);
  byId("which-is-old-cancel").onclick = () => dialog.close();
  dialog.showModal();
}
