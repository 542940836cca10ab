package llm

import (
	"encoding/json"
	"net/http"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/anthropic"
)

// anthropicWire is the Messages API.
type anthropicWire struct{}

func (anthropicWire) client(c Config, token string, via *http.Client) (llms.Model, error) {
	return anthropic.New(anthropic.WithToken(token), anthropic.WithBaseURL(c.BaseURL), anthropic.WithModel(c.Model),
		anthropic.WithHTTPClient(via))
}

func (anthropicWire) amend(body object, q question) {
	if q.sendsCacheControl() {
		// The mark ends the stable start of the prompt: tools and system.
		body["system"] = []object{{"type": "text", "text": body["system"], "cache_control": object{"type": "ephemeral"}}}
	}
	if q.sendsToolChoice() && len(q.Tools) > 0 {
		body["tool_choice"] = object{"type": "any"}
	} else if q.sendsToolChoice() {
		body["tool_choice"] = object{"type": "tool", "name": q.Reply.Name}
	}
	if q.sendsReasoning() {
		body["thinking"] = q.thinking()
	}
	output := object{}
	if q.mode() == ReplySchema {
		output["format"] = object{"type": "json_schema", "schema": forAnthropic(q.Reply.Parameters)}
	}
	if q.sendsAdaptiveThinking() {
		output["effort"] = q.reasoning()
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
}

// read undoes langchaingo's split into a choice per block, each of which repeats the usage.
func (anthropicWire) read(choices []*llms.ContentChoice) answer {
	result := Result{
		PromptTokens:   infoCount(choices[0], "InputTokens", "CacheCreationInputTokens", "CacheReadInputTokens"),
		ResponseTokens: infoCount(choices[0], "OutputTokens"),
	}
	for _, block := range choices {
		result.Content += block.Content
		if _, isThinking := block.GenerationInfo["ThinkingSignature"]; isThinking {
			result.Reasoning += flatten(block.GenerationInfo["ThinkingContent"])
		}
		for _, call := range block.ToolCalls {
			var input verbatimInput
			_ = json.Unmarshal([]byte(call.FunctionCall.Arguments), &input) // tidy wrote it
			result.Calls = append(result.Calls, Call{Name: call.FunctionCall.Name, Arguments: input.Text})
		}
	}
	return answer{result, result.PromptTokens}
}
