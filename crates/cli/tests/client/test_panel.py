"""The panel in a real browser, beside agents and command lines in other processes."""

import json
import shutil
from collections.abc import AsyncIterator
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import pytest
from editor import open_editor
from harness import HANDSHAKE_ERA, SCENE, Json, Project, call
from panel import Tab, installed_browser, open_tab, serving
from playwright.async_api import Browser, expect

FOX = Path(__file__).parents[3] / "avatar/tests/fixtures/fox"
SCOREBOARD = Path(__file__).parents[4] / "examples/udon"
# Clicks Approve in the instant that it appears, as the second half of a double click would.
CLICK_AT_ONCE = """() => new MutationObserver((_, observer) => {
    const button = [...document.querySelectorAll("button")].find((button) => button.textContent === "Approve");
    button?.click();
    if (button) observer.disconnect();
}).observe(document.body, {childList: true, subtree: true})"""
# The page's own brightness, and each text with less contrast than the 4.5 that WCAG asks for.
CONTRAST = """() => {
    const pixel = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const luminance = (colours) => {
        for (const colour of ["white", ...colours]) {
            pixel.fillStyle = colour;
            pixel.fillRect(0, 0, 1, 1);
        }
        const linear = (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
        const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map(linear);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
    const hasText = (node) => [...node.childNodes].some((child) => child instanceof Text && child.data.trim());
    const isFaint = (node) => {
        const [back, text] = [behind(node), [...behind(node), getComputedStyle(node).color]].map(luminance);
        return (Math.max(back, text) + 0.05) / (Math.min(back, text) + 0.05) < 4.5;
    };
    const texts = [...document.body.querySelectorAll("*")].filter((node) => node.checkVisibility() && hasText(node));
    return [luminance(behind(document.body)), texts.filter(isFaint).map((node) => node.textContent)];
}"""


@pytest.fixture(scope="module")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="module")
async def browser() -> AsyncIterator[Browser]:
    async with installed_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def demo(tmp_path_factory: pytest.TempPathFactory) -> Path:
    project = Project(tmp_path_factory.mktemp("game"), tmp_path_factory.mktemp("home"))
    project.cli("demo", ".")
    return project.root


@pytest.fixture
def game(empty: Project, demo: Path) -> Project:
    shutil.copytree(demo, empty.root, dirs_exist_ok=True)
    return empty


@pytest.fixture
async def tab(browser: Browser, game: Project) -> AsyncIterator[Tab]:
    with serving(game, "panel", "--no-open") as server:
        async with open_tab(browser, server) as tab:
            await tab.shows("Nothing is waiting")
            yield tab


def plan(project: Project, tool: str, op: str, **args: object) -> str:
    return str(project.cli("call", tool, op, json.dumps(args))["plan_id"])


def ask_to_delete(project: Project, path: str) -> str:
    plan_id = plan(project, "unity_object", "delete", file=SCENE, object=path)
    assert project.cli("apply", status=2)["error"]["code"] == "needs_approval"
    return plan_id


async def test_an_agents_risky_plan_is_approved_and_undone(game: Project, tab: Tab) -> None:
    page, before = tab.page, game.snapshot()
    await tab.go("Permissions")
    await page.get_by_role("checkbox", name="Only this panel").check()
    await tab.button("Save").click()
    await tab.shows("Auto mode, panel only")
    await tab.go("Waiting")
    results: list[Json] = []
    async with game.client(HANDSHAKE_ERA) as agent:

        async def apply() -> None:
            results.append(await call(agent, "apply_plan"))

        await call(agent, "unity_object", op="delete", args={"file": SCENE, "object": "/Ground"})
        async with anyio.create_task_group() as meanwhile:
            meanwhile.start_soon(apply)
            await expect(page.locator(".plan-text .risk").last).to_contain_text("/Ground")
            await expect(page.locator(".object-changes")).to_contain_text("removed/Ground")
            await page.get_by_text("As lines").click()
            await expect(page.locator(".patch .removed", has_text="m_Name: Ground")).to_be_visible()
            await page.get_by_alt_text("before and after").evaluate("picture => picture.decode()")
            await expect(page.get_by_role("list", name="Waiting plans")).not_to_contain_text("Only planned")
            assert game.snapshot() == before
            await tab.button("Approve").click()
            await tab.shows("Applied: ")
        assert results[0]["status"] == "done"
        assert b"m_Name: Ground" not in (game.root / SCENE).read_bytes()
        await tab.go("Connections")
        await tab.shows("MCP on stdio")

    await tab.go("History")
    await tab.shows("MCP on stdio")
    await page.get_by_role("button", name="Undo: ").click()
    await expect(page.get_by_role("dialog")).to_contain_text("/Ground")
    await tab.button("Undo").click()
    await tab.shows("Undone: ")
    assert game.snapshot() == before
    await expect(page.get_by_role("button", name="Undo: ")).to_have_count(0)


