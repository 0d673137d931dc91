// Keeps the projects fresh, and shows the view that the address names.

/** @import { Project } from "./lib/types.js" */
import { Refusal, request, takeKey } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { View } from "./lib/view.js";
import { address, frame } from "./parts/frame.js";
import { notice } from "./parts/notice.js";
import { empty } from "./parts/states.js";
import * as avatars from "./views/avatars.js";
import * as checks from "./views/checks.js";
import * as connections from "./views/connections.js";
import * as applied from "./views/history.js";
import * as log from "./views/log.js";
import * as permissions from "./views/permissions.js";
import * as scenes from "./views/scenes.js";
import * as setup from "./views/setup.js";
import * as udon from "./views/udon.js";
import * as waiting from "./views/waiting.js";

const PULSE_MS = 1000;
const PATIENCE_MS = 10_000;
const FIRST = { name: "waiting", title: "Waiting", show: waiting.show };
const VIEWS = [
  FIRST,
  { name: "history", title: "History", show: applied.show },
  { name: "log", title: "Log", show: log.show },
  { name: "scenes", title: "Scenes", show: scenes.show },
  { name: "avatars", title: "Avatars", show: avatars.show },
  { name: "udon", title: "Udon tests", show: udon.show },
  { name: "checks", title: "Checks", show: checks.show },
  { name: "connections", title: "Connections", show: connections.show },
  { name: "permissions", title: "Permissions", show: permissions.show },
  { name: "setup", title: "Set-up", show: setup.show },
];

const page = frame(VIEWS);
/** @type {Project[] | "locked" | null} */
let known = null;
/** @type {{key: string, view?: View} | null} */
let open = null;

function render() {
  if (known === null) return;
  if (known === "locked") {
    const how = "prints one. A link lasts as long as the process that printed it.";
    return explain("Locked", "This page opens only from its private link", how);
  }
  const asked = new URLSearchParams(location.hash.slice(1));
  const kind = VIEWS.find(({ name }) => name === asked.get("view")) ?? FIRST;
  const project = known.find(({ id }) => id === asked.get("project")) ?? known[0];
  if (!project) {
    const how = "in a Unity project's folder shows that project. Others appear here once an agent uses them.";
    return explain("Welcome", "No project yet", how);
  }
  const key = address(project.id, kind.name);
  // So that a change in the list of projects cannot change which one is shown.
  if (location.hash !== key) history.replaceState(null, "", key);
  page.update(known, project, kind);
  if (open?.key === key) return open.view?.update(project);
  const view = new View(h("div"), project);
  replace(key, view.root, view);
  kind.show(view);
}

/**
 * @param {string} title
 * @param {string} state
 * @param {string} how What `scenewright panel` does about it.
 */
function explain(title, state, how) {
  page.update([], undefined, { name: "", title });
  if (open?.key !== title) replace(title, empty(state, h("code", {}, "scenewright panel"), ` ${how}`));
}

/**
 * @param {string} key
 * @param {HTMLElement} content
 * @param {View} [view]
 */
function replace(key, content, view) {
  open?.view?.close();
  open = { key, view };
  fill(notice);
  fill(page.content, content);
  scrollTo(0, 0);
}

async function pulse() {
  try {
    known = (await request("projects", undefined, AbortSignal.timeout(PATIENCE_MS))).projects;
    page.setLost(false);
  } catch (error) {
    const isLocked = error instanceof Refusal && error.status === 401;
    if (isLocked) known = "locked";
    page.setLost(!isLocked);
  }
  setTimeout(pulse, PULSE_MS);
  render();
}

addEventListener("hashchange", () => takeKey().then(render));
await takeKey();
pulse();
