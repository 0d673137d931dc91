// The mode, the allowlist, and who may say yes. Nothing holds until it is saved, since arrow keys pass over modes.

/** @import { Policy } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
import { fill, h, setText } from "../lib/dom.js";
import { liveList } from "../lib/lists.js";
import { capital } from "../lib/words.js";
import { notify, notifyFailure } from "../parts/notice.js";
import { load, section } from "../parts/states.js";

/** @typedef {{modes: {name: string, meaning: string}[], allowable: string[]}} Choices */

/** @param {View} view */
export function show(view) {
  load(view.root, "Loading", async () => form(view, await view.get("policy")));
}

/**
 * @param {View} view
 * @param {Choices} choices
 */
function form(view, { modes, allowable }) {
  const radios = modes.map(({ name }) => h("input", { type: "radio", name: "mode", value: name }));
  const panelOnly = h("input", { type: "checkbox" });
  const allowlist = allowlistEditor(allowable, changed);
  const state = h("span", { class: "quiet", role: "status" });
  let [isEdited, known] = [false, ""];

  function changed() {
    isEdited = true;
    setText(state, "Not saved yet");
  }
  async function save() {
    const mode = radios.find((radio) => radio.checked)?.value;
    if (!mode) return setText(state, "Choose a mode first");
    try {
      await view.post("policy", { mode, allowlist: allowlist.names(), panel_only: panelOnly.checked });
      isEdited = false;
      setText(state, "");
      notify("good", `Saved. ${view.project.name} is in ${mode} mode.`);
    } catch (error) {
      notifyFailure(error);
    }
  }
  view.watch(() => {
    const { policy } = view.project;
    if (!policy || isEdited || JSON.stringify(policy) === known) return;
    known = JSON.stringify(policy);
    for (const radio of radios) radio.checked = radio.value === policy.mode;
    panelOnly.checked = policy.panel_only;
    allowlist.set(policy.allowlist);
  });

  const options = modes.map(({ name, meaning }, index) => option(radios[index], capital(name), meaning));
  const onlyHere = "A client's own question, confirm_risky_plan and --yes no longer count as a yes.";
  return h(
    "div",
    "sections narrow",
    section("Mode", h("div", { role: "radiogroup", "aria-label": "Mode", onchange: changed }, options)),
    section("Who may approve", h("div", { onchange: changed }, option(panelOnly, "Only this panel", onlyHere))),
    section("Allowlist", h("p", "quiet", "These operations run unasked, even when they are risky."), allowlist.node),
    h("div", "tools", h("button", { class: "primary", onclick: save }, "Save"), state),
  );
}

/**
 * @param {HTMLElement | undefined} input
 * @param {string} title
 * @param {string} meaning
 */
const option = (input, title, meaning) => h("label", "option", input, h("strong", {}, title), h("span", {}, meaning));

/**
 * @param {string[]} allowable
 * @param {() => void} changed
 */
function allowlistEditor(allowable, changed) {
  /** @type {Policy["allowlist"]} */
  let names = [];
  const chips = h("ul", { class: "chips", "aria-label": "Allowed operations" });
  const input = h("input", { list: "allowable", "aria-label": "Operation", placeholder: "unity_asset.move" });
  input.addEventListener("input", () => input.setCustomValidity(""));
  const update = liveList(chips, String, (/** @type {string} */ name) => {
    const onclick = () => edit(names.filter((other) => other !== name));
    return h("li", "chip", h("code", {}, name), h("button", { onclick, "aria-label": `Remove ${name}` }, "×"));
  });

  /** @param {string[]} chosen */
  function set(chosen) {
    names = [...new Set(chosen)].sort();
    update(names);
  }
  /** @param {string[]} chosen */
  function edit(chosen) {
    set(chosen);
    changed();
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const name = input.value.trim().toLowerCase().replace(/\s+/, ".");
    const isKnown = allowable.includes(name) || /^skill\.\w+$/.test(name);
    input.setCustomValidity(isKnown ? "" : "Choose an operation from the list.");
    if (!input.reportValidity()) return;
    edit([...names, name]);
    input.value = "";
  }

  const offers = allowable.map((value) => h("option", { value }));
  const add = h("form", { class: "tools", onsubmit }, input, h("button", {}, "Add"));
  return { node: h("div", {}, chips, add, fill(h("datalist", { id: "allowable" }), offers)), set, names: () => names };
}
