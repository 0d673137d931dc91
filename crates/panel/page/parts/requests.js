// Clients' requests for an entry in the allowlist.

/** @import { AllowRequest } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
import { h } from "../lib/dom.js";
import { liveList } from "../lib/lists.js";
import { who } from "../lib/words.js";
import { notify, notifyFailure } from "./notice.js";
import { yesButton } from "./yes.js";

/** @param {View} view */
export function requestList(view) {
  const list = h("div");
  /**
   * @param {string} name
   * @param {boolean} allow
   */
  async function answer(name, allow) {
    try {
      await view.post("request", { name, allow });
      if (allow) notify("good", `Allowed: ${name}`, "You can take it back under Permissions.");
      else notify("plain", `Dismissed: ${name}`, "The allowlist is as it was.");
    } catch (error) {
      notifyFailure(error);
    }
  }
  /** @param {AllowRequest} request */
  function card({ name, caller }) {
    const buttons = [
      h("button", { onclick: () => answer(name, false) }, "Dismiss"),
      yesButton("Allow", true, () => answer(name, true)),
    ];
    return h(
      "div",
      { class: "callout warn", role: "group", "aria-label": `Request to allow ${name}` },
      h("strong", {}, `${who(caller)} asks you to put `, h("code", {}, name), " on the allowlist"),
      h("div", {}, "From then on it runs unasked for every client, even when it is risky."),
      h("div", "tools", buttons),
    );
  }
  // When the list changes every card is made anew, so that no armed button moves under the pointer.
  const names = () => view.project.requests.map(({ name }) => name).join();
  const update = liveList(list, (/** @type {AllowRequest} */ { name }) => `${name} of ${names()}`, card);
  view.watch(() => update(view.project.requests));
  return list;
}
