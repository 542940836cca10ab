package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"
)

// Anthropic starts a server for the Messages API. Calls of answer may overlap.
func Anthropic(t testing.TB, answer func(Request) Reply) *Server {
	t.Helper()
	return start(t, "/messages", answer, anthropicMessage)
}

func anthropicMessage(r Reply) object {
	blocks, stop := []object{}, "end_turn"
	if r.Content != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Content})
	}
	for i, call := range r.Calls {
		blocks = append(blocks, object{
			"type": "tool_use", "id": fmt.Sprint("toolu_", i+1), "name": call.Name, "input": input(call.Arguments),
		})
		stop = "tool_use"
	}
	return object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": "test",
		"content": blocks, "stop_reason": cmp.Or(r.FinishReason, stop), "stop_sequence": nil,
		"usage": object{"input_tokens": r.PromptTokens, "output_tokens": r.ResponseTokens},
	}
}

// input sends arguments that are not JSON as a string, so that the reply as a whole stays well formed.
func input(arguments string) any {
	if json.Valid([]byte(arguments)) {
		return json.RawMessage(arguments)
	}
	return arguments
}
