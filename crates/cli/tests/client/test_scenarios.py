"""Recording, replaying and exploring the stand-in's test game, and its operators on the gameplay surface."""

import base64
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
from harness import STATELESS_ERA, Json, Project
from mcp_types import ImageContent
from stand_in import SOURCES, linked, new_demo, on_stdio, read_only, running, text


@pytest.fixture(scope="module")
def playing(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Project]:
    project = new_demo(tmp_path_factory.mktemp("scenarios"), "Stand-in")
    with linked(project), running(project, "game", [SOURCES / "game"], "-freeze", "0"):
        yield project


def replay(project: Project, *steps: Json, status: int, **keys: Any) -> Json:
    file = project.home / "test.scenario.json"
    file.write_text(json.dumps({"version": 1, "scene": "Faults", "steps": steps, **keys}))
    (result,) = project.cli("game", "run", str(file), status=status)["scenarios"]
    failure: Json = result.get("failure", {})
    return failure


def click(name: str, **args: Any) -> Json:
    return {"op": "click", "args": {"name": name, **args}}


def test_a_replay_fails_for_each_cause_and_names_it(playing: Project) -> None:
    thrown = replay(playing, click("Twin", index=1), click("Throw"), status=1)
    assert (thrown["step"], "the button broke" in thrown["message"]) == (2, True)
    assert replay(playing, click("Throw"), allow_errors=["button broke"], status=0) == {}
    assert "covered by /Canvas/Cover" in replay(playing, click("Covered", timeout=0), status=1)["message"]
    sum_is = {"op": "call_tool", "args": {"name": "add", "arguments": {"a": 2}}}
    wrong = replay(playing, sum_is | {"expect": {"value": 3}}, sum_is | {"expect": {"value": 4}}, status=1)
    assert (wrong["step"], wrong["message"]) == (2, "`value` is 3, not 4.")
    assert "Nowhere" in replay(playing, click("Twin"), scene="Nowhere", status=1)["doing"]


def test_a_run_that_is_refused_leaves_no_green_report(playing: Project) -> None:
    report = playing.root / "refused.xml"
    report.write_text('<testsuites errors="0"/>')
    assert playing.cli("game", "run", "Absent", "--junit", str(report), status=2)["error"]["code"] == "not_found"
    assert 'errors="1"' in report.read_text()
    for taken in ("Assets/Scenarios/Win.scenario.json", "Assets/results.xml"):
        playing.cli("game", "run", "--junit", taken, status=2)


def test_a_recording_has_stable_targets_and_only_what_was_done(playing: Project) -> None:
    playing.cli("game", "load-scene", "Faults")
    playing.cli("game", "record", "start")
    twins = playing.cli("game", "find", "Twin")["objects"]
    playing.cli("game", "click", "--id", str(twins[1]["id"]))
    playing.cli("game", "click", "Covered", "--timeout", "0", status=2)
    playing.cli("game", "call-tool", "get_score")
    playing.cli("game", "wait", "--text", "never", "--timeout", "0", status=1)
    playing.cli("game", "wait", "--text", "second twin")
    playing.cli("game", "call-tool", "say", '{"text": "hello"}')
    recording = playing.cli("game", "record", "stop")
    assert [step["op"] for step in recording["steps"]] == ["click", "wait", "call_tool"]
    assert recording["steps"][0]["args"] == {"path": "/Canvas/Twin", "index": 1}
    assert ["wait" in warning for warning in recording["warnings"]] == [True, True]
    assert replay(playing, *recording["steps"], status=0) == {}
    assert playing.cli("game", "record", "show")["total"] == 3


def test_explore_gives_the_shortest_way_to_an_error(playing: Project) -> None:
    flags = ["game", "explore", "--scene", "Faults", "--seed", "3", "--avoid", "leave"]
    found = playing.cli(*flags, status=1)
    assert ("the button broke" in found["failure"]["message"], found["repeats"]) == (True, True)
    assert found["actions"] > 1
    assert [step["args"].get("path") for step in found["scenario"]["steps"]] == ["/Canvas/Throw", None]
    assert Path(found["screenshot"]).is_file()
    (again,) = playing.cli("game", "run", found["file"], status=1)["scenarios"]
    assert again["failure"]["message"] == found["failure"]["message"]
    # The same seed comes to it with the same action.
    assert playing.cli(*flags, "--actions", str(found["actions"] - 1))["status"] == "done"
    assert playing.cli(*flags, "--actions", str(found["actions"]), "--allow-error", "broke")["status"] == "done"


