package httpapi

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

type sequenceRequest struct {
	Instructions json.RawMessage `json:"instructions" doc:"Text in which {1} is the first input, or a tensor of such: {\"axes\": [\"f\"], \"data\": […]}."`
	Values       json.RawMessage `json:"values,omitempty" doc:"A list of the inputs, each a JSON value or a tensor. %{script_location}(path) and %{prompt_location}(path) take no number."`
	Selectors    json.RawMessage `json:"value_selectors,omitempty" doc:"A list of {\"input\": 1, \"index\": 0, \"key\": \"price\"}, each of which replaces an input by a part of it."`
	WithThinking bool            `json:"with_thinking,omitempty" doc:"Have the model reason before it writes."`
	IsRelation   bool            `json:"is_relation_output,omitempty" doc:"Each result is an object."`
	Model        string          `json:"model,omitempty" doc:"The model that writes the scripts. The default is the agent's."`
}

func (s *server) runSequence(ctx context.Context, in *forAgent[sequenceRequest]) (*body[agent.Computed], error) {
	b := in.Body
	sequence := agent.Sequence{Instructions: b.Instructions, Values: oneOrMore(b.Values), WithThinking: b.WithThinking, IsRelation: b.IsRelation, Model: b.Model}
	for _, written := range oneOrMore(b.Selectors) {
		var selector agent.Selector
		decoder := json.NewDecoder(bytes.NewReader(written))
		if decoder.DisallowUnknownFields(); decoder.Decode(&selector) != nil {
			return nil, agora.Errorf(agora.CodeInvalid, `value_selectors: %.80s is not like {"input": 1, "index": 0, "key": "price"}`, written)
		}
		sequence.Selectors = append(sequence.Selectors, selector)
	}
	return reply(s.executor.Compute(ctx, in.Agent, in.Agora, sequence))
}

// oneOrMore takes a value that is no list as a list of one.
func oneOrMore(raw json.RawMessage) (list []json.RawMessage) {
	if raw != nil && json.Unmarshal(raw, &list) != nil {
		return []json.RawMessage{raw}
	}
	return list
}
