// Every way to bring a whole text to the page: drop, paste and the pickers.
/** @import { Input } from "./files.js" */
import { byId } from "./dom.js";
import { droppedFiles, readFiles } from "./files.js";
import { toast } from "./toast.js";

/**
 * @param {(inputs: Input[], target: EventTarget | null) => Promise<unknown>} load
 * @param {<T>(task: Promise<T>) => Promise<T>} during Shows that the page is at work.
 */
export function setUpIntake(load, during) {
  // Texts arrive in the order they were given, however long each takes to read.
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @param {Promise<Input[]> | Input[]} reading @param {EventTarget | null} target */
  const deliver = (reading, target) => {
    queue = Promise.all([queue.then(() => during(Promise.resolve(reading))), reading]).then(
      ([inputs]) => (inputs.length ? load(inputs, target) : undefined),
      (error) => toast(error.message),
    );
  };

  for (const [button, id] of [
    ["open", "file"],
    ["add-files", "file"],
    ["add-recordings", "file"],
    ["add-folder", "folder"],
  ]) {
    const picker = byId(id, HTMLInputElement);
    byId(button).onclick = () => picker.click();
    picker.onchange = () => {
      deliver(readFiles([...(picker.files ?? [])]), null);
      picker.value = "";
    };
  }

  /** @param {Event} event @param {DataTransfer | null} data */
  const receive = (event, data) => {
    const text = data?.getData("text/plain");
    if (data?.files.length && (event.type === "drop" || !text)) {
      event.preventDefault();
      deliver(droppedFiles(data).then(readFiles), event.target);
    } else if (text && !isField(event.target)) {
      event.preventDefault();
      deliver([{ name: "", text }], event.target);
    }
  };
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    receive(event, event.dataTransfer);
  });
  document.addEventListener("dragover", (event) => {
    const hasFiles = event.dataTransfer?.types.includes("Files") ?? false;
    if (hasFiles || !isField(event.target)) event.preventDefault();
    document.body.classList.toggle("dropping", hasFiles);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
}

/** @param {EventTarget | null} target */
function isField(target) {
  return target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
}
