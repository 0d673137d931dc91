// The plans that need a yes. The list is live, but the open plan is only ever replaced by the person's own act.

/** @import { Waiting } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
import { fill, focus, h } from "../lib/dom.js";
import { liveList } from "../lib/lists.js";
import { who } from "../lib/words.js";
import { planPage, tags } from "../parts/plan.js";
import { requestList } from "../parts/requests.js";
import { empty } from "../parts/states.js";

const GONE_NOTE_MS = 8000;
const FOLDERS = /(?<=^| )(?:Assets|Packages)\/(?:[^\s/]+\/)+/g;
/** @type {Record<string, string>} */
const WHAT_WAITS = {
  "read-only": "This project is read-only, so every change is refused.",
  approval: "Each change that an agent or the command line wants to make will appear here.",
  auto: "Risky plans, such as those that delete or run code, will appear here. Other edits run unasked.",
  bypass: "In bypass mode every plan runs unasked.",
};

/** @param {Waiting} plan */
const keyOf = (plan) => `${plan.action} ${plan.plan_id} ${plan.shown} ${plan.running}`;

/** @param {View} view */
export function show(view) {
  const [list, page] = [h("ul", { class: "queue", "aria-label": "Waiting plans" }), h("div", "page")];
  /** @type {{key: string, state: "open" | "deciding" | "gone", goneAt?: number} | null} */
  let current = null;
  /** The list may be a second behind a decision. @type {string | null} */
  let decided = null;
  let emptyFor = "";

  const update = liveList(list, keyOf, (/** @type {Waiting} */ plan) => {
    const onclick = () => {
      open(plan);
      focus(page);
    };
    const facts = h("span", "quiet one-line", tags(plan), plan.requested ? who(plan.caller) : "Only planned so far");
    // A real path would fill the card's two lines. The plan's own page has it whole.
    const summary = h("strong", "clamped", plan.summary.replaceAll(FOLDERS, "…/"));
    return h("li", {}, h("button", { class: "queued", onclick, "data-key": keyOf(plan) }, summary, facts));
  });

  /** @param {Waiting} plan */
  function open(plan) {
    /** @type {NonNullable<typeof current>} */
    const opened = { key: keyOf(plan), state: "open" };
    const onDecision = async (/** @type {Promise<unknown>} */ decision) => {
      opened.state = "deciding";
      await decision;
      decided = opened.key;
      if (current === opened) current = null;
      refresh();
      // One that was refused may still be waiting.
      setTimeout(() => {
        if (decided === opened.key) decided = null;
      }, 3000);
    };
    [current, emptyFor] = [opened, ""];
    fill(page, planPage(view, plan, onDecision));
    markCurrent();
  }

  function markCurrent() {
    for (const button of list.querySelectorAll("button")) {
      button.setAttribute("aria-current", String(button.dataset.key === current?.key));
    }
  }

  function refresh() {
    const plans = view.project.waiting.filter((plan) => keyOf(plan) !== decided);
    const [first, mode] = [plans.find((plan) => !plan.running), view.project.policy?.mode ?? "unknown"];
    const title = view.project.requests.length > 0 ? "No plan is waiting" : "Nothing is waiting";
    if (current?.goneAt && plans.length === 0 && Date.now() - current.goneAt > GONE_NOTE_MS) current = null;
    if (current?.state === "open" && !plans.some((plan) => keyOf(plan) === current?.key)) {
      [current.state, current.goneAt] = ["gone", Date.now()];
      const why = "It was answered elsewhere, replaced or changed, or it expired. History shows what ran.";
      fill(page, empty("The plan that you were reading no longer waits", why));
    } else if (!current && first) {
      open(first);
    } else if (!current && emptyFor !== `${title} ${mode}`) {
      emptyFor = `${title} ${mode}`;
      fill(page, empty(title, WHAT_WAITS[mode]));
    }
    update(plans);
    markCurrent();
  }

  fill(view.root, requestList(view), h("div", "waiting", list, page));
  view.watch(refresh);
}
