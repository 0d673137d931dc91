"""The official client over HTTP: in both eras, and on the older pair of routes."""

import json
import os
import subprocess
from collections.abc import Iterator
from typing import Any

import pytest
from harness import BINARY, HANDSHAKE_ERA, SCENE, STATELESS_ERA, Json, Person, Project, call, reply
from mcp import Client
from mcp.client.sse import sse_client

OLDER_SSE = "sse"
pytestmark = pytest.mark.parametrize("way", [HANDSHAKE_ERA, STATELESS_ERA, "auto", OLDER_SSE])


@pytest.fixture
def served(game: Project) -> Iterator[Json]:
    environment = os.environ | game.environment | {"SCENEWRIGHT_TOKEN": ""}
    command = [BINARY, "--json", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=game.root, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()


def connect(served: Json, way: str, **options: Any) -> Client:
    if way == OLDER_SSE:
        return Client(sse_client(served["sse"]), mode=HANDSHAKE_ERA, read_timeout_seconds=120, **options)
    return Client(served["url"], mode=way, read_timeout_seconds=120, **options)


async def test_a_risky_plan_is_shown_asked_for_applied_and_undone(game: Project, served: Json, way: str) -> None:
    before, person = game.snapshot(), Person(["cancel", "accept"])
    reported: list[float] = []

    async def note(progress: float, total: float | None, message: str | None) -> None:
        reported.append(progress)

    async with connect(served, way, elicitation_callback=person) as client:
        assert "apply_plan" in [tool.name for tool in (await client.list_tools()).tools]
        delete = {"tool": "unity_object", "op": "delete", "args": {"file": SCENE, "object": "/Ground"}}
        plan = reply(await client.call_tool("plan_batch", {"steps": [delete]}, progress_callback=note))
        assert reported
        assert (await call(client, "apply_plan", plan_id=plan["plan_id"]))["status"] == "refused"
        assert game.snapshot() == before
        assert (await call(client, "apply_plan", plan_id=plan["plan_id"]))["status"] == "done"
        assert (await call(client, "unity_scene", op="hierarchy", args={"file": SCENE}))["total"] == 13
        assert (await call(client, "undo_plan", plan_id=plan["plan_id"]))["status"] == "done"
    assert ["/Ground" in question for question in person.questions] == [True, True]
    assert game.snapshot() == before
