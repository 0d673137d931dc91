"""The list of tools, reads, plans, progress and refusals."""

import json
import re
from typing import Any

from harness import MAX_REPLY_BYTES, SCENE, STATELESS_ERA, Json, Project, call, reply

WRITERS = {"apply_plan", "confirm_risky_plan", "undo_plan"}


def create(name: str) -> Json:
    return {"tool": "unity_object", "op": "create", "args": {"file": SCENE, "name": name}}


def assert_plain(schema: Any) -> None:
    assert isinstance(schema["type"], str)
    assert not {"$ref", "$defs", "anyOf", "oneOf", "allOf", "additionalProperties"} & schema.keys()
    for inner in [schema["items"]] if schema["type"] == "array" else schema.get("properties", {}).values():
        assert_plain(inner)


async def test_the_list_keeps_within_client_limits(empty: Project, era: str) -> None:
    async with empty.client(era) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    families = {row["tool"] for row in empty.cli("tools")["operations"]}
    assert tools.keys() == families | WRITERS | {"plan_batch", "find_operation"}
    assert len(tools) < 30
    for name, tool in tools.items():
        assert re.fullmatch("[a-z_]{1,40}", name)
        assert len(tool.model_dump_json(by_alias=True, exclude_none=True).encode()) < 4000, name
        assert 0 < len((tool.description or "").encode()) < 2000, name
        assert tool.annotations
        assert tool.annotations.read_only_hint == (name not in WRITERS | {"unity_game"})
        assert_plain(tool.input_schema)
    assert tools["confirm_risky_plan"].meta == {"anthropic/requiresUserInteraction": True}


async def test_a_client_that_probes_gets_the_newest_protocol(empty: Project) -> None:
    async with empty.client("auto") as client:
        assert client.protocol_version == STATELESS_ERA
        assert client.server_info
        assert client.server_info.name == "scenewright"
        assert 0 < len((client.instructions or "").encode()) < 2000


async def test_outside_a_project_calls_say_what_to_do(empty: Project, era: str) -> None:
    async with empty.client(era) as client:
        refusal = await call(client, "unity_scene", op="hierarchy", args={"file": SCENE})
        assert "--project" in refusal["error"]["next_step"]
        manual = await call(client, "unity_scene", op="describe", args={"op": "hierarchy"})
        assert manual == empty.cli("describe", "unity_scene", "hierarchy")
        found = await call(client, "find_operation", query="add a component", limit=1)
        assert [row["op"] for row in found["operations"]] == ["add_component"]

        empty.cli("demo", ".")
        assert await call(client, "unity_scene", op="hierarchy", args={"file": SCENE}) == empty.cli("tree", SCENE)


async def test_refusals_are_normal_replies_with_the_accepted_names(game: Project, era: str) -> None:
    cases: list[tuple[str, Json, str]] = [
        ("unity_scenes", {"op": "hierarchy"}, "unity_scene"),
        ("unity_scene", {}, "hierarchy"),
        ("unity_scene", {"op": "heirarchy"}, "hierarchy"),
        ("unity_scene", {"op": "hierarchy", "file": SCENE}, "args"),
        ("unity_scene", {"op": "hierarchy", "args": {"flie": SCENE}}, "file"),
        ("unity_object", {"op": "component_values", "args": {"file": SCENE, "object": "/Plyer"}}, "/Player"),
        ("plan_batch", {"steps": [create("A") | {"op": "craete"}]}, "create"),
        ("apply_plan", {"id": "1"}, "plan_id"),
    ]
    async with game.client(era) as client:
        for tool, arguments, accepted in cases:
            refusal = await call(client, tool, **arguments)
            assert refusal["status"] == "refused"
            assert accepted in refusal["error"]["accepted"], refusal
        assert (await call(client, "apply_plan", plan_id=7))["error"]["code"] == "invalid"


async def test_json_inside_a_string_is_taken_as_meant(game: Project, era: str) -> None:
    async with game.client(era) as client:
        assert (await call(client, "unity_scene", op="hierarchy", args=json.dumps({"file": SCENE})))["total"] == 14
        step = create("Wall") | {"args": json.dumps(create("Wall")["args"])}
        assert "Wall" in (await call(client, "plan_batch", steps=json.dumps([step]), keep=None))["text"]


async def test_a_feature_is_planned_applied_and_undone_with_progress(game: Project, era: str) -> None:
    before = game.snapshot()
    reported: list[float] = []

    async def note(progress: float, total: float | None, message: str | None) -> None:
        reported.append(progress)

    async with game.client(era) as client:
        plan = reply(await client.call_tool("plan_batch", {"steps": list(map(create, "ABC"))}, None, note))
        assert plan["plan_id"] in plan["text"]
        assert game.snapshot() == before
        assert len(reported) >= 3
        assert reported == sorted(set(reported))

        reported.clear()
        assert reply(await client.call_tool("apply_plan", {}, None, note))["text"].startswith("done")
        assert reported
        assert reported == sorted(set(reported))
        assert game.cli("tree", SCENE)["total"] == 17

        assert (await call(client, "undo_plan"))["status"] == "done"
    assert game.snapshot() == before


