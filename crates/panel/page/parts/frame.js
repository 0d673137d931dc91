// What stands around every view: the project, the list of views, and the state of the connection.

/** @import { Project } from "../lib/types.js" */
import { fill, focus, h, setText, visible } from "../lib/dom.js";
import { liveList } from "../lib/lists.js";
import { capital, count } from "../lib/words.js";
import { notice } from "./notice.js";
import { problem } from "./states.js";

/**
 * @param {string} project
 * @param {string} view
 */
export const address = (project, view) => `#${new URLSearchParams({ project, view })}`;

/** @param {Project} project */
const waiting = (project) => project.waiting.filter((plan) => !plan.running).length;

/** @param {{name: string, title: string}[]} views */
export function frame(views) {
  const [heading, faults, content, badge] = [h("h1"), h("div"), h("div"), h("span", "badge")];
  const [chooser, root, mode] = [h("select", { "aria-label": "Project" }), h("p", "quiet root"), h("a")];
  const [elsewhere, lost] = [h("div", "elsewhere"), h("div", { class: "lost", role: "alert" })];
  const spoken = h("div", { class: "spoken", role: "status" });
  const links = views.map(({ name, title }) => ({ name, link: h("a", {}, title, name === "waiting" && badge) }));
  const nav = fill(
    h("nav", { "aria-label": "Views" }),
    links.map(({ link }) => link),
  );
  const controls = h("div", "controls", h("div", "project", chooser, root), nav, elsewhere);
  const brand = h("p", "brand", h("img", { src: "icon.svg", alt: "" }), "Scenewright");
  const skip = h("button", { class: "skip", onclick: () => focus(heading) }, "Skip to the content");
  const main = h("main", {}, h("header", {}, heading, mode), notice, faults, content);
  fill(document.body, skip, h("aside", {}, brand, controls), main, lost, spoken);

  const idOf = (/** @type {{id: string, text: string}} */ { id }) => id;
  const offer = liveList(chooser, idOf, ({ id, text }) => h("option", { value: id }, text));
  const point = liveList(elsewhere, idOf, ({ id, text }) => h("a", { href: address(id, "waiting") }, text));
  const complain = liveList(faults, JSON.stringify, (fault) => problem(fault));
  let shown = "";
  chooser.addEventListener("change", () => location.assign(address(chooser.value, shown)));

  /**
   * @param {Project[]} projects
   * @param {Project | undefined} project
   * @param {{name: string, title: string}} view
   */
  function update(projects, project, view) {
    shown = view.name;
    const all = projects.reduce((sum, one) => sum + waiting(one), 0);
    document.title = visible(`${all ? `(${all}) ` : ""}${project ? `${project.name} · ` : ""}Scenewright`);
    setText(spoken, all ? `${count(all, "plan")} waiting` : "");
    setText(heading, view.title);
    [controls.hidden, mode.hidden] = [!project, !project];
    complain(project?.faults ?? []);
    setText(root, project?.root ?? "");
    const isTwin = (/** @type {Project} */ one) => projects.some((other) => other !== one && other.name === one.name);
    offer(projects.map((one) => ({ id: one.id, text: isTwin(one) ? one.root : one.name })));
    const others = projects.filter((one) => one !== project && waiting(one) > 0);
    point(others.map((one) => ({ id: one.id, text: `${count(waiting(one), "plan")} waiting in ${one.name}` })));
    if (!project) return;

    if (chooser.value !== project.id) chooser.value = project.id;
    for (const { name, link } of links) {
      link.href = address(project.id, name);
      link.setAttribute("aria-current", name === view.name ? "page" : "false");
    }
    const open = waiting(project) + project.requests.length;
    setText(badge, open ? String(open) : "");
    const { policy } = project;
    setText(mode, policy ? `${capital(policy.mode)} mode${policy.panel_only ? ", panel only" : ""}` : "Mode unknown");
    mode.className = `tag ${!policy || policy.mode === "bypass" ? "bad" : "plain"}`;
    mode.href = address(project.id, "permissions");
  }

  /** @param {boolean} isLost */
  function setLost(isLost) {
    setText(lost, isLost ? "Scenewright does not answer, so this page may be out of date. Trying again…" : "");
    document.body.classList.toggle("stale", isLost);
  }
  return { content, update, setLost };
}
