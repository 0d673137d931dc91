"""The official client wins the demo through both surfaces. The demo's own scripts and scene run in the stand-in."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import anyio
import pytest
from harness import HANDSHAKE_ERA, SCENE, STATELESS_ERA, Json, Project, call
from mcp import Client
from stand_in import PATIENCE_SECONDS, SOURCES, export_scene, linked, new_demo, running, serving, text

LABEL = "/Canvas/Score Label"
WON = "You win! Score: 7"
WIN = "Assets/Scenarios/Win.scenario.json"


@dataclass
class Demo:
    project: Project
    """The player reads this at each load of the scene."""
    objects: Path
    whole: bytes
    broken: bytes

    def expect_a_test_of_the_game(self, scenario: str) -> None:
        """It passes, and fails once the last coin is worth nothing."""
        assert self.project.cli("game", "run", scenario)["passed"] == 1
        self.objects.write_bytes(self.broken)
        try:
            (result,) = self.project.cli("game", "run", scenario, "--junit", "results.xml", status=1)["scenarios"]
        finally:
            self.objects.write_bytes(self.whole)
        lines = (self.project.root / scenario).read_text().splitlines()
        assert WON in lines[result["failure"]["line"] - 1]
        assert "You win! Score: 2" in result["failure"]["message"]
        assert Path(result["screenshot"]).read_bytes()[:4] == b"\x89PNG"
        (case,) = ElementTree.parse(self.project.root / "results.xml").iter("testcase")
        assert WON in (case.findtext("failure") or "")
        assert case.findtext("system-out") == f"[[ATTACHMENT|{result['screenshot']}]]"


@pytest.fixture(scope="module")
def demo(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Demo]:
    folder = tmp_path_factory.mktemp("demo")
    project, objects = new_demo(folder), folder / "objects.json"
    export_scene(project, objects)
    whole = objects.read_bytes()
    broken = whole.replace(b'"points": 5', b'"points": 0')
    sources = [SOURCES / "scene-file", project.root / "Assets/Scripts"]
    with linked(project), running(project, "game", sources, "-objects", str(objects)):
        yield Demo(project, objects, whole, broken)


def test_the_demos_own_scenario_wins(demo: Demo) -> None:
    (result,) = demo.project.cli("game", "run")["scenarios"]
    assert (Path(result["file"]), result["passed"]) == (Path(WIN), True)
    assert demo.project.cli("game", "inspect", LABEL)["text"] == WON
    assert SCENE in [scene["path"] for scene in demo.project.cli("game", "state")["scenes"]]


async def test_a_win_through_our_tools_replays_as_a_test(demo: Demo) -> None:
    async with demo.project.client(STATELESS_ERA) as client:

        async def game(op: str, **args: Any) -> Json:
            return await call(client, "unity_game", op=op, args=args)

        await game("record", action="start", restart=True)
        covered = await game("click", path="/Game/Coin", timeout=0)
        assert "covered by /Canvas/Menu" in covered["error"]["message"]
        (start,) = (await game("actions"))["actions"]
        await game("click", id=start["id"])
        while coins := (await game("actions"))["actions"]:
            await game("click", id=coins[0]["id"])
            await game("wait", id=coins[0]["id"], until="gone", timeout=30)
        await game("wait", path=LABEL, component="Text", member="text", equals=WON, timeout=1)
        recording = await game("record", action="stop")
        assert (recording["total"], recording["warnings"]) == (8, [])
        plan = await game("save_scenario", path="Assets/Recorded/Ours.scenario.json")
        assert (await call(client, "apply_plan", plan_id=plan["plan_id"]))["status"] == "done"
        assert (await game("run", path="Assets/Recorded"))["passed"] == 1
    demo.expect_a_test_of_the_game("Assets/Recorded/Ours.scenario.json")
    demo.project.cli("undo")


async def test_a_win_through_the_gameplay_surface_replays_as_a_test(demo: Demo) -> None:
    demo.project.cli("game", "record", "start", "--restart")
    with serving(demo.project, "--surface", "gameplay") as served:
        async with Client(served["url"], mode=HANDSHAKE_ERA, read_timeout_seconds=PATIENCE_SECONDS) as client:

            async def game(tool: str, **arguments: Any) -> str:
                return text(await client.call_tool(f"mygame.{tool}", arguments))

            assert json.loads(await game("list_scenes")) == [{"name": "Coins", "active": True}]
            while (listed := await game("list_available_actions")).startswith("["):
                target = json.loads(listed)[0]["target"]
                said = await game("invoke_action", operatorName="UguiClickOperator", path=target["path"])
                assert said == f"Invoked 'UguiClickOperator' on '{target['name']}'."
                with anyio.fail_after(PATIENCE_SECONDS):
                    while f'"{target["path"]}"' in await game("list_available_actions", reachable=False):
                        await anyio.sleep(0.1)
                # An agent thinks, and the recording keeps that time for the ball to roll.
                await anyio.sleep(0.5)
            label = json.loads(await game("inspect_game_object", path=LABEL, reachable=False))
            assert [part["text"] for part in label["components"] if part["type"] == "UnityEngine.UI.Text"] == [WON]
    demo.project.cli(
        "game", "wait", LABEL, "--component", "Text", "--member", "text", "--equals", WON, "--timeout", "1"
    )
    demo.project.cli("game", "record", "stop", "Assets/Recorded/Theirs.scenario.json")
    demo.expect_a_test_of_the_game("Assets/Recorded/Theirs.scenario.json")
    demo.project.cli("undo")
