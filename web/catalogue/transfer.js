// Files on their way into the catalogue, and the catalogue out into files.
/** @import { Engine } from "../engine/engine.js" */
/** @import { Loaded } from "../engine/types.js" */
/** @import { Input } from "../ui/files.js" */
/** @import { Catalogue } from "./catalogue.js" */
import { strToU8, zipSync } from "fflate";
import { byId, sentence } from "../ui/dom.js";
import { download, toast } from "../ui/toast.js";

const BATCH = 20;

/** Reads the files, with progress. @param {Engine} engine @param {Input[]} inputs @returns {Promise<Loaded | undefined>} Undefined if cancelled. */
export async function loadFiles(engine, inputs) {
  const progress = byId("map-progress", HTMLProgressElement);
  /** @type {Loaded} */
  const all = { arrivals: [], refusals: inputs.flatMap(({ name, error }) => (error ? { name, error } : [])) };
  const readable = inputs.filter(({ error }) => !error);
  let cancelled = false;
  byId("map-cancel").onclick = () => {
    cancelled = true;
  };
  byId("map-loading").hidden = false;
  try {
    for (let at = 0; at < readable.length && !cancelled; at += BATCH) {
      Object.assign(progress, { max: readable.length, value: at });
      const { arrivals, refusals } = await engine.run({}, { op: "load", files: readable.slice(at, at + BATCH) });
      [all.arrivals, all.refusals] = [all.arrivals.concat(arrivals), all.refusals.concat(refusals)];
    }
  } finally {
    byId("map-loading").hidden = true;
  }
  return cancelled ? undefined : all;
}

/** @param {Engine} engine @param {Catalogue} catalogue @param {string} format json, edn, zip or workspace. */
export async function exportFiles(engine, catalogue, format) {
  const { files, warning } = await engine.run(catalogue.texts, { op: "export-map", format });
  if (warning) toast(sentence(warning));
  if (format !== "zip") return download(new Blob([files[0].text]), files[0].name);
  // One fixed date, so that the bytes are the same each time.
  const archive = zipSync(Object.fromEntries(files.map(({ name, text }) => [name, strToU8(text)])), {
    mtime: new Date(2000, 0, 1),
  });
  download(new Blob([/** @type {BlobPart} */ (archive)], { type: "application/zip" }), "topologies.zip");
}
