// Sends each dropped, pasted or picked file to where it belongs.
/** @import { Sniffed } from "../engine/types.js" */
/** @import { Input } from "../ui/files.js" */
/** @import { Mode, Shell } from "./shell.js" */
import { boxForDrop } from "../ui/application-form.js";
import { byId, sentence } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { isConfig } from "./config.js";

/** The kinds of file that a mode takes, and how many at once. All else goes to the map. @type {Record<string, {kinds: string[], most: number}>} */
const TAKES = {
  analyze: { kinds: ["descriptions"], most: 1 },
  compare: { kinds: ["descriptions", "workspace", "graph"], most: 2 },
};

/** @param {EventTarget | null} target @returns {target is HTMLTextAreaElement} */
const isField = (target) => target instanceof HTMLTextAreaElement && !target.closest(".editor");
const isInDialog = () => byId("application", HTMLDialogElement).open;

/**
 * @param {Shell} shell
 * @param {() => Mode} mode
 * @param {(name: string) => void} open
 * @param {ReturnType<typeof import("./running.js").runningMode>} running
 * @param {ReturnType<typeof import("./config.js").setUpConfig>} config
 */
export function routeFiles(shell, mode, open, running, config) {
  /** Hands on what tells of a running application, and returns the rest. @param {Input[]} inputs */
  async function withoutRecordings(inputs) {
    /** @type {Sniffed[]} */
    const sniffed = [];
    for (const { text } of inputs) sniffed.push(await shell.engine.run({ main: text }, { op: "sniff" }));
    const isListing = (/** @type {number} */ i) => sniffed[i].recorded.join() === "listing";
    const isRecording = (/** @type {number} */ i) => sniffed[i].recorded.length > 0 && !sniffed[i].hasDescription;
    const hasRecording = inputs.some((_, i) => isRecording(i) && !isListing(i));
    if (document.body.dataset.mode === "compare") {
      if (!hasRecording) return inputs;
      const rest = inputs.filter((_, i) => !isRecording(i));
      if (rest.length) await mode().receive(rest, null);
      await running.attach(inputs.filter((_, i) => isRecording(i)));
      return [];
    }
    const hasLogs = sniffed.some(({ recorded }) => recorded.includes("log"));
    const isOffered = hasRecording || (hasLogs && inputs.filter((_, i) => !isListing(i)).length > 1);
    return isOffered && (await running.offer(inputs)) ? [] : inputs;
  }

  /** With no core to ask, they are taken for descriptions, and the draw says what is wrong. @param {Input[]} inputs */
  const kindsOf = ([main, old]) =>
    shell.during(shell.engine.run({ main: main.text, old: old?.text ?? "" }, { op: "kind" })).then(
      ({ kinds }) => kinds,
      () => ["descriptions", "descriptions"],
    );

  /** @param {Input} listing */
  function takeListing({ name, text }) {
    const before = shell.snapshot();
    shell.statement.value = { ...before.held.stated, listing: text };
    byId("cluster").closest("details")?.setAttribute("open", "");
    shell.record(`Took the listing of topics${name && ` from ${name}`}.`, before, "listing");
    shell.restate();
  }

  /** @param {Input[]} inputs @param {EventTarget | null} target @returns {Promise<unknown>} */
  async function route(inputs, target) {
    const takes = TAKES[String(document.body.dataset.mode)];
    const isForField = isField(target) || isInDialog();
    const unreadable = inputs.find(({ error }) => error);
    if (unreadable && (isForField || (takes && inputs.length <= takes.most)))
      return toast(`${unreadable.name}: ${sentence(String(unreadable.error))}`);
    if (isForField) {
      const value = inputs.map(({ text }) => text).join("\n");
      if (target !== byId("cluster")) return Object.assign(isField(target) ? target : boxForDrop(), { value });
      const joined = { ...inputs[0], text: value };
      if ((await kindsOf([joined]))[0] === "listing") return takeListing(joined);
      return toast(`${joined.name} was left out: this box takes the output of kafka-topics.sh --describe.`);
    }

    // With no core to ask, the draw says what is wrong.
    if (takes && !(await shell.during(withoutRecordings(inputs)).catch(() => inputs)).length) return;
    const kinds = takes && inputs.length <= 2 && !inputs[0].inArchive && !unreadable ? await kindsOf(inputs) : [];
    // One that is pasted, or has another name.
    const own = inputs.filter((_, i) => kinds[i] === "config");
    if (own.length) return withConfig(own, inputs, target);
    const listing = inputs.find((_, i) => kinds[i] === "listing");
    const rest = inputs.filter((input) => input !== listing);
    if (
      takes &&
      (rest.length > takes.most || rest.some((input) => !takes.kinds.includes(kinds[inputs.indexOf(input)])))
    ) {
      open("map");
      return mode().receive(inputs, target);
    }
    if (rest.length) await mode().receive(rest, target);
    if (listing) takeListing(listing);
  }

  /** @param {Input[]} own @param {Input[]} inputs @param {EventTarget | null} target @returns {Promise<unknown>} */
  function withConfig(own, inputs, target) {
    const others = inputs.filter((input) => !own.includes(input));
    return config.take(own, others, (rest) => route(rest, target));
  }

  /** @param {Input[]} inputs @param {EventTarget | null} target */
  return (inputs, target) => {
    const own = inputs.filter((input) => isConfig(input) && !input.error);
    const isFor = own.length || (config.isHeld && inputs.some(({ name }) => name));
    return isFor && !isField(target) && !isInDialog() ? withConfig(own, inputs, target) : route(inputs, target);
  };
}
