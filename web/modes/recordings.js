// The files of a running application. Of each, the page keeps only what the core has read from it.
/** @import { FileUse } from "../engine/types.js" */
/** @import { Input } from "../ui/files.js" */
/** @import { Shell } from "./shell.js" */
import { Refused } from "../engine/engine.js";
import { byId, h, withNames } from "../ui/dom.js";
import { showLoading } from "../ui/state.js";

/** @typedef {{file: string, sum: string}} Recording The rest is the core's business. */

/** @param {Shell} shell @param {() => void} onChange */
export function setUpRecordings(shell, onChange) {
  const { engine, statement } = shell;

  /** @returns {Recording[]} */
  const held = () => JSON.parse(statement.recorded || "[]");

  /** @param {Recording[]} all */
  function hold(all) {
    statement.recorded = all.length ? JSON.stringify(all) : "";
    shell.ownership.claim();
  }

  /** Resolves to nothing if the user cancels. @param {Input[]} given */
  async function read(given) {
    // A topolens.yaml says which description is whose, and who else uses a topic.
    const inputs = [...given, ...shell.configs];
    const total = inputs.reduce((sum, { text }) => sum + text.length, 1);
    /** @type {Recording[]} */
    const recordings = [];
    /** @type {Input[]} */
    const unread = inputs.filter(({ error }) => error);
    let done = 0;
    try {
      for (const { name: file, text } of inputs.filter(({ error }) => !error)) {
        const name = file || "pasted text";
        engine.onProgress = (share) => showLoading((done + share * text.length) / total, `Reading ${name}`);
        try {
          const answer = await engine.ask("read", { probe: text }, { op: "read-recording", name });
          if (!answer) return undefined;
          recordings.push(JSON.parse(answer.body));
          if (answer.damage) unread.push({ name, text: "", error: answer.damage });
        } catch (error) {
          if (!(error instanceof Refused)) throw error;
          unread.push({ name, text: "", error: error.message });
        }
        done += text.length;
      }
    } finally {
      engine.onProgress = undefined;
      showLoading(1);
    }
    const gathered = await engine.run({ probe: "", recorded: JSON.stringify(recordings) }, { op: "gather" });
    return { recordings, unread, ...gathered };
  }

  /** A file with the name of another gets a number, so that neither is lost. @param {{recordings: Recording[], unread: Input[]}} news */
  function add({ recordings, unread }) {
    const all = held();
    for (const recording of recordings) {
      const { file: name, sum } = recording;
      if (all.some((other) => other.sum === sum && other.file.startsWith(name))) continue;
      for (let n = 2; all.some(({ file }) => file === recording.file); n++) recording.file = `${name} (${n})`;
      all.push(recording);
    }
    // What such a file would show is unknown, so the core must know of it.
    for (const { name, error } of unread)
      if (!all.some(({ file }) => file.startsWith(name)))
        all.push(/** @type {Recording} */ ({ file: name, sum: name, kinds: [], unread: [error] }));
    hold(all);
  }

  /** @param {string} name */
  function remove(name) {
    const before = shell.snapshot();
    hold(held().filter(({ file }) => file !== name));
    if (before.held.stated.recorded !== statement.recorded) shell.record(`Took out ${name}.`, before);
    byId("add-recordings").focus();
    onChange();
  }

  /** @param {FileUse[]} uses */
  function show(uses = []) {
    /** @param {string} name @param {string} note @param {boolean} isWrong */
    const row = (name, note, isWrong) =>
      h(
        "li",
        { className: isWrong ? "wrong" : "" },
        h("span", {}, h("code", {}, name), h("small", {}, ...withNames(note))),
        h(
          "button",
          { type: "button", className: "tool", ariaLabel: `Take out ${name}`, onclick: () => remove(name) },
          "×",
        ),
      );
    byId("recording-list").replaceChildren(
      ...held().map(({ file }) => {
        const { holds = "", leftOut } = uses.find(({ name }) => name === file) ?? {};
        return row(file, leftOut ? `${leftOut}.` : holds, Boolean(leftOut));
      }),
    );
  }

  return { read, add, show, count: () => held().length };
}
