import { byId } from "./dom.js";
import { copy, download, toast } from "./toast.js";

/** Some browsers leave a canvas blank if it exceeds these limits. */
const LONGEST_SIDE = 16_384;
const MOST_PIXELS = 64e6;

/** @param {(format: string) => Promise<string>} write Exports the current picture. @param {() => string} name The file name. */
export function setUpExports(write, name) {
  const svg = async () => new Blob([await write("svg")], { type: "image/svg+xml" });
  const safeName = () => name().replace(/[^\w.-]+/g, "-");
  const actions = {
    svg: async () => download(await svg(), `${safeName()}.svg`),
    png: async () => download(await toPng(await svg()), `${safeName()}.png`),
    dot: async () => copy(await write("dot"), "the picture as DOT"),
    mermaid: async () => copy(await write("mermaid"), "the picture as Mermaid"),
  };
  for (const [format, action] of Object.entries(actions)) {
    byId(`export-${format}`).onclick = () => action().catch((error) => toast(`The export failed: ${error.message}`));
  }
}

/** The warning stays until the next picture or export, because a toast would close before the user can act on it. */
export function showExportWarning(warning = "") {
  byId("export-warning").textContent = warning;
}

/** @param {Blob} svg */
async function toPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}
