"""The second question, which a risky apply or undo puts to a person."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from harness import HANDSHAKE_ERA, SCENE, STATELESS_ERA, Json, Person, Project, call, reply
from mcp import Client
from mcp_types import ElicitationCapability, ElicitResult, InputRequiredResult, UrlElicitationCapability


async def plan_a_delete(client: Client) -> str:
    plan = await call(client, "unity_object", op="delete", args={"file": SCENE, "object": "/Ground"})
    assert plan["risk"] == "risky"
    return str(plan["plan_id"])


@contextmanager
def open_in_unity(project: Project) -> Iterator[None]:
    """Holds the editor's lock file, which makes a change to any existing asset risky."""
    (project.root / "Temp").mkdir()
    lock = project.root / "Temp" / "UnityLockfile"
    with lock.open("w") as held:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(held, fcntl.LOCK_EX)
        yield
    lock.unlink()
    lock.parent.rmdir()


async def test_a_yes_applies_and_is_asked_for_once(game: Project, era: str) -> None:
    person = Person(["accept"])
    async with game.client(era, elicitation_callback=person) as client:
        plan_id = await plan_a_delete(client)
        assert (await call(client, "apply_plan"))["status"] == "done"
        assert (await call(client, "apply_plan", plan_id=plan_id))["status"] == "done"
    (question,) = person.questions
    assert "/Ground" in question
    assert game.cli("tree", SCENE)["total"] == 13


async def test_the_question_shows_editor_code_in_full(game: Project, era: str) -> None:
    fields = [f"static int field{number};" for number in range(500)]
    script = {"path": "Assets/Editor/Tool.cs", "text": "\n".join(["class Tool {", *fields, "}"])}
    person = Person(["decline"])
    async with game.client(era, elicitation_callback=person) as client:
        await call(client, "unity_script", op="create", args=script)
        await call(client, "apply_plan")
    assert all(line in person.questions[0] for line in fields)


async def test_nothing_overrides_a_no(game: Project, era: str) -> None:
    before = game.snapshot()
    person = Person(["decline", "decline"])
    async with game.client(era, elicitation_callback=person) as client:
        plan_id = await plan_a_delete(client)
        assert "said no" in (await call(client, "apply_plan"))["text"]
        for tool in ("confirm_risky_plan", "apply_plan"):
            assert (await call(client, tool, plan_id=plan_id))["status"] == "refused"
        assert "said no" in (await call(client, "confirm_risky_plan", plan_id=await plan_a_delete(client)))["text"]
    assert len(person.questions) == 2
    assert game.snapshot() == before


async def test_a_dismissed_question_is_no_yes_and_keeps_the_plan(game: Project, era: str) -> None:
    before = game.snapshot()
    async with game.client(era, elicitation_callback=Person(["cancel", "cancel", "accept"])) as client:
        plan_id = await plan_a_delete(client)
        for tool in ("apply_plan", "confirm_risky_plan"):
            assert "did not answer" in (await call(client, tool, plan_id=plan_id))["text"]
        assert game.snapshot() == before
        assert (await call(client, "apply_plan"))["status"] == "done"


async def test_a_client_that_cannot_ask_is_sent_to_confirm(game: Project, era: str) -> None:
    links_only = ElicitationCapability(url=UrlElicitationCapability())
    clients: list[Json] = [{}, {"elicitation_callback": Person([]), "elicitation_capabilities": links_only}]
    if era == HANDSHAKE_ERA:
        clients.append({"elicitation_callback": Person(["error"])})
    before = game.snapshot()
    for options in clients:
        async with game.client(era, **options) as client:
            plan_id = await plan_a_delete(client)
            refusal = await call(client, "apply_plan")
            assert refusal["error"]["code"] == "needs_approval"
            assert all(part in refusal["text"] for part in ("confirm_risky_plan", plan_id, "/Ground"))
            assert game.snapshot() == before
            assert (await call(client, "confirm_risky_plan", plan_id=plan_id))["status"] == "done"
            assert game.snapshot() != before
            assert (await call(client, "undo_plan"))["status"] == "done"


async def test_confirming_is_no_way_past_a_question_that_was_never_put(game: Project, era: str) -> None:
    before = game.snapshot()
    async with game.client(era) as client:
        plan_id = await plan_a_delete(client)
        question = await call(client, "confirm_risky_plan", plan_id=plan_id)
        assert question["status"] == "refused"
        assert "/Ground" in question["text"]
        assert game.snapshot() == before
        assert (await call(client, "confirm_risky_plan", plan_id=plan_id))["status"] == "done"


async def test_a_risky_undo_asks_too(game: Project, era: str) -> None:
    before = game.snapshot()
    wall = {"file": SCENE, "name": "Wall"}
    async with game.client(era, elicitation_callback=Person(["decline", "decline", "accept"])) as client:
        plan_id = (await call(client, "unity_object", op="create", args=wall))["plan_id"]
        await call(client, "apply_plan")
        with open_in_unity(game):
            for tool in ("undo_plan", "confirm_risky_plan"):
                assert "said no" in (await call(client, tool, plan_id=plan_id))["text"]
            assert game.cli("tree", SCENE)["total"] == 15
            assert (await call(client, "undo_plan"))["status"] == "done"
    assert game.snapshot() == before

    async with game.client(era) as client:
        await call(client, "unity_object", op="create", args=wall)
        await call(client, "apply_plan")
        with open_in_unity(game):
            refusal = await call(client, "undo_plan")
            assert (await call(client, "confirm_risky_plan", plan_id=refusal["plan_id"]))["status"] == "done"
    assert game.snapshot() == before


async def test_an_answer_holds_for_its_own_question_and_only_once(game: Project) -> None:
    before = game.snapshot()
    async with game.client(STATELESS_ERA, elicitation_callback=Person([])) as client:

        async def ask() -> str:
            asked = await client.session.call_tool("apply_plan", {}, allow_input_required=True)
            assert isinstance(asked, InputRequiredResult)
            assert asked.request_state
            return asked.request_state

        async def accept(tool: str, state: str) -> str:
            yes: Json = {"approval": ElicitResult(action="accept")}
            return str(reply(await client.call_tool(tool, {}, input_responses=yes, request_state=state))["status"])

        await plan_a_delete(client)
        for_the_older_plan = await ask()
        await plan_a_delete(client)
        state = await ask()
        assert await accept("apply_plan", for_the_older_plan) == "refused"
        assert await accept("apply_plan", state[:-4]) == "refused"
        assert await accept("undo_plan", state) == "refused"
        assert game.snapshot() == before
        assert await accept("apply_plan", state) == "done"
        assert await accept("apply_plan", state) == "refused"
