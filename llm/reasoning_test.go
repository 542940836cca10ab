package llm

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

// fields returns some fields of the last request, as JSON.
func (r *rig) fields(names ...string) string {
	var body map[string]json.RawMessage
	_ = json.Unmarshal([]byte(r.last().Body), &body)
	kept := object{}
	for _, name := range names {
		if value, sent := body[name]; sent {
			kept[name] = value
		}
	}
	text, _ := json.Marshal(kept)
	return string(text)
}

func TestReasoningIsSentInEachProvidersField(t *testing.T) {
	for _, c := range []struct {
		provider string
		level    Reasoning
		want     string
	}{
		{"openai", "", `{"tool_choice":"required"}`},
		{"openai", ReasoningHigh, `{"reasoning_effort":"high","tool_choice":"required"}`},
		{"gemini", ReasoningNone, `{"reasoning_effort":"none","tool_choice":"required"}`},
		{"ollama", "", `{"reasoning_effort":"none"}`},
		{"ollama", ReasoningLow, `{"reasoning_effort":"low"}`},
		{"anthropic", ReasoningNone, `{"thinking":{"type":"disabled"},"tool_choice":{"type":"tool","name":"submit_plan"}}`},
		{"anthropic", ReasoningMedium, `{"thinking":{"type":"adaptive"},"output_config":{"effort":"medium"}}`},
	} {
		r := scripted(t, Config{Provider: c.provider, Reasoning: c.level}, fine)
		r.mustEvaluate(t, planRequest)
		wantJSON(t, r.fields("reasoning_effort", "thinking", "output_config", "tool_choice"), c.want)
	}
}

func TestRefusedReasoningGivesWayToTheNearest(t *testing.T) {
	for name, c := range map[string]struct {
		config           Config
		refused, message string
		want             string
	}{
		"a model that always thinks": {Config{Provider: "gemini", Reasoning: ReasoningNone}, `"none"`,
			"Budget 0 is invalid. This model only works in thinking mode.", `{"reasoning_effort":"low"}`},
		"a model that never thinks": {Config{Reasoning: ReasoningNone}, "reasoning_effort",
			"Unrecognized request argument supplied: reasoning_effort", `{}`},
		"a level that Ollama's model lacks": {Config{Provider: "ollama", Reasoning: ReasoningHigh}, "reasoning_effort",
			`"tiny" does not support thinking`, `{}`},
		"an older Claude": {Config{Provider: "anthropic", Reasoning: ReasoningHigh, MaxTokens: 4000}, "adaptive",
			"adaptive thinking is not supported on this model", `{"thinking":{"type":"enabled","budget_tokens":3000}}`},
		"thinking in the name": {Config{Provider: "ollama", Model: "q-thinking", ReplyMode: ReplyTools}, `"tools"`,
			"q-thinking does not support tools", `{"reasoning_effort":"none"}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.config, refusing(map[string]llmtest.Reply{c.refused: complaint(400, c.message)}))
			wantText(t, strings.Join(r.mustEvaluate(t, planRequest).Repairs, "; "), "the server refused")
			wantEqual(t, r.mustEvaluate(t, planRequest).Repairs, nil)
			wantJSON(t, r.fields("reasoning_effort", "thinking", "output_config"), c.want)
		})
	}
}

func TestAModelThatTakesToolsOnlyWithoutReasoning(t *testing.T) {
	server := func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(request.Body, `"tools"`) && !strings.Contains(request.Body, `"reasoning_effort":"none"`) {
			return complaint(400, "Function tools with reasoning_effort are not supported for gpt-5.6 in "+
				"/v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.")
		}
		return fine
	}
	unset := newRig(t, Config{}, server)
	wantEqual(t, unset.Check(t.Context()), nil)
	wantJSON(t, unset.fields("reasoning_effort", "tool_choice"), `{"reasoning_effort":"none","tool_choice":"required"}`)

	asked := newRig(t, Config{Reasoning: ReasoningHigh}, server)
	wantEqual(t, asked.mustEvaluate(t, planRequest).Fallback, ReplySchema)
	wantJSON(t, asked.fields("reasoning_effort", "tool_choice"), `{"reasoning_effort":"high"}`)
	wantError(t, asked.Check(t.Context()), `set reasoning to "none", or replyMode to "schema"`)
}
