"""Questions on a terminal. Python has no pseudo-terminal on Windows, so this is for Unix."""

import json
import os
import subprocess
import sys

from harness import BINARY, SCENE, Project

if sys.platform != "win32":

    def run_and_answer(project: Project, answer: bytes, *args: str) -> tuple[int, str]:
        """The exit status, and what the terminal showed."""
        person, terminal = os.openpty()
        environment = os.environ | project.environment
        process = subprocess.Popen([BINARY, *args], cwd=project.root, env=environment, stdin=terminal, stderr=terminal)
        os.close(terminal)
        shown = b""
        with open(person, "r+b", buffering=0) as screen:
            while b"[y/N]" not in shown:
                more = screen.read(4096)
                assert more, shown
                shown += more
            screen.write(answer)
            return process.wait(timeout=120), shown.decode()

    def test_only_a_yes_applies_a_risky_plan(game: Project) -> None:
        before = game.snapshot()
        for answer, status in [(b"\n", 2), (b"no\n", 2), (b"\x04", 2), (b"Y\n", 0)]:
            assert game.snapshot() == before
            game.cli("call", "unity_object", "delete", json.dumps({"file": SCENE, "object": "/Ground"}))
            exit_status, shown = run_and_answer(game, answer, "apply")
            assert exit_status == status
            assert "/Ground" in shown
        assert game.cli("tree", SCENE)["total"] == 13

    def test_setup_offers_the_editor_package(game: Project) -> None:
        for client, answer in [("roo", b"\n"), ("cursor", b"y\n")]:
            exit_status, shown = run_and_answer(game, answer, "setup", client, "--only", "server")
            assert exit_status == 0
            assert "com.coplaydev.unity-mcp" in shown
            assert ("unity-mcp" in (game.root / "Packages/manifest.json").read_text()) == (answer == b"y\n")
