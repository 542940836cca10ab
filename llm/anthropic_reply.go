package llm

import (
	"encoding/json"
	"slices"
	"strings"
)

type messagesReply struct {
	Content    []messagesBlock `json:"content"`
	StopReason string          `json:"stop_reason"`
	Usage      usage           `json:"usage"`
}

type messagesBlock struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Thinking string          `json:"thinking"`
	Name     string          `json:"name"`
	Input    json.RawMessage `json:"input"`
}

// verbatimInput carries a call's input through langchaingo, which would sort its keys and round its numbers.
type verbatimInput struct {
	Text string `json:"text"`
}

func (anthropicWire) tidy(body []byte, notes *repairs) (object, *failure) {
	var reply messagesReply
	if json.Unmarshal(body, &reply) != nil {
		return nil, malformedFailure(body)
	}
	if reply.StopReason == "refusal" {
		notes.note(noteRefusal)
	} else if len(reply.Content) == 0 && !slices.Contains(cutOffReasons, reply.StopReason) {
		return nil, emptyFailure(body)
	}
	counts := object{}
	for _, name := range []string{
		"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens",
	} {
		counts[name] = reply.Usage.count(name)
	}
	return object{"content": tidyBlocks(reply.Content, notes), "stop_reason": reply.StopReason, "usage": counts}, nil
}

// tidyBlocks always gives a text block, since langchaingo fails without any block, and on a kind it does not know.
func tidyBlocks(blocks []messagesBlock, notes *repairs) []object {
	var text, thinking strings.Builder
	var calls []object
	for _, block := range blocks {
		switch block.Type {
		case "text":
			text.WriteString(block.Text)
		case "thinking", "redacted_thinking":
			thinking.WriteString(block.Thinking)
		case "tool_use":
			input, _ := rawText(block.Input)
			calls = append(calls, object{"type": "tool_use", "name": block.Name, "input": verbatimInput{Text: input}})
		default:
			notes.note(noteUnknownBlock)
		}
	}
	return append(calls, object{"type": "thinking", "thinking": thinking.String()},
		object{"type": "text", "text": text.String()})
}
