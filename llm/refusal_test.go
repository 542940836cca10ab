package llm

import (
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

// refusing plays a server that complains about any request with one of the given texts in it.
func refusing(complaints map[string]llmtest.Reply) func(llmtest.Request) llmtest.Reply {
	return func(request llmtest.Request) llmtest.Reply {
		for text, reply := range complaints {
			if strings.Contains(request.Body, text) {
				return reply
			}
		}
		return fine
	}
}

func TestRefusedParameterIsChangedAndRemembered(t *testing.T) {
	for _, c := range []struct {
		config         Config
		refused, stays string
		complaint      llmtest.Reply
	}{
		{Config{Temperature: new(0.0)}, `"temperature"`, `"tools"`,
			complaint(400, "Unsupported value: 'temperature' does not support 0 with this model.")},
		{Config{}, `"max_tokens"`, `"max_completion_tokens":1024`,
			complaint(400, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")},
		{Config{}, `"tool_choice"`, `"tools"`,
			llmtest.Reply{Status: 400, Body: `{"error":{"message":"Not allowed.","param":"tool_choice"}}`}},
		{Config{}, `"tools"`, `"response_format"`, complaint(400, "gemma does not support tools")},
		{Config{}, `"tools"`, `"response_format"`, complaint(500, "tools param requires --jinja flag")},
		{Config{}, `"system"`, `This is a test of the connection.\n\nAnswer`, complaint(400, "System role not supported")},
		{Config{ReplyMode: ReplySchema}, `"strict":true`, `"response_format"`, complaint(400, "Invalid schema for response_format")},
		{Config{Provider: "anthropic"}, `"tool_choice"`, `"tools"`, complaint(400, `tool_choice: type "tool" is not supported`)},
		{Config{Provider: "anthropic"}, `"cache_control"`, `"system":"This`, complaint(422, "cache_control: Extra inputs are not permitted")},
		{Config{Provider: "anthropic", ReplyMode: ReplySchema}, `"output_config"`, `"tools"`,
			complaint(400, "This model does not support output format")},
	} {
		t.Run(c.refused, func(t *testing.T) {
			c.config.Retries = new(0)
			r := newRig(t, c.config, refusing(map[string]llmtest.Reply{c.refused: c.complaint}))
			wantText(t, strings.Join(r.mustEvaluate(t, probe).Repairs, "; "), "the server refused")
			wantEqual(t, r.mustEvaluate(t, probe).Repairs, nil)
			wantEqual(t, r.calls(), 3)
			wantEqual(t, r.waits, nil)
			wantText(t, r.last().Body, c.stays)
		})
	}
}

func TestServerWithNeitherToolsNorSchemas(t *testing.T) {
	r := newRig(t, Config{}, refusing(map[string]llmtest.Reply{
		`"tools"`:           complaint(400, "Unknown field: tools"),
		`"response_format"`: complaint(400, "Unknown field: response_format"),
	}))
	wantEqual(t, len(r.mustEvaluate(t, planRequest).Repairs), 2)
	wantJSON(t, r.last().Body, chatStart+"}")
	wantError(t, r.Check(t.Context()), "set replyMode")
}

func TestRefusalsThatLeadNowhereEndAndAreForgotten(t *testing.T) {
	r := scripted(t, Config{Temperature: new(0.0)}, complaint(400, "temperature max_tokens tool_choice tools schema"))
	_, err := r.Evaluate(t.Context(), planRequest)
	wantError(t, err, "HTTP 400", "after 6 attempts")
	wantEqual(t, r.refused.Load(), 0)
}
