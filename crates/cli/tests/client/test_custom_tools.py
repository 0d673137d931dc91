"""The custom tools of a stand-in game and editor: through our tool, the surfaces and the HTTP routes."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from http.client import HTTPConnection
from typing import Any

import anyio
import pytest
from harness import HANDSHAKE_ERA, STATELESS_ERA, Json, Person, Project, call
from mcp import Client
from mcp.client.sse import sse_client
from mcp_types import TextResourceContents, ToolListChangedNotification
from stand_in import PATIENCE_SECONDS, SOURCES, linked, new_demo, on_stdio, read_only, running, serving, text

GAMEPLAY = ("--surface", "gameplay")
GAME = [SOURCES / "game"]


@pytest.fixture(scope="module")
def both(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Project]:
    project = new_demo(tmp_path_factory.mktemp("tools"), "Stand-in")
    project.cli("setup", "--unity-package", "--yes")
    editor = running(project, "editor", [SOURCES / "editor-tools"], "-dataPath", str(project.root / "Assets"))
    with linked(project), running(project, "game", GAME), editor:
        yield project


def request(served: Json, method: str, path: str, body: str | None = None) -> tuple[int, Json]:
    connection = HTTPConnection("127.0.0.1", served["port"], timeout=PATIENCE_SECONDS)
    connection.request(method, path, body, {} if body is None else {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, json.load(response)


async def names(client: Client) -> list[str]:
    return [tool.name for tool in (await client.list_tools()).tools]


async def resource(client: Client, uri: str) -> str:
    assert uri in [listed.uri for listed in (await client.list_resources()).resources]
    (contents,) = (await client.read_resource(uri)).contents
    assert isinstance(contents, TextResourceContents)
    return contents.text


async def test_our_tool_lists_calls_and_gates_them(both: Project) -> None:
    async with both.client(STATELESS_ERA, elicitation_callback=Person(["accept"])) as client:

        async def game(op: str, **args: Any) -> Json:
            return await call(client, "unity_game", op=op, args=args)

        listed = await game("tools")
        assert {("game", "add"), ("editor", "paths.bake")} <= {(tool["of"], tool["name"]) for tool in listed["tools"]}
        assert (await game("call_tool", name="add", arguments={"a": "2", "b": 5}))["value"] == 7
        assert (await game("read_resource", uri="game://rules"))["value"] == "Click three coins."
        for name, code in [("cheat", "forbidden"), ("paths.wipe", "forbidden"), ("paths.bake", "needs_approval")]:
            assert (await game("call_tool", name=name))["error"]["code"] == code
        assert (await game("run_editor_tool", name="paths.wipe"))["error"]["code"] == "forbidden"
        thrown = await client.call_tool("unity_game", {"op": "call_tool", "args": {"name": "fail"}})
        assert "the tool broke" in text(thrown, is_error=True)

        bakes = (await game("call_tool", name="paths.count"))["value"]["bakes"]
        plan = await game("run_editor_tool", name="paths.bake")
        assert plan["risk"] == "risky"
        for _ in range(2):
            assert (await call(client, "apply_plan", plan_id=plan["plan_id"]))["status"] == "done"
        with read_only(both):
            assert (await game("call_tool", name="paths.count"))["value"]["bakes"] == bakes + 1
            assert (await game("call_tool", name="add", arguments={"a": 1}))["value"] == 2
            refused: list[tuple[str, Json]] = [
                ("call_tool", {"name": "say", "arguments": {"text": "forbidden"}}),
                ("record", {"action": "start", "restart": True}),
                ("explore", {}),
                ("run", {}),
            ]
            for op, args in refused:
                assert (await game(op, **args))["error"]["code"] == "forbidden"
    assert "forbidden" not in json.dumps(both.cli("game", "log"))


def test_each_is_a_route_behind_the_same_gate(both: Project) -> None:
    with serving(both) as served:
        assert "/tools/paths.count" in [tool["path"] for tool in request(served, "GET", "/tools")[1]["tools"]]
        assert request(served, "GET", "/tools/add?a=2&b=3") == (200, {"value": 5})
        assert request(served, "POST", "/projects/game/tools/get_score", "") == (200, {"value": {"total": 0}})
        assert request(served, "POST", "/tools/say", '{"text": "by route"}') == (200, {"value": None})
        before = request(served, "GET", "/tools/paths.count")
        for method, path, body, status in [
            ("GET", "/tools/say?text=refused", None, 405),
            ("POST", "/tools/say", None, 415),
            ("POST", "/tools/say", "[1]", 400),
            ("POST", "/tools/add", '{"a": "many"}', 400),
            ("POST", "/tools/cheat", "{}", 403),
            ("POST", "/tools/paths.bake", "{}", 403),
            ("POST", "/tools/absent", "{}", 404),
            ("POST", "/tools/fail", "{}", 500),
        ]:
            assert request(served, method, path, body)[0] == status, path
        with read_only(both):
            assert request(served, "POST", "/tools/say", '{"text": "refused"}')[0] == 403
        assert request(served, "GET", "/tools/paths.count") == before
    log = json.dumps(both.cli("game", "log"))
    assert ["by route" in log, "refused" in log, "cheated" in log] == [True, False, False]


async def test_an_editors_appear_on_the_vrchat_surface(both: Project) -> None:
    person = Person(["decline", "accept", "accept"])
    async with on_stdio(both, HANDSHAKE_ERA, "--surface", "vrchat", elicitation_callback=person) as client:
        listed = await names(client)
        assert listed[49:] == ["load_plugin", "paths.bake", "paths.break", "paths.count"]
        bakes = (await call(client, "paths_count"))["bakes"]
        assert "said no" in text(await client.call_tool("paths.bake"), is_error=True)
        assert (await call(client, "paths.bake"))["result"] == bakes + 1
        assert json.loads(await resource(client, "mcp://my-report")) == {"bakes": bakes + 1}
        assert "the bake broke" in text(await client.call_tool("paths.break"), is_error=True)
        assert "disabled" in text(await client.call_tool("paths.wipe"), is_error=True)

        await client.call_tool("load_plugin")
        refreshed = await call(client, "mcp.refresh_tools")
        assert set(refreshed["tools"]) - set(listed) == {"data_path"}
        assert ["mcp.get_status" in warning for warning in refreshed["warnings"]] == [True]
        assert text(await client.call_tool("data_path")).endswith("Assets")


async def test_a_game_renames_and_disables_the_gameplay_tools(both: Project) -> None:
    async with on_stdio(both, HANDSHAKE_ERA, *GAMEPLAY) as client:
        listed = await names(client)
        assert listed[:2] == ["mygame.list_scenes", "mygame.list_available_actions"]
        assert ["mygame.add" in listed, "mygame.cheat" in listed, "mygame.paths.count" in listed] == [
            True,
            False,
            False,
        ]
        assert text(await client.call_tool("mygame.get_player_status")) == '{"hp": 3}'
        assert await resource(client, "game://rules") == "Click three coins."
        await client.call_tool("mygame.configure", {"prefix": "quest", "disabled": "quest.list_scenes"})
        assert (await names(client))[0] == "quest.list_available_actions"
        for name in ("quest.list_scenes", "mygame.list_scenes", "LIST_SCENES", "quest.cheat"):
            assert (await client.call_tool(name)).structured_content["error"]["code"] == "permission_denied"
        await client.call_tool("quest_configure", {"prefix": "mygame"})
        with read_only(both):
            refused = await client.call_tool("invoke_action", {"operatorName": "UguiClickOperator", "name": "Start"})
            assert refused.structured_content["error"]["mode"] == "readonly"
        assert "Menu" in text(await client.call_tool("mygame.list_scenes"))


async def test_the_first_list_waits_for_a_game_that_is_dialling(both: Project) -> None:
    both.cli("link", "stop")
    async with on_stdio(both, HANDSHAKE_ERA, *GAMEPLAY) as client:
        assert "mygame.add" in await names(client)


@pytest.mark.parametrize("era", [HANDSHAKE_ERA, STATELESS_ERA])
@pytest.mark.parametrize("way", ["stdio", "http"])
async def test_a_client_hears_of_a_new_tool(both: Project, way: str, era: str) -> None:
    await expect_news(both, way, era)


async def test_a_client_on_the_older_transport_hears_of_it_too(both: Project) -> None:
    await expect_news(both, "sse", HANDSHAKE_ERA)


async def expect_news(project: Project, way: str, era: str) -> None:
    tool, told = f"new_{way}_{era}", anyio.Semaphore(0)

    async def hear(message: object) -> None:
        if isinstance(message, ToolListChangedNotification):
            told.release()

    async with connected(project, way, era, message_handler=hear) as client:
        assert f"mygame.{tool}" not in await names(client)
        with anyio.fail_after(PATIENCE_SECONDS):
            if era == STATELESS_ERA:
                async with client.listen(tools_list_changed=True) as events:
                    project.cli("game", "call-tool", "offer", json.dumps({"name": tool}))
                    await anext(aiter(events))
            else:
                # The first list may have been news too.
                await anyio.sleep(0.3)
                while told.value:
                    await told.acquire()
                project.cli("game", "call-tool", "offer", json.dumps({"name": tool}))
                await told.acquire()
        assert f"mygame.{tool}" in await names(client)


@asynccontextmanager
async def connected(project: Project, way: str, era: str, **options: Any) -> AsyncIterator[Client]:
    if way == "stdio":
        async with on_stdio(project, era, *GAMEPLAY, **options) as client:
            yield client
        return
    with serving(project, *GAMEPLAY) as served:
        async with Client(sse_client(served["sse"]) if way == "sse" else served["url"], mode=era, **options) as client:
            yield client
