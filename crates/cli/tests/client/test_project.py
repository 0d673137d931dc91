"""Searching, checking, comparing, drawing, compiling and refactoring the demo, with no editor."""

import json
import subprocess
from typing import Any

from harness import ARENA, SCENE, Json, Project, call, picture
from mcp import Client

COIN = "Assets/Prefabs/Coin.prefab"


async def ask(client: Client, tool: str, op: str, **args: Any) -> Json:
    answer = await call(client, tool, op=op, args=args)
    assert answer.get("status") != "refused", answer
    return answer


def column(rows: list[Json], key: str) -> list[Any]:
    return sorted(row[key] for row in rows)


def edit(game: Project, name: str, old: str, new: str) -> None:
    path = game.root / name
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


async def test_the_instructions_name_operations_that_exist(empty: Project) -> None:
    async with empty.client("auto") as client:
        instructions = client.instructions or ""
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    for tool, ops in {
        "unity_project": ["overview", "find_objects", "unused", "check", "diff"],
        "unity_asset": ["references", "replace"],
        "unity_object": ["references", "rename_animated"],
        "unity_script": ["method_references", "rename_field", "compile"],
        "unity_look": ["picture"],
    }.items():
        for op in ops:
            assert op in instructions
            assert op in tools[tool].input_schema["properties"]["op"]["enum"]


async def test_an_agent_gets_from_the_overview_to_an_objects_values(game: Project, era: str) -> None:
    async with game.client(era) as client:
        overview = await ask(client, "unity_project", "overview")
        assert overview["scenes"] == [{"path": SCENE, "build_index": 0}]
        assert overview["types"] == {"Script": 5, "Prefab": 1, "Scene": 1, "TextAsset": 1}
        triggers = await ask(client, "unity_project", "find_objects", component="Collider", values={"isTrigger": True})
        assert column(triggers["objects"], "path") == ["/Coin", "/Game/Coin", "/Game/Coin 2", "/Game/Coin 3"]
        (rich,) = (await ask(client, "unity_project", "find_objects", prefab=COIN, above={"points": 1}))["objects"]
        place = {"file": rich["file"], "object": rich["id"], "component": rich["component"]}
        assert (await ask(client, "unity_object", "component_values", **place))["values"]["points"] == 5
        score = await ask(client, "unity_object", "references", file=SCENE, object="/Game", component="Score")
        assert column(score["references"], "property") == ["score"] * 4


async def test_a_search_asked_again_sees_what_changed_on_disk(game: Project, era: str) -> None:
    scene, copy = game.root / SCENE, game.root / "Assets/Copy.unity"
    async with game.client(era) as client:

        async def users() -> list[str]:
            first, again = [await ask(client, "unity_asset", "references", asset=COIN) for _ in range(2)]
            assert first == again
            return column(first["references"], "object")

        assert await users() == ["/Game/Coin", "/Game/Coin 2", "/Game/Coin 3"]
        edit(game, SCENE, "value: Coin 2", "value: Coin 9")
        assert await users() == ["/Game/Coin", "/Game/Coin 3", "/Game/Coin 9"]
        copy.write_bytes(scene.read_bytes())
        assert len(await users()) == 6
        assert (await ask(client, "unity_project", "unused"))["total"] == 0
        scene.unlink()
        copy.unlink()
        assert await users() == []
        # The build list still wants the scene, and what that used is not known.
        assert (await ask(client, "unity_project", "unused"))["doubtful"] == 1
        scene.with_suffix(".unity.meta").unlink()
        assert column((await ask(client, "unity_project", "unused"))["assets"], "path") == [COIN]


async def test_findings_and_compile_errors_are_answers(game: Project, era: str) -> None:
    async with game.client(era) as client:
        assert (await ask(client, "unity_project", "check"))["counts"]["error"] == 0
        compiled = await ask(client, "unity_script", "compile")
        assert (compiled["level"], compiled["scripts"], compiled["diagnostics"]) == ("syntax", 5, [])

        edit(game, SCENE, "m_TagString: Player", "m_TagString: Hero")
        edit(game, "Assets/Scripts/Coin.cs", "points = 1;", "points = = 1;")
        (finding,) = [row for row in (await ask(client, "unity_project", "check"))["findings"] if row["file"] == SCENE]
        assert finding["rule"] == "undefined-tag"
        assert "Hero" in (game.root / SCENE).read_text().splitlines()[finding["line"] - 1]
        (error,) = (await ask(client, "unity_script", "compile"))["diagnostics"]
        assert (error["file"], error["line"]) == ("Assets/Scripts/Coin.cs", 5)


async def test_a_picture_is_an_image_block_and_writes_nothing(game: Project, era: str) -> None:
    before = game.snapshot()
    async with game.client(era) as client:
        args = {"file": SCENE, "view": "top", "width": 400, "height": 300}
        drawn, size = picture(await client.call_tool("unity_look", {"op": "picture", "args": args}))
        assert size == (drawn["width"], drawn["height"]) == (400, 300)
        assert "layout sketch" in drawn["note"]
        at = {row["path"]: row["at"] for row in drawn["objects"]}
        assert at["/Game/Coin"][0] < at["/Player"][0] < at["/Game/Coin 3"][0]
        assert at["/Game/Coin 2"][1] < at["/Player"][1]

        plan, size = picture(await client.call_tool("plan_batch", json.loads(ARENA.read_bytes()) | {"picture": True}))
        added = [row for row in plan["picture"]["changes"] if row["change"] == "added"]
        assert column(added, "path") == ["/Crate", "/Pillar", "/Wall"]
        assert all(size[0] / 2 < row["box_after"][0] < size[0] for row in added)
    assert game.snapshot() == before


async def test_a_refactor_is_applied_shown_by_diff_and_undone(game: Project, era: str) -> None:
    for command in (["init"], ["add", "."]):
        subprocess.run(["git", "-c", "core.autocrlf=false", *command], cwd=game.root, check=True, capture_output=True)
    async with game.client(era) as client:
        plan = await ask(client, "unity_script", "rename_field", **{"class": "Coin"}, field="points", name="worth")
        assert (await ask(client, "unity_project", "diff"))["total"] == 0
        assert (await call(client, "apply_plan", plan_id=plan["plan_id"]))["status"] == "done"

        rich = await ask(client, "unity_project", "find_objects", values={"worth": 5})
        assert column(rich["objects"], "path") == ["/Game/Coin 3"]
        assert "score.Add(worth);" in (game.root / "Assets/Scripts/Coin.cs").read_text()
        changes = (await ask(client, "unity_project", "diff"))["changes"]
        assert set(column(changes, "file")) >= {SCENE, "Assets/Scripts/Coin.cs"}
        assert any((row.get("property"), row.get("new")) == ("worth", 5) for row in changes), changes
        assert (await ask(client, "unity_project", "check"))["counts"]["error"] == 0

        assert (await call(client, "undo_plan"))["status"] == "done"
        assert (await ask(client, "unity_project", "diff"))["total"] == 0
