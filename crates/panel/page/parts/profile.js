// The modelled cost of a run of Udon tests, by method, line and extern.

/** @import { Child } from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { count, digits } from "../lib/words.js";
import { disclosure, row, section, table } from "./states.js";

/**
 * @typedef {{steps: number, externs: number, nanoseconds: number}} Cost
 * @typedef {Cost & {method: string, file?: string, line?: number, text?: string}} Source
 * @typedef {{signature: string, calls: number, nanoseconds: number}} Extern
 * @typedef {{methodCount: number, lineCount: number, externCount: number}} Lengths
 * @typedef {Lengths & {total: Cost, methods: Source[], lines: Source[], externs: Extern[]}} Profile
 */

const FIRST_ROWS = 10;

/** @param {number} nanoseconds */
const time = (nanoseconds) =>
  `${(nanoseconds / 1000).toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 })} µs`;

/** @param {Profile} profile */
export function profile({ total, methods, lines, externs, methodCount, lineCount, externCount }) {
  /**
   * @param {Child} name
   * @param {number} nanoseconds
   * @param {number[]} figures
   */
  function cost(name, nanoseconds, ...figures) {
    const share = nanoseconds / Math.max(total.nanoseconds, 1);
    const bar = h("progress", { value: share, "aria-hidden": "true" });
    return row(name, h("span", {}, bar, `${(100 * share).toFixed(1)}%`), time(nanoseconds), ...figures.map(digits));
  }
  const method = (/** @type {Source} */ it) => cost(it.method, it.nanoseconds, it.steps, it.externs);
  const line = (/** @type {Source} */ it) => {
    const name = h("div", {}, h("code", {}, it.text ?? it.method), h("div", "quiet path", `${it.file}:${it.line}`));
    return cost(name, it.nanoseconds, it.steps, it.externs);
  };
  const extern = (/** @type {Extern} */ it) => cost(h("span", "path", it.signature), it.nanoseconds, it.calls);
  const totals = `${count(total.steps, "step")} and ${count(total.externs, "extern")}`;
  return [
    h("p", {}, h("strong", {}, `About ${time(total.nanoseconds)} in VRChat`), ` by the cost model, for ${totals}.`),
    list("Method", ["Steps", "Externs"], methods.map(method), methodCount),
    list("Line", ["Steps", "Externs"], lines.map(line), lineCount),
    list("Extern", ["Calls"], externs.map(extern), externCount),
  ];
}

/**
 * @param {string} noun
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 * @param {number} all
 */
function list(noun, headings, rows, all) {
  const grid = (/** @type {HTMLElement[]} */ some) =>
    h("div", "costs", table([noun, "Share", "Time", ...headings], h("tbody", {}, some)));
  const rest = rows.slice(FIRST_ROWS);
  return section(
    `By ${noun.toLowerCase()}`,
    grid(rows.slice(0, FIRST_ROWS)),
    rest.length > 0 &&
      h(
        "div",
        "stack",
        disclosure([`${digits(rest.length)} more`], () => grid(rest)),
      ),
    all > rows.length && h("p", "quiet", `These are the costliest ${digits(rows.length)} of ${digits(all)}.`),
  );
}