async def test_a_key_press_never_says_yes_to_another_plan(game: Project, tab: Tab) -> None:
    page, before = tab.page, game.snapshot()
    await page.evaluate(CLICK_AT_ONCE)
    ask_to_delete(game, "/Sun")
    await expect(tab.button("Approve")).to_be_enabled()
    await tab.button("Approve").focus()

    second = ask_to_delete(game, "/Ground")
    await tab.shows("no longer waits")
    await page.keyboard.press("Enter")
    await expect(tab.button("Approve")).to_have_count(0)

    await page.get_by_role("button", name="/Ground").press("Enter")
    await expect(tab.button("Deny")).to_be_visible()
    await page.keyboard.press("Tab")
    await page.keyboard.type("Keep the floor")
    await page.keyboard.press("Tab")
    await page.keyboard.press("Enter")
    await tab.shows("Denied: ")
    assert "Keep the floor" in game.cli("apply", second, "--yes", status=2)["text"]
    assert game.snapshot() == before


async def test_a_command_that_waits_is_approved_and_undone_by_keyboard(game: Project, tab: Tab) -> None:
    page, before = tab.page, game.snapshot()
    plan(game, "unity_object", "delete", file=SCENE, object="/Sun")
    async with anyio.create_task_group() as meanwhile:
        meanwhile.start_soon(anyio.to_thread.run_sync, game.cli, "apply", "--wait", "60")
        await expect(page.get_by_role("list", name="Waiting plans")).to_contain_text("command line", ignore_case=True)
        await tab.tab_to(tab.button("Approve"))
        await page.keyboard.press("Enter")
    assert b"m_Name: Sun" not in (game.root / SCENE).read_bytes()
    for control in (page.get_by_role("link", name="History"), page.get_by_role("button", name="Undo: ")):
        await tab.tab_to(control)
        await page.keyboard.press("Enter")
    await tab.tab_to(tab.button("Undo"))
    await page.keyboard.press("Space")
    await tab.shows("Undone: ")
    assert game.snapshot() == before


async def test_every_view_is_legible_in_light_and_dark(game: Project, tab: Tab) -> None:
    (game.root / "Assets/Loose.txt").write_text("no meta file")
    plan(game, "unity_object", "create", file=SCENE, name="Wall")
    game.cli("apply")
    ask_to_delete(game, "/Sun")
    views = {"Waiting": "As lines", "History": "Applied", "Log": "delete", "Scenes": "Main Camera"}
    views |= {"Checks": "Loose.txt", "Connections": "editor", "Permissions": "Bypass", "Set-up": "Hermes"}
    views |= {"Avatars": "No avatars", "Udon tests": "No results"}
    await expect(tab.page.get_by_role("navigation").get_by_role("link")).to_have_count(len(views))
    for view, text in views.items():
        await tab.go(view)
        await tab.shows(text)
        for scheme in ("light", "dark"):
            await tab.page.emulate_media(color_scheme=scheme)
            brightness, faint = await tab.page.evaluate(CONTRAST)
            assert (brightness > 0.5, faint) == (scheme == "light", []), (view, scheme)


