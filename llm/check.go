package llm

import (
	"context"
	"encoding/json"
	"strings"
)

var probe = Request{
	Prompt: Prompt{System: "This is a test of the connection.", Task: `Answer with this JSON: {"ok": true}`},
	Reply: &Function{
		Name:        "answer",
		Description: "Give the answer.",
		Parameters: json.RawMessage(
			`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`),
	},
}

// Check makes one small call, with no retries, and says what to fix if it fails. Unlike [Model.Evaluate], it does
// not work around a server that refuses the configured reply mode.
func (m *Model) Check(ctx context.Context) error {
	result, err := m.ask(ctx, question{Request: probe, config: m.config, keepMode: true}, 0)
	switch {
	case err != nil || strings.TrimSpace(result.Response) != "":
		return err
	case result.CutOff:
		return m.errorf("spent all %d tokens before answering; raise maxTokens, or lower reasoning", m.config.MaxTokens)
	case result.BrokenCall:
		return m.errorf(`the provider could not read the model's function call; set replyMode to "schema"`)
	}
	return m.errorf("the reply is blank; check that this is a chat model, or try another replyMode")
}
