"""The official conformance suite."""

import re
import subprocess

import pytest

# The others need the suite's own sample tools, prompts and resources, or sessions, which are optional.
FOR_ANY_SERVER = {
    "server-initialize",
    "ping",
    "logging-set-level",
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
}


@pytest.mark.parametrize("agent", ["xenos", "nikos"])
def test_the_scenarios_for_any_server_pass(agents_url, tmp_path, agent):
    command = ["conformance", "server", "--url", f"{agents_url}/{agent}/mcp"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
    passed = set(re.findall(r"(\S+): [1-9]\d* passed, 0 failed", report.stdout))
    assert FOR_ANY_SERVER <= passed, report.stdout + report.stderr