async def test_project_text_is_only_text(game: Project, tab: Tab) -> None:
    name = "<img src=x onerror=alert(1)>\u202egnp.\u200b"
    spelled_out = r"<img src=x onerror=alert(1)>\u{202e}gnp.\u{200b}"
    plan(game, "unity_object", "create", file=SCENE, name=name)
    game.cli("apply")
    ask_to_delete(game, f"/{name}")
    await expect(tab.page.locator(".object-changes")).to_contain_text(spelled_out)
    for view in ("Waiting", "History", "Scenes"):
        await tab.go(view)
        await tab.shows(spelled_out)
        assert not {"\u202e", "\u200b"} & set(await tab.page.content())
        await expect(tab.page.locator("img[src=x]")).to_have_count(0)


async def test_the_views_follow_the_project(game: Project, tab: Tab) -> None:
    page = tab.page
    await tab.go("Scenes")
    for key in ("End", "ArrowUp", "ArrowLeft"):
        await page.get_by_role("tree").press(key)
    await expect(page.get_by_role("treeitem", selected=True)).to_have_text("Start")
    await page.get_by_role("searchbox", name="Filter").fill("rigidbody")
    await page.get_by_role("treeitem", name="/Player").click()
    await tab.shows("(0, 0.5, 0)")

    await tab.go("Log")
    game.cli("tree", SCENE)
    first = page.locator("summary", has_text="hierarchy")
    await first.focus()
    game.cli("show", SCENE, "/Nobody", status=2)
    await expect(page.locator("summary").first).to_contain_text("refused")
    await expect(first).to_be_focused()

    (game.root / "Assets/Loose.txt").write_text("no meta file")
    await tab.go("Checks")
    await tab.shows("Assets/Loose.txt")

    with open_editor(game, SCENE) as editor:
        await tab.go("Connections")
        await expect(page.get_by_role("row", name=editor.id)).to_contain_text("Ready")

    await page.set_viewport_size({"width": 340, "height": 700})
    assert await page.evaluate("document.documentElement.scrollWidth") <= 340


async def test_udon_tests_run_and_show_a_sync_bug_and_a_profile(browser: Browser, empty: Project) -> None:
    shutil.copytree(SCOREBOARD, empty.root / "Assets", dirs_exist_ok=True)
    script = empty.root / "Assets/Scoreboard.cs"
    script.write_text(script.read_text().replace("RequestSerialization();", 'name = "<img src=x>";'))
    with serving(empty, "panel", "--no-open") as server:
        async with open_tab(browser, server) as tab:
            await tab.go("Udon tests")
            await tab.button("Run and profile").click()
            await tab.shows("3 failed")
            await tab.page.reload()
            for text in ("player 2 sends Scoreboard.Add(1)", "in the world of player 2", 'name = "<img src=x>";'):
                await tab.shows(text)
            await expect(tab.page.locator("img[src=x]")).to_have_count(0)
            for scheme in ("light", "dark"):
                await tab.page.emulate_media(color_scheme=scheme)
                assert (await tab.page.evaluate(CONTRAST))[1] == []


async def test_an_avatar_shows_its_ranks_bits_menu_and_picture(browser: Browser, empty: Project) -> None:
    shutil.copytree(FOX, empty.root, dirs_exist_ok=True)
    face = empty.root / "Assets/Face.asset"
    again = '  - name: "<b>Again"\n    type: 103\n    subMenu: {fileID: 11400000}\n'
    markup = '  - name: Odd\n    type: 102\n    parameter:\n      name: "<img src=x>\\u202E"\n'
    face.write_text(face.read_text() + again + markup)
    with serving(empty, "panel", "--no-open") as server:
        async with open_tab(browser, server) as tab:
            page = tab.page
            await tab.go("Avatars")
            await tab.shows("9 of 256")
            await page.get_by_role("combobox", name="File").select_option("/Fox Plus in Assets/Fox Plus.prefab")
            await expect(page.get_by_role("progressbar")).to_have_attribute("value", "11")
            await expect(page.locator(".rank")).to_have_text(["Excellent", "Medium"])
            await tab.shows("Material slots from 2 to 1")
            await expect(page.locator(".menu .menu strong")).to_have_text(["Smile", "Again", "Odd", "眼镜"])
            for text in ("Leads back to Face", r"<img src=x>\u{202e} = 0", "マフラー Toggle"):
                await tab.shows(text)
            await expect(page.locator("img[src=x], .menu b")).to_have_count(0)
            await page.get_by_alt_text("Fox Plus.prefab").evaluate("picture => picture.decode()")
            for scheme in ("light", "dark"):
                await page.emulate_media(color_scheme=scheme)
                assert (await page.evaluate(CONTRAST))[1] == []

            (empty.root / "Assets/Body.asset").unlink()
            await tab.button("Reload").click()
            await expect(page.locator(".rank")).to_have_text(["Unknown", "Good at best"])
            await page.set_viewport_size({"width": 340, "height": 700})
            assert await page.evaluate("document.documentElement.scrollWidth") <= 340


