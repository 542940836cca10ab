package llm

import (
	"net/http"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"
)

// openAIWire is the Chat Completions API.
type openAIWire struct{}

// client sets every option that langchaingo would otherwise take from the environment.
func (openAIWire) client(c Config, token string, via *http.Client) (llms.Model, error) {
	return openai.New(openai.WithToken(token), openai.WithBaseURL(c.BaseURL), openai.WithModel(c.Model),
		openai.WithOrganization(""), openai.WithHTTPClient(via))
}

func (openAIWire) amend(body object, q question) {
	if q.sendsLegacyLimit() {
		delete(body, "max_completion_tokens")
		body["max_tokens"] = q.config.MaxTokens
	}
	if q.sendsToolChoice() {
		// With one function this equals naming it, which llama.cpp does not understand.
		body["tool_choice"] = "required"
	}
	if q.sendsReasoning() {
		body["reasoning_effort"] = q.reasoning()
	}
	if q.mode() == ReplySchema {
		body["response_format"] = responseFormat(q)
	}
}

func responseFormat(q question) object {
	schema := object{"name": q.Reply.Name, "schema": q.Reply.Parameters}
	if q.Reply.Description != "" {
		schema["description"] = q.Reply.Description
	}
	if q.sendsStrict() {
		schema["strict"] = true
	}
	return object{"type": "json_schema", "json_schema": schema}
}

func (openAIWire) read(choices []*llms.ContentChoice) answer {
	choice := choices[0]
	result := Result{
		Content:        choice.Content,
		Reasoning:      choice.ReasoningContent,
		PromptTokens:   infoCount(choice, "PromptTokens"),
		ResponseTokens: infoCount(choice, "CompletionTokens"),
	}
	for _, call := range choice.ToolCalls {
		result.Calls = append(result.Calls, Call{Name: call.FunctionCall.Name, Arguments: call.FunctionCall.Arguments})
	}
	result.BrokenCall = choice.StopReason == finishBrokenCall
	if result.PromptTokens == 0 {
		return answer{Result: result}
	}
	// Most servers count cached tokens among the prompt's, but not all.
	return answer{result, result.PromptTokens + infoCount(choice, "PromptCachedTokens")}
}
