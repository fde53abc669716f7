/** @import { Location } from "../engine/types.js" */
import { link } from "./dom.js";
import { copy } from "./toast.js";

/**
 * A line of the user's code. A click copies the path and the line, which an IDE's "Go to file" accepts.
 * @param {Location | undefined} source
 * @param {boolean} [isOld] Whether the line is in the old version.
 */
export function codeLine(source, isOld) {
  if (!source) return "";
  const place = `${source.file}:${source.line}`;
  const label = `${place.slice(source.file.lastIndexOf("/") + 1)}${isOld ? " (old)" : ""}`;
  const button = link(label, () => copy(place, place), "code-line", `Copy ${label}`);
  button.title = `Copy ${place}`;
  return button;
}
