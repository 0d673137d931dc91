"""Stand-in players and editors, which run the real Unity package and dial the real binary."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import BINARY, SCENE, Json, Project
from mcp import Client, StdioServerParameters
from mcp_types import CallToolResult, TextContent

SOURCES = Path(__file__).parents[3] / "stand-in" / "csharp"
PATIENCE_SECONDS = 120


def new_demo(folder: Path, product: str = "New Game") -> Project:
    """A built player is the project's if it has the project's product name."""
    project = Project(folder / "game", folder / "home")
    project.root.mkdir()
    project.cli("demo", ".")
    settings = project.root / "ProjectSettings/ProjectSettings.asset"
    settings.write_bytes(settings.read_bytes().replace(b"New Game", product.encode()))
    return project


@contextmanager
def running(project: Project, kind: str, sources: list[Path], *arguments: str) -> Iterator[None]:
    """`kind` is game or editor. Inside, it has joined the project's link."""
    compiler = Path(BINARY).with_stem("stand-in")
    program = subprocess.run([compiler, kind, *sources], stdout=subprocess.PIPE, check=True).stdout.decode().strip()
    command = [os.environ["SCENEWRIGHT_DOTNET"], program, *arguments]
    environment = os.environ | project.environment
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=project.root, env=environment, **pipes) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            question = [BINARY, "call", "unity_game", "tools", json.dumps({"of": kind})]
            while (
                asked := subprocess.run(question, cwd=project.root, env=environment, capture_output=True)
            ).returncode:
                assert process.poll() is None, asked
                assert time.monotonic() < deadline, asked
                time.sleep(0.2)
            yield
        finally:
            process.kill()


@contextmanager
def linked(project: Project) -> Iterator[Project]:
    """Ends the project's link process afterwards."""
    project.cli("game", "list")
    try:
        yield project
    finally:
        project.cli("link", "stop")


@contextmanager
def read_only(project: Project) -> Iterator[None]:
    project.cli("mode", "read-only")
    try:
        yield
    finally:
        for settings in project.home.rglob("settings"):
            settings.unlink()


def export_scene(project: Project, file: Path) -> None:
    """The demo's scene as the binary reads it from the scene file, for `SceneFile.cs`."""

    def values(*place: str) -> Any:
        return project.cli("show", SCENE, *place)["values"]

    objects = [
        {
            "path": row["path"],
            "values": values(row["path"]),
            "components": {name: values(row["path"], name) for name in row["components"]},
        }
        for row in project.cli("tree", SCENE)["objects"]
    ]
    file.write_text(json.dumps({"product": "New Game", "name": Path(SCENE).stem, "objects": objects}))


@contextmanager
def serving(project: Project, *flags: str) -> Iterator[Json]:
    environment = os.environ | project.environment | {"SCENEWRIGHT_TOKEN": ""}
    command = [BINARY, "--json", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, cwd=project.root, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()
    assert server.returncode == 0 or os.name == "nt"


def on_stdio(project: Project, era: str, *flags: str, **options: Any) -> Client:
    server = StdioServerParameters(command=BINARY, args=["mcp", *flags], cwd=project.root, env=project.environment)
    return Client(server, mode=era, read_timeout_seconds=PATIENCE_SECONDS, **options)


def text(result: CallToolResult, is_error: bool = False) -> str:
    (block,) = result.content
    assert isinstance(block, TextContent)
    assert result.is_error == is_error, block.text
    return block.text
