"""Follows docs/guides/test-your-agent.md: saves its files, types its commands, and expects its output."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs" / "guides" / "test-your-agent.md").read_text(encoding="utf-8")
#: A file's block follows its name and a colon.
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
INSTALL, *BLOCKS = BLOCK.findall(GUIDE)


@pytest.fixture
def installed():
    """The environment that the guide's first commands lead to. .ci/python has installed both parts."""
    server = os.environ.get("AGORA_SERVER") or shutil.which("agora-server")
    assert server, "put agora-server on the path, or its location in AGORA_SERVER"
    folders = [os.path.dirname(os.path.abspath(server)), os.path.dirname(sys.executable), os.environ["PATH"]]
    return {**os.environ, "PATH": os.pathsep.join(folders)}


def test_the_guide_goes_as_written(tmp_path, installed):
    output, typed, shown = "", INSTALL[2].splitlines(), 0
    for name, language, text in BLOCKS:
        if language == "sh":
            command = ["sh", "-ec", text]
            done = subprocess.run(command, cwd=tmp_path, env=installed, capture_output=True, text=True, check=False)
            output = done.stdout + done.stderr
            assert done.returncode == (1 if "# exits with 1" in text else 0), output
            typed += text.splitlines()
        elif language == "text":
            assert set(text.splitlines()) <= set(output.splitlines()), output
            shown += 1
        elif language == "yaml":
            job = re.search(r"run: \|\n((?: {10}.*\n)+)", text)[1]
            assert {line.strip() for line in job.splitlines()} <= set(typed)
        else:
            (tmp_path / name).write_text(text)
    assert shown == GUIDE.count("```text")
