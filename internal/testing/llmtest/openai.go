package llmtest

import (
	"cmp"
	"fmt"
	"testing"
)

// OpenAI starts a server for chat completions, which the providers openai, ollama and gemini use.
// Calls of answer may overlap.
func OpenAI(t testing.TB, answer func(Request) Reply) *Server {
	t.Helper()
	return start(t, "/chat/completions", answer, chatCompletion)
}

func chatCompletion(r Reply) object {
	message, finish := object{"role": "assistant", "content": r.Content}, "stop"
	if len(r.Calls) > 0 {
		message["tool_calls"], finish = toolCalls(r.Calls), "tool_calls"
		if r.Content == "" {
			message["content"] = nil
		}
	}
	return object{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1716195600, "model": "test",
		"choices": []object{{"index": 0, "message": message, "finish_reason": cmp.Or(r.FinishReason, finish)}},
		"usage": object{
			"prompt_tokens": r.PromptTokens, "completion_tokens": r.ResponseTokens,
			"total_tokens": r.PromptTokens + r.ResponseTokens,
		},
	}
}

func toolCalls(calls []Call) (encoded []object) {
	for i, call := range calls {
		encoded = append(encoded, object{
			"id": fmt.Sprint("call_", i+1), "type": "function",
			"function": object{"name": call.Name, "arguments": call.Arguments},
		})
	}
	return encoded
}
