/** @import { BoxProblem } from "../engine/types.js" */
import { byId, fillPaged, h, link, sentence, withNames } from "./dom.js";

const FIRST_PAGE = 3;

/** @param {HTMLElement} place @param {string} message */
export const problemRow = (place, message) => h("li", {}, place, h("span", {}, ...withNames(sentence(message))));

/** Lists what is wrong in each of Compare's boxes. @param {BoxProblem[]} problems @param {(isOld: boolean, line: number) => void} goTo */
export function showProblems(problems, goTo) {
  const lists = ["Old", "New"].flatMap((version) => {
    const own = problems.filter(({ isOld }) => isOld === (version === "Old"));
    const list = h("ul", { ariaLabel: `Problems in the ${version.toLowerCase()} version` });
    /** @param {BoxProblem} problem */
    const place = ({ line, isOld }) =>
      line ? link(`${version} line ${line}`, () => goTo(isOld, line)) : h("b", {}, version);
    fillPaged(list, own, (problem) => problemRow(place(problem), problem.message), FIRST_PAGE);
    return own.length ? [list] : [];
  });
  byId("error-problems").replaceChildren(...lists);
}
