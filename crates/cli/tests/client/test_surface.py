"""`--surface` through the official client, on stdio."""

from typing import Any

from harness import BINARY, HANDSHAKE_ERA, Person, Project, call
from mcp import Client, StdioServerParameters


def connect(project: Project, era: str, *flags: str, **options: Any) -> Client:
    arguments = ["mcp", "--surface", "vrchat", *flags]
    server = StdioServerParameters(command=BINARY, args=arguments, cwd=project.root, env=project.environment)
    return Client(server, mode=era, read_timeout_seconds=120, **options)


async def test_a_write_is_one_call_and_a_risky_one_asks(game: Project, era: str) -> None:
    before, person = game.snapshot(), Person(["decline", "cancel", "accept"])
    async with connect(game, era, elicitation_callback=person) as client:
        made = await call(client, "unity.create_gameobject", name="Box")
        assert not person.questions
        for words in ("said no", "did not answer"):
            refused = await client.call_tool("unity.destroy_object", {"target": "Ground"})
            assert refused.is_error
            assert words in refused.structured_content["error"]["message"]
            assert (await call(client, "unity.list_gameobjects"))["total"] == 15
        destroyed = await call(client, "unity.destroy_object", target="Ground")
        assert (await call(client, "unity.list_gameobjects"))["total"] == 14
    assert ["/Ground" in question for question in person.questions] == [True] * 3
    for result in (destroyed, made):
        game.cli("undo", result["planId"])
    assert game.snapshot() == before


async def test_underscore_names_are_listed_on_request_even_outside_a_project(empty: Project) -> None:
    async with connect(empty, HANDSHAKE_ERA, "--underscore-names") as client:
        tools = {tool.name: tool.meta or {} for tool in (await client.list_tools()).tools}
        assert len(tools) == 49
        assert not any("." in name for name in tools)
        assert [tools[name]["access"] for name in ("vrc_get_avatars", "vrc_set_parameter")] == ["query", "write"]
        for name in ("example_hello", "example.hello"):
            assert "Fox" in (await call(client, name, who="Fox"))["message"]
        assert (await client.call_tool("vrc_get_avatars")).is_error
