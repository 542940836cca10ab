package llm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// chatReply is a chat completion as compatible servers really write it.
type chatReply struct {
	Choices []chatChoice `json:"choices"`
	Usage   usage        `json:"usage"`
	Timings usage        `json:"timings"` // llama.cpp's
}

type chatChoice struct {
	Message      *chatMessage `json:"message"`
	FinishReason string       `json:"finish_reason"`
	Error        any          `json:"error"`
}

// finishBrokenCall is the end of Gemini's "function_call_filter: MALFORMED_FUNCTION_CALL".
const finishBrokenCall = "malformed_function_call"

func (c chatChoice) hasBrokenCall() bool {
	return strings.Contains(strings.ToLower(c.FinishReason), finishBrokenCall)
}

type chatMessage struct {
	Content          json.RawMessage `json:"content"`
	Refusal          any             `json:"refusal"`
	ReasoningContent any             `json:"reasoning_content"`
	Reasoning        any             `json:"reasoning"`
	FunctionCall     *chatFunction   `json:"function_call"`
	ToolCalls        []struct {
		ID       any           `json:"id"`
		Function *chatFunction `json:"function"`
	} `json:"tool_calls"`
}

type chatFunction struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func (openAIWire) tidy(body []byte, notes *repairs) (object, *failure) {
	var reply chatReply
	if json.Unmarshal(body, &reply) != nil {
		return nil, malformedFailure(body)
	}
	first := slices.IndexFunc(reply.Choices, chatChoice.answered)
	if first < 0 {
		return nil, emptyFailure(body)
	}
	if first > 0 {
		notes.note("skipped an empty choice")
	}
	return object{"choices": []object{reply.Choices[first].tidy(notes)}, "usage": reply.tidyUsage()}, nil
}

// answered accepts a choice without a message only if it says why there is none.
func (c chatChoice) answered() bool {
	explained := c.FinishReason == "length" || c.FinishReason == "content_filter" || c.hasBrokenCall()
	return explained || c.Message != nil && c.FinishReason != "error" && c.Error == nil
}

func (c chatChoice) tidy(notes *repairs) object {
	if c.hasBrokenCall() {
		return object{"finish_reason": finishBrokenCall, "message": object{}} // a part of it must not run
	}
	message := cmp.Or(c.Message, &chatMessage{})
	content, thoughts := tidyContent(message.Content, notes)
	refusal := flatten(message.Refusal)
	if refusal != "" || c.FinishReason == "content_filter" {
		notes.note(noteRefusal)
	}
	finish := strings.ToLower(c.FinishReason)
	if finish == "function_call" {
		finish = "tool_calls" // where tidyCalls puts the call, if there is one
	}
	return object{"finish_reason": finish, "message": object{
		"content":           cmp.Or(content, refusal),
		"reasoning_content": cmp.Or(flatten(message.ReasoningContent), flatten(message.Reasoning), thoughts),
		"tool_calls":        message.tidyCalls(notes),
	}}
}

func tidyContent(raw json.RawMessage, notes *repairs) (content, thoughts string) {
	content, wasString := rawText(raw)
	if wasString {
		return content, ""
	}
	var parsed any
	_ = json.Unmarshal(raw, &parsed) // it is part of a body that was valid
	parts, isList := parsed.([]any)
	if isReasoningPart(parsed) {
		parts, isList = []any{parsed}, true
	}
	if !isList || slices.ContainsFunc(parts, isNotPart) && !slices.ContainsFunc(parts, isReasoningPart) {
		notes.note("content was JSON, not a string")
		return content, ""
	}
	notes.note("joined content sent as parts")
	return joinContentParts(parts, notes)
}

// isNotPart tells a list of parts from an answer that is itself a list.
func isNotPart(value any) bool {
	fields, isObject := value.(object)
	return isObject && fields["type"] == nil && fields["text"] == nil
}

var reasoningKind = regexp.MustCompile(`(?i)think|thought|reason|analysis`)

// isReasoningPart knows a part by its type or channel, or by Gemini's flag.
func isReasoningPart(value any) bool {
	fields, _ := value.(object)
	labels := flatten(fields["type"]) + " " + flatten(fields["channel"])
	return fields["thought"] == true || reasoningKind.MatchString(labels)
}

// isAnswerPart admits only what is known to be the answer, since a part of another type may be reasoning.
func isAnswerPart(fields object) bool {
	kind, channel := strings.ToLower(flatten(fields["type"])), strings.ToLower(flatten(fields["channel"]))
	return slices.Contains([]string{"", "text", "output_text"}, kind) && (channel == "" || channel == "final")
}

// joinContentParts adds nothing between parts, because a part may end inside a JSON string.
func joinContentParts(parts []any, notes *repairs) (content, thoughts string) {
	var said, thought strings.Builder
	for _, part := range parts {
		fields, _ := part.(object)
		switch text := flatten(part); {
		case isReasoningPart(part):
			thought.WriteString(cmp.Or(flatten(fields["thinking"]), flatten(fields["reasoning"]), text))
		case isAnswerPart(fields):
			said.WriteString(text)
		case text != "":
			notes.note(noteUnknownBlock)
		}
	}
	return said.String(), thought.String()
}

func (m *chatMessage) tidyCalls(notes *repairs) (calls []object) {
	for _, call := range m.ToolCalls {
		if call.Function == nil {
			notes.note("skipped a tool call with no function")
			continue
		}
		if call.ID == nil || call.ID == "" {
			notes.note("a tool call had no id")
		}
		calls = append(calls, call.Function.tidy(notes))
	}
	if len(calls) == 0 && m.FunctionCall != nil && m.FunctionCall.Name != "" {
		notes.note("read a legacy function_call")
		calls = append(calls, m.FunctionCall.tidy(notes))
	}
	return calls
}

func (f *chatFunction) tidy(notes *repairs) object {
	arguments, wasString := rawText(f.Arguments)
	if !wasString {
		notes.note("arguments were JSON, not a string")
	}
	return object{"type": "function", "function": object{"name": f.Name, "arguments": arguments}}
}

// tidyUsage counts as response whatever the total has beyond the prompt: some providers bill reasoning but
// leave it out of completion_tokens.
func (r chatReply) tidyUsage() object {
	u := r.Usage
	prompt, response := u.count("prompt_tokens"), u.count("completion_tokens")
	if prompt > 0 {
		response = max(response, u.count("total_tokens")-prompt)
	}
	var details usage
	_ = details.UnmarshalJSON(u["prompt_tokens_details"]) // it never fails
	cached := max(details.count("cached_tokens"), u.count("cache_read_input_tokens"), r.Timings.count("cache_n"))
	return object{
		"prompt_tokens": prompt, "completion_tokens": response, "prompt_tokens_details": object{"cached_tokens": cached},
	}
}
