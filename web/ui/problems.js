/** @import { TextProblem } from "../engine/types.js" */
import { byId, fillPaged, h, link, sentence, withNames } from "./dom.js";

const FIRST_PAGE = 3;
const VERSIONS = { old: "Old", main: "New" };

/**
 * Lists, under an error, what is wrong in each of the two boxes.
 * @param {TextProblem[]} problems
 * @param {(isOld: boolean, line: number) => void} goTo
 */
export function showProblems(problems, goTo) {
  const lists = Object.entries(VERSIONS).flatMap(([slot, version]) => {
    const own = problems.filter((problem) => problem.slot === slot);
    const list = h("ul", { ariaLabel: `Problems in the ${version.toLowerCase()} text` });
    /** @param {TextProblem} problem */
    const row = ({ line, message }) =>
      h(
        "li",
        {},
        line ? link(`${version} line ${line}`, () => goTo(slot === "old", line)) : h("b", {}, version),
        h("span", {}, ...withNames(sentence(message))),
      );
    fillPaged(list, own, row, FIRST_PAGE);
    return own.length ? [list] : [];
  });
  byId("error-problems").replaceChildren(...lists);
}
