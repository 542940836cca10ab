package sequence

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/wording"
)

// arguments are the inputs for one run of a script, or why there are none.
type arguments struct {
	inputs []json.RawMessage
	miss   error
}

// gatherValues (MVP) brings the values together cell by cell, and applies the selectors.
func (r *run) gatherValues(ctx context.Context) (string, error) {
	r.arguments.Shape = r.valueShape
	misses := 0
	for _, at := range r.valueShape.Positions() {
		var a arguments
		for _, value := range r.values {
			a.inputs = append(a.inputs, value.At(at))
		}
		a.miss = a.narrow(r.Selectors)
		if a.miss != nil {
			misses++
		}
		r.arguments.Cells = append(r.arguments.Cells, a)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
	return fmt.Sprintf("%s of %s; a selector missed in %d",
		wording.Count(len(r.arguments.Cells), "set"), wording.Count(len(r.values), "input"), misses), nil
}

func (a arguments) narrow(selectors []agent.Selector) (err error) {
	for _, s := range selectors {
		input := &a.inputs[s.Input-1]
		if s.Index != nil {
			*input, err = element(*input, *s.Index)
		}
		if s.Key != nil && err == nil {
			*input, err = member(*input, *s.Key)
		}
		if err != nil {
			return fmt.Errorf("value_selectors: input %d %w", s.Input, err)
		}
	}
	return nil
}

func element(value json.RawMessage, index int) (json.RawMessage, error) {
	var list []json.RawMessage
	switch {
	case json.Unmarshal(value, &list) != nil || list == nil:
		return nil, fmt.Errorf("has no index %d, since it is not a list", index)
	case index < 0 || index >= len(list):
		return nil, fmt.Errorf("has no index %d, since it has %s", index, wording.Count(len(list), "element"))
	}
	return list[index], nil
}

func member(value json.RawMessage, key string) (json.RawMessage, error) {
	var object map[string]json.RawMessage
	switch {
	case json.Unmarshal(value, &object) != nil || object == nil:
		return nil, fmt.Errorf("has no key %.40q, since it is not an object", key)
	case object[key] == nil:
		return nil, fmt.Errorf("has no key %.40q", key)
	}
	return object[key], nil
}

func (a arguments) globals() map[string]json.RawMessage {
	globals := map[string]json.RawMessage{}
	for i, input := range a.inputs {
		globals[inputName(i)] = input
	}
	return globals
}

func inputName(i int) string { return fmt.Sprint("input_", i+1) }
