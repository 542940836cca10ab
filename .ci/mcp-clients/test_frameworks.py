"""The examples, run by the lab as a user would run them. FRAMEWORKS_PYTHON has their packages."""

import json
import os
import shlex
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "frameworks"


@pytest.mark.parametrize("example", ["langgraph_buyer.py", "openai_agents_buyer.py"])
def test_an_example_ends_the_story(run, model, example):
    command = shlex.join([os.environ["FRAMEWORKS_PYTHON"], str(EXAMPLES / example)])
    environment = {
        "MODEL": "test",
        "OPENAI_BASE_URL": model.url + "/v1",
        "OPENAI_API_KEY": "none",
        # The example must not trace even so. If it did, the model's server would see it.
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_ENDPOINT": model.url,
        "LANGSMITH_API_KEY": "none",
    }
    output = run("simulate", "heraklion", "--json", "--agent", f"Xenos={command}", env=environment)
    (xenos,) = json.loads(output)["buyers"]
    assert (xenos["state"], xenos["spent"]) == ("success", "19.50")
    assert model.paths == {"/v1/chat/completions"}
