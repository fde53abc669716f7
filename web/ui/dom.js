/** @import { Finding } from "../engine/types.js" */

/**
 * Returns an element of index.html, which must exist.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_type] Used only by the type checker.
 */
export function byId(id, _type) {
  return /** @type {T} */ (/** @type {unknown} */ (document.getElementById(id)));
}

/**
 * Makes an element. Strings become text, never markup. The text of a `code` or `.name` element wraps as a name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  const isName = element.matches("code, .name");
  element.append(...children.flatMap((child) => (isName && typeof child === "string" ? wrapping(child) : child)));
  return element;
}

/** A button that looks like a link. @param {string} text @param {() => void} onclick @param {string | null} ariaLabel */
export function link(text, onclick, className = "", ariaLabel = null) {
  return h("button", { type: "button", className: `link ${className}`, onclick, ariaLabel }, text);
}

/**
 * Lets a name wrap after its dots and underscores, as it already does after hyphens.
 * Its last five characters stay together, so that an ending such as "v1" is never alone on a line.
 * A line of code, such as Shop.java:48, stays together too.
 * @param {string} name
 * @returns {(Node | string)[]}
 */
export function wrapping(name) {
  const at = name.search(/(\.[a-z]{1,6}:\d{1,6}|.{0,5})$/su);
  const words = name.slice(0, at).split(/(?<=[._])(?![a-z]{1,6}:\d)/);
  const head = words.flatMap((word) => (/[._]$/.test(word) ? [word, h("wbr", {})] : word));
  return [...head, h("span", { className: "tail" }, name.slice(at))];
}

/**
 * A table cell that shows its column's name when the columns are stacked.
 * @param {string} column
 * @param {...(Node | string)} children
 */
export function cell(column, ...children) {
  const element = h("td", {}, ...children.filter(Boolean));
  element.dataset.column = column;
  return element;
}

/** Turns each name in curly quotes into a `code` element. @param {string} sentence */
export function withNames(sentence) {
  return sentence.split(/“(.*?)”/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

/** A finding's message, with a link for each node that it names. @param {Finding} finding @param {(key: string) => void} show */
export function withMentions({ message, mentions = [] }, show) {
  let end = 0;
  const parts = mentions.flatMap(({ at, text, key }) => {
    const before = withNames(message.slice(end, at));
    const step = link("", () => show(key), "mention");
    step.append(...withNames(text));
    end = at + text.length;
    return [...before, step];
  });
  return [...parts, ...withNames(message.slice(end))];
}

/**
 * Fills a list or a table one page at a time, so that thousands of rows do not delay the picture.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} row
 * @param {number} count How many rows to begin with.
 */
export function fillPaged(list, items, row, count) {
  const rows = items.slice(0, count).map(row);
  if (items.length > count) {
    const more = link(`Show more (${items.length - count} left)`, () => {
      fillPaged(list, items, row, count + 200);
      list.children[count].querySelector("button")?.focus();
    });
    const properties = { className: "more" };
    rows.push(
      list.matches("tbody")
        ? h("tr", properties, h("td", { colSpan: rows[0].childElementCount }, more))
        : h("li", properties, more),
    );
  }
  list.replaceChildren(...rows);
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {{min: number, max: number}} range */
export function rangeText({ min, max }) {
  return `${min} to ${max}`;
}

/** Adds a capital and a full stop. The core's messages have neither, because they may follow a file name. @param {string} message */
export function sentence(message) {
  return `${message[0].toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`;
}

/** Shows a message in an element as a sentence. A blank message empties the element. @param {Element} element */
export function say(element, message = "") {
  element.replaceChildren(...withNames(message && sentence(message)));
}

/** @param {(nothing?: unknown) => void} task */
export function afterPaint(task) {
  requestAnimationFrame(() => setTimeout(task));
}