async def test_each_server_is_its_own_client(game: Project, era: str) -> None:
    before = game.snapshot()
    async with game.client(era) as first, game.client(era) as second:
        await call(first, "plan_batch", steps=[create("Mine")])
        assert (await call(second, "apply_plan"))["status"] == "refused"
        assert (await call(second, "undo_plan"))["status"] == "refused"
        assert game.snapshot() == before
        await call(second, "plan_batch", steps=[create("Theirs")])
        assert "Mine" in (await call(first, "apply_plan"))["text"]


async def test_a_failed_apply_is_an_error_and_says_where(game: Project, era: str) -> None:
    orphan = create("Roof") | {"args": {"file": SCENE, "name": "Roof", "parent": "/No"}}
    async with game.client(era) as client:
        await call(client, "plan_batch", steps=[create("Wall"), orphan], keep=True)
        result = await client.call_tool("apply_plan", {})
    assert result.is_error
    assert result.structured_content["text"].startswith("FAILED at step 2 of 2")


async def test_replies_stay_small_and_pages_add_up(game: Project) -> None:
    async with game.client(STATELESS_ERA) as client:
        await call(client, "plan_batch", steps=[create(f"Stone {number}") for number in range(300)])
        replies = [await call(client, "apply_plan"), await call(client, "find_operation", query="asset object scene")]
        for row in game.cli("tools")["operations"]:
            replies.append(await call(client, row["tool"], op="describe"))
            replies.append(await call(client, row["tool"], op="describe", args={"op": row["op"]}))
        pages = [await call(client, "unity_scene", op="hierarchy", args={"file": SCENE})]
        while cursor := pages[-1]["next_cursor"]:
            pages.append(await call(client, "unity_scene", op="hierarchy", args={"file": SCENE, "cursor": cursor}))
    assert len(pages) > 1
    assert len({row["id"] for page in pages for row in page["objects"]}) == pages[0]["total"] == 314
    for each in replies + pages:
        assert each.get("status") != "refused", each
        assert len(json.dumps(each, separators=(",", ":"))) < MAX_REPLY_BYTES


async def test_every_tool_describes_itself_and_an_unknown_op_runs_nothing(game: Project, era: str) -> None:
    before = game.snapshot()
    async with game.client(era) as client:
        plan_id = (await call(client, "plan_batch", steps=[create("Wall")]))["plan_id"]
        for tool in (await client.list_tools()).tools:
            assert {"op", "args"} <= tool.input_schema["properties"].keys()
            assert set(tool.input_schema.get("required", [])) <= {"op"}
            assert (await call(client, tool.name, op="describe"))["tool"] == tool.name
        for name in WRITERS:
            refusal = await call(client, name, op="plan", args={"plan_id": plan_id})
            assert "describe" in refusal["error"]["accepted"]
        twice = await call(client, "apply_plan", plan_id=plan_id, args={"plan_id": "0" * 12})
        assert twice["error"]["code"] == "invalid"
        assert game.snapshot() == before
        assert (await call(client, "apply_plan"))["plan_id"] == plan_id


async def test_arguments_may_be_wrapped_and_empty_text_is_absent(game: Project, era: str) -> None:
    before = game.snapshot()
    async with game.client(era) as client:
        found = await call(client, "find_operation", op="search", args={"query": "add a component", "cursor": ""})
        assert found["operations"][0]["op"] == "add_component"
        assert (await call(client, "unity_scene", op="hierarchy", args={"file": SCENE, "cursor": ""}))["total"] == 14
        await call(client, "plan_batch", op="plan_batch", args={"steps": [create("Wall")]})
        assert "needs `plan_id`" in (await call(client, "confirm_risky_plan", plan_id=""))["text"]
        plan_id = (await call(client, "apply_plan", op="apply", args={"plan_id": ""}))["plan_id"]
        assert game.snapshot() != before
        assert (await call(client, "undo_plan", args={"plan_id": plan_id}))["status"] == "done"
    assert game.snapshot() == before


async def test_after_a_refused_change_an_apply_with_no_id_is_refused(game: Project, era: str) -> None:
    cases: list[tuple[str, Json]] = [
        ("unity_object", {"op": "create", "args": {"file": SCENE, "name": "A", "parent": "/No"}}),
        ("unity_object", {"op": "create", "file": SCENE}),
        ("unity_object", {"op": "craete"}),
        ("unity_objects", {"op": "create"}),
        ("plan_batch", {"steps": "none"}),
    ]
    before = game.snapshot()
    async with game.client(era) as client:
        for tool, arguments in cases:
            await call(client, "plan_batch", steps=[create("Wall")])
            cause = (await call(client, tool, **arguments))["error"]["message"]
            assert cause in (await call(client, "apply_plan"))["error"]["message"]
        assert game.snapshot() == before
        await call(client, "plan_batch", steps=[create("Wall")])
        assert (await call(client, "unity_scene", op="hierarchy", file=SCENE))["status"] == "refused"
        assert (await call(client, "apply_plan"))["status"] == "done"
