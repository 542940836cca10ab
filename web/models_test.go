package web_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestAModelsStepShowsItsUsageAndWhyItWasRefused(t *testing.T) {
	s := serve(t, withModel(t, llmtest.Script(
		llmtest.Reply{Content: "Let me think.", PromptTokens: 1410, ResponseTokens: 25},
		llmtest.Reply{Content: `{"actions": [{"action": "BUY", "offerId": "o9"}, {"action": "LEAVE"}]}`},
	)).Set(xenosFile, `{"model": "mock"}`).Dir)
	p := s.open(xenos)
	p.press("Step")
	p.shows(".evaluation", "unusable reply", "mock · 1,410 tokens in, 25 out")
	p.shows(".message .notice", "o9")
	p.shows(".message", "leave", "deferred")
	p.press("Step 1")
	p.shows(".part", "Raw reply", "Let me think.")
}

func TestToolCallsAreShownWithinTheirStep(t *testing.T) {
	s := serve(t, withModel(t, llmtest.Script(
		llmtest.Reply{Content: `{"actions": [{"action": "bash", "command": "echo $((6 * 7))"}]}`},
		llmtest.Reply{Content: `{"actions": [{"action": "LEAVE"}]}`},
	)).Set(xenosFile, `{"model": "mock", "tools": ["bash"]}`).Dir)
	s.run("Xenos")
	p := s.open(xenos)
	p.shows(".tool", "bash", "echo $((6 * 7))", "42")
	p.shows(".timeline > li:has(.tool) + li", "Step 1, continued")
}

func TestAComputationShowsItsScriptAndThePromptsThatMadeIt(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("python3 is not on the PATH")
	}
	s := serve(t, withModel(t, llmtest.Script(
		llmtest.Reply{Content: `{"actions": [{"action": "compute", "instruction": "{1} times {2}", "values": [6, 7]}]}`},
		llmtest.Reply{Content: "Multiply the inputs."},
		llmtest.Reply{Content: "result = input_1 * input_2"},
		llmtest.Reply{Content: `{"actions": [{"action": "LEAVE"}]}`},
	)).Set(xenosFile, `{"model": "mock", "tools": ["compute"]}`).Dir)
	s.run("Xenos")
	p := s.open(xenos)
	p.shows(".tool", "{1} times {2}", "{2} = 7", "result = input_1 * input_2")
	p.shows(".tool .value", "42")
	p.press("Describing a script")
	p.shows(".inspection", "SystemEmpty", "AgoraEmpty", "Multiply the inputs.")
	p.press("Step 1, continued")
	p.shows(".inspection", "You are Xenos", "You are at the marketplace")
}
