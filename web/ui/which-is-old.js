// Asks which of two files is deployed. File names do not show that, and a checkout resets the dates.
import { byId, h, plural } from "./dom.js";

const LONGEST = 120;

/**
 * @param {{key: string, name: string, text: string}[]} inputs Exactly two files.
 * @param {(oldKey: string) => void} onAnswer Not called if the user cancels.
 */
export function askWhichIsOld(inputs, onAnswer) {
  const dialog = byId("which-is-old", HTMLDialogElement);
  const lines = inputs.map(({ text }) => text.trimEnd().split(/\r\n?|\n/));
  // If the files have the same name, show the first line where they differ.
  const differsAt = inputs[0].name === inputs[1].name ? lines[0].findIndex((line, i) => line !== lines[1][i]) : -1;
  const choices = inputs.map((input, i) => {
    const hint =
      differsAt < 0
        ? plural(lines[i].length, "line")
        : `Line ${differsAt + 1}: ${(lines[i][differsAt] ?? "").trim().slice(0, LONGEST)}`;
    const onclick = () => {
      dialog.close();
      onAnswer(input.key);
    };
    const name = h("strong", { className: "name" }, input.name);
    return h("li", {}, h("button", { type: "button", onclick }, name, h("span", {}, hint)));
  });
  byId("which-is-old-files").replaceChildren(...choices);
  byId("which-is-old-cancel").onclick = () => dialog.close();
  dialog.showModal();
}
