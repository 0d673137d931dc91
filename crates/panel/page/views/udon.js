// The last run of a world's Udon tests, and where its time went.

/** @import { View } from "../lib/view.js" */
/** @import { Tone } from "../parts/states.js" */
import { fill, h } from "../lib/dom.js";
import { longList } from "../lib/lists.js";
import { count, digits, moment } from "../lib/words.js";
import { profile } from "../parts/profile.js";
import { disclosure, empty, load, section, tag } from "../parts/states.js";

/**
 * @typedef {"passed" | "assertFailed" | "halted" | "notRunnable"} Outcome
 * @typedef {{expected?: string, actual?: string, detail?: string, location?: string}} Reason
 * @typedef {{stack?: string[], trace?: string[], network?: string[], player?: number, seed?: number}} Evidence
 * @typedef {{name: string, source: string, behaviour?: string, outcome: Outcome, notes?: string[]}} Named
 * @typedef {Named & Reason & Evidence & {orders?: number}} Case
 * @typedef {{severity: string, message: string, location: {file: string, startLine: number}}} Diagnostic
 * @typedef {{ranAt: string, passed: number, failed: number, notRunnable: number, detail?: string}} Counts
 * @typedef {{cases: Case[], diagnostics?: Diagnostic[], warnings?: string[]}} Lists
 * @typedef {Counts & Lists & {profile?: import("../parts/profile.js").Profile}} Report
 */

const WHOLE = { limit: 20_000, top: 200 };
const OPEN_UP_TO = 3;
/** @type {Record<Outcome, [Tone, string]>} */
const OUTCOMES = {
  passed: ["good", "passed"],
  assertFailed: ["bad", "failed"],
  halted: ["bad", "halted"],
  notRunnable: ["warn", "not run"],
};

/** @param {View} view */
export function show(view) {
  const [place, summary] = [h("div", "sections"), h("span", "quiet")];
  /** @param {object} args */
  async function read(args) {
    fill(summary);
    /** @type {Report} */
    const report = await view.read("udon", "test", { ...WHOLE, ...args });
    const { passed, failed, notRunnable, ranAt } = report;
    const counts = [
      tag(passed ? "good" : "plain", `${digits(passed)} passed`),
      tag(failed ? "bad" : "plain", `${digits(failed)} failed`),
      notRunnable > 0 && tag("warn", `${digits(notRunnable)} not run`),
    ];
    fill(summary, counts, `at ${moment(ranAt)}`);
    return results(report);
  }
  const run = () => load(place, "Running the tests", () => read({ projectPath: ".", profile: true }));
  fill(view.root, h("div", "tools", h("button", { onclick: run }, "Run and profile"), summary), place);
  load(place, "Loading the last results", () =>
    read({ last: true }).catch((error) => {
      if (error.code !== "not_found") throw error;
      return empty("No results are kept", "Run the tests here, or with ", h("code", {}, "scenewright udon test"), ".");
    }),
  );
}

/** @param {Report} report */
function results({ cases, detail, diagnostics = [], warnings = [], profile: costs }) {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const passed = cases.filter(({ outcome }) => outcome === "passed");
  const failures = cases.filter(({ outcome }) => outcome !== "passed");
  const notes = [...new Set(cases.flatMap(({ notes = [] }) => notes))];
  const passes = () => longList(h("div"), passed, pass, 100, "test");
  const advice = h("p", "quiet", "This run has no profile. Run it here, or with ", h("code", {}, "--profile"), ".");
  return [
    ...[detail, ...warnings].map((text) => text && h("p", "callout warn", text)),
    errors.length > 0 && section("Errors", longList(h("div"), errors, error, 50, "error")),
    failures.length > 0 &&
      longList(h("div", "stack"), failures, (it) => failure(it, failures.length <= OPEN_UP_TO), 50, "test"),
    passed.length > 0 &&
      h("div", "stack", disclosure([tag("good", "passed"), h("strong", {}, count(passed.length, "test"))], passes)),
    ...(costs ? profile(costs) : [cases.length > 0 && advice]),
    notes.length > 0 &&
      section(
        "Where VRChat may differ",
        notes.map((note) => h("p", "quiet", note)),
      ),
  ];
}

/** @param {Diagnostic} diagnostic */
const error = ({ message, location }) =>
  h("div", "finding", h("p", {}, message), h("p", "quiet path", `${location.file}:${location.startLine}`));

/** @param {Case} test */
const title = ({ behaviour, name }) => (behaviour ? `${behaviour}.${name}` : name);

/** @param {Case} test */
const pass = (test) =>
  h("p", {}, title(test), test.orders ? h("span", "quiet", ` in ${count(test.orders, "delivery order")}`) : null);

/**
 * @param {Case} test
 * @param {boolean} open
 */
function failure(test, open) {
  const { expected, actual, detail, source, location, stack = [], trace = [], network = [], player, seed } = test;
  const place = location && (location.split(":").length > 2 ? location : `${source}:${location}`);
  const lines = (/** @type {string[]} */ all) => all.length > 0 && h("div", "block path", all.map(line));
  const line = (/** @type {string} */ text) => h("div", {}, text);
  const content = () => [
    expected !== undefined && h("p", {}, `Expected ${expected}, but it was ${actual}.`),
    detail && h("p", {}, detail),
    place && h("p", "quiet path", place, player ? `, in the world of player ${player}` : ""),
    seed !== undefined && h("p", "quiet", "To repeat this delivery order: ", h("code", {}, `--seed ${seed}`)),
    ...[stack, network, trace].map(lines),
  ];
  return disclosure([tag(...OUTCOMES[test.outcome]), h("strong", {}, title(test))], content, open);
}