async def test_permissions_hold_for_one_project_and_every_process(game: Project, tab: Tab, demo: Path) -> None:
    page, other = tab.page, Project(game.root.with_name("other"), game.home)
    shutil.copytree(demo, other.root)
    await tab.go("Permissions")
    await page.get_by_role("radio", name="Approval").check()
    await page.get_by_role("combobox", name="Operation").fill("unity_object.delete")
    await tab.button("Add").click()
    await tab.button("Save").click()
    await tab.shows("Approval mode")
    plan(game, "unity_object", "delete", file=SCENE, object="/Sun")
    game.cli("apply")
    plan(game, "unity_object", "create", file=SCENE, name="Wall")
    game.cli("apply", status=2)

    ask_to_delete(other, "/Sun")
    await page.get_by_role("link", name="1 plan waiting in other").click()
    await tab.shows("Auto mode")
    await tab.button("Approve").click()
    await tab.shows("Applied: ")
    assert b"m_Name: Sun" not in (other.root / SCENE).read_bytes()
    await tab.shows("1 plan waiting in game")


async def test_only_the_private_link_opens_it(browser: Browser, game: Project) -> None:
    with serving(game, "serve") as server:
        address, key = server.link.split("#key=")
        async with open_tab(browser, server) as tab:
            page = tab.page
            await tab.shows("Nothing is waiting")
            assert key not in page.url
            assert not await page.context.cookies()
            await page.reload()
            await tab.go("Log")

            await page.goto(f"{address}#key={key[::-1]}")
            await tab.shows("opens only from its private link")
            assert str(game.root) not in await page.content()
            await page.goto(server.link)
            await tab.shows("Nothing is waiting")

            server.stop()
            await expect(page.get_by_role("alert")).to_contain_text("does not answer")
    assert not [path for path in game.home.rglob("*") if path.is_file() and key.encode() in path.read_bytes()]


async def test_a_client_is_set_up_and_removed(game: Project, tab: Tab) -> None:
    before = game.snapshot()
    await tab.go("Set-up")
    await tab.shows("It has not run yet")
    await tab.button("Set up: Claude Code").click()
    await tab.shows("Set up for Claude Code")
    assert "scenewright" in json.loads((game.root / ".mcp.json").read_text())["mcpServers"]
    script = game.root / "Assets/Scripts/Score.cs"
    sound = script.read_bytes()
    script.write_text("class Score { int a = ; }")
    game.cli("hook", "stop")
    await tab.shows("Errors handed back")
    await tab.shows("Assets/Scripts/Score.cs:1")
    script.write_bytes(sound)
    await tab.button("Remove check: Claude Code").click()
    await tab.shows("Completion check missing")
    await tab.button("Remove: Claude Code").click()
    await expect(tab.button("Remove: Claude Code")).to_have_count(0)
    assert game.snapshot() == before


async def test_a_rest_clients_request_for_the_allowlist_is_the_persons_to_grant(
    browser: Browser, game: Project
) -> None:
    with serving(game, "serve", "--rest") as server:
        async with open_tab(browser, server) as tab:
            for button, allowlist in [("Dismiss", []), ("Allow", ["skill.gameobject_delete"])]:
                agent = HTTPConnection(urlsplit(server.link).netloc)
                agent.request(
                    "POST", "/permission/allowlist/add", '{"skill": "gameobject_delete"}', {"X-Agent-Id": "Bot"}
                )
                assert json.load(agent.getresponse())["added"] is False
                agent.close()
                await tab.shows("Bot (REST) asks you to put skill.gameobject_delete on the allowlist")
                await tab.button(button).click()
                await expect(tab.button(button)).to_have_count(0)
                assert game.cli("mode")["allowlist"] == allowlist