def test_explore_uses_every_kind_of_control_and_refuses_a_game_with_none(playing: Project) -> None:
    assert playing.cli("game", "explore", "--scene", "Controls", "--seed", "1", "--actions", "25")["objects"] > 8
    assert playing.cli("game", "explore", "--scene", "Devices", "--keys", "w,space", "--actions", "3")["actions"] == 3
    assert "wobble" in playing.cli("game", "explore", "--keys", "wobble", status=2)["error"]["message"]
    assert "offers no action" in playing.cli("game", "explore", "--scene", "Empty", status=2)["error"]["message"]


def test_a_replay_ends_when_the_person_forbids_changes(playing: Project) -> None:
    began = playing.cli("game", "log")["last"]
    say = {"op": "call_tool", "args": {"name": "say", "arguments": {"text": "replaying"}}}
    with ThreadPoolExecutor() as pool:
        ended = pool.submit(replay, playing, say, click("Throw") | {"pause": 60}, status=1)
        playing.cli("game", "wait", "--text", "replaying", "--timeout", "60")
        with read_only(playing):
            assert "cancelled" in ended.result()["message"]
    assert [entry["message"] for entry in playing.cli("game", "log", "--after", str(began))["entries"]] == ["replaying"]


async def test_the_gameplay_surface_has_every_operator(playing: Project) -> None:
    playing.cli("game", "load-scene", "Controls")
    async with on_stdio(playing, STATELESS_ERA, "--surface", "gameplay", "--namespace", "") as client:

        async def invoke(operator: str, name: str, is_error: bool = False, **args: Any) -> str:
            arguments = {"operatorName": operator, "name": name, "operatorArgs": json.dumps(args)}
            return text(await client.call_tool("invoke_action", arguments), is_error)

        async def component(name: str) -> Json:
            found = json.loads(text(await client.call_tool("inspect_game_object", {"name": name, "reachable": False})))
            last: Json = found["components"][-1]
            return last

        cases: list[tuple[str, str, Json, str]] = [
            ("UguiClickOperator", "Click", {}, "clicked 1"),
            ("UguiDoubleClickOperator", "Pad", {}, "double click"),
            ("UguiClickAndHoldOperator", "Pad", {"holdMillis": 300}, "held"),
            ("UguiToggleOperator", "Sound", {"isOn": True}, "sound on"),
            ("UguiTextInputOperator", "Name", {"text": "Ada"}, "name Ada"),
            ("UguiTextInputOperator", "Name", {"text": ""}, "name "),
            ("UguiSwipeOperator", "Pad", {"direction": [1, 0], "swipeSpeed": 0}, "swiped (200.00, 0.00)"),
            ("UguiDragAndDropOperator", "Pad", {"destination": [180, 440], "dragSpeed": 5000}, "swiped (100.00, 0.00)"),
            ("UguiDragAndDropOperator", "Card", {"destination": {"name": "Slot"}}, "dropped Card on Slot"),
            ("Spin", "Volume", {"turns": 2}, "spun Volume 2"),
        ]
        rows = json.loads(text(await client.call_tool("list_available_actions")))
        listed = {(row["operator"], row["target"]["name"]) for row in rows}
        for operator, name, args, said in cases:
            assert (operator, name) in listed
            await invoke(operator, name, **args)
            assert (await component("Status"))["text"] == said
        await invoke("UguiScrollWheelOperator", "Pad", direction=[0, 1], distance=50)
        assert [(await component("Pad"))[member] for member in ("scrolled", "down")] == ["(0.00, 50.00)", "False"]

        playing.cli("game", "load-scene", "Controls")
        await invoke("UguiDragAndDropOperator", "Card")
        assert (await component("Status"))["text"] == "dropped Card on Slot"

        assert "UguiClickOperator" in await invoke("UguiClikOperator", "Click", True)
        assert "holdMillis" in await invoke("UguiClickAndHoldOperator", "Pad", True, millis=5)
        assert "not a toggle" in await invoke("UguiToggleOperator", "Click", True)
        for arguments, start in [({}, b"\xff\xd8"), ({"format": "PNG", "maxPixels": 100}, b"\x89P")]:
            (image,) = (await client.call_tool("take_screenshot", arguments)).content
            assert isinstance(image, ImageContent)
            assert base64.b64decode(image.data)[:2] == start
