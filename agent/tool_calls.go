package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

// MaxToolCalls is the most calls in one reply of a model, and before one answer of a seller.
const MaxToolCalls = 8

// ReadToolCalls returns the calls in a model's reply, whether they are function calls, actions of
// a plan or written out. With none, the reply is to be read as a plan. An error is meant for the model.
func ReadToolCalls(result llm.Result, tools []Tool) (calls []ToolCall, repairs []string, err error) {
	if len(tools) == 0 {
		return nil, nil, nil
	}
	found := toolReading{kinds: kindsOf(tools)}
	if len(result.Calls) == 0 {
		err = found.readText(result)
	} else {
		err = reply.CheckBesideCalls(result.Content)
	}
	for i := 0; err == nil && i < len(result.Calls); i++ {
		err = found.readFunctionCall(result.Calls[i], result.CutOff)
	}
	switch {
	case err != nil || len(found.calls) == 0:
		return nil, nil, err
	case len(found.calls) > MaxToolCalls:
		return nil, nil, fmt.Errorf("the reply has %d tool calls: the limit is %d", len(found.calls), MaxToolCalls)
	case found.planned:
		found.repairs = append(found.repairs, "left out a plan that came before the tools' results")
	}
	return found.calls, distinct(found.repairs), nil
}

type toolReading struct {
	kinds   []toolKind
	calls   []ToolCall
	repairs []string
	// planned says that there were other actions too.
	planned bool
}

func (r *toolReading) kind(name string) (toolKind, bool) {
	i := slices.IndexFunc(r.kinds, func(kind toolKind) bool { return reply.Names(name, string(kind.name)) })
	if i < 0 {
		return toolKind{}, false
	}
	return r.kinds[i], true
}

func (r *toolReading) readFunctionCall(call llm.Call, cutOff bool) error {
	alone := llm.Result{Calls: []llm.Call{call}, CutOff: cutOff}
	kind, isTool := r.kind(call.Name)
	if !isTool {
		_, err := r.readActions(alone)
		return err
	}
	reading, err := reply.Read(alone, kind.shape())
	if err != nil && !cutOff {
		err = fmt.Errorf("the arguments of %s must be one JSON object with %q", kind.name, kind.shape().ItemKey)
	}
	if err != nil {
		return err
	}
	return r.addAll(kind, reading)
}

func (r *toolReading) readText(result llm.Result) error {
	if isPlan, err := r.readActions(result); isPlan || err != nil {
		return err
	}
	for _, kind := range r.kinds {
		if reading, err := reply.Read(result, kind.shape()); err == nil {
			return r.addAll(kind, reading)
		}
	}
	return nil
}

func (r *toolReading) readActions(result llm.Result) (isPlan bool, err error) {
	reading, unreadable := reply.Read(result, planShape)
	for _, item := range reading.Items {
		var named struct{ Action string }
		_ = json.Unmarshal(item, &named) // ReadPlan reports an action without a name
		if kind, isTool := r.kind(named.Action); isTool {
			err = errors.Join(err, r.add(kind, item))
		} else {
			r.planned = true
		}
	}
	r.repairs = append(r.repairs, reading.Repairs...)
	return unreadable == nil, err
}

// shape has the reader take a call's arguments as the one item of a list.
func (k toolKind) shape() reply.Shape {
	key := k.parameters[len(k.parameters)-1].name
	return reply.Shape{Function: string(k.name), List: "calls", ItemKey: key, Single: true}
}

func (r *toolReading) addAll(kind toolKind, reading reply.Reading) (err error) {
	for _, item := range reading.Items {
		err = errors.Join(err, r.add(kind, item))
	}
	r.repairs = append(r.repairs, reading.Repairs...)
	return err
}

func (r *toolReading) add(kind toolKind, arguments json.RawMessage) error {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(arguments, &given) // the reader returns only objects
	for key := range given {
		isKey := func(p property) bool { return strings.EqualFold(p.name, key) }
		if !slices.ContainsFunc(slices.Concat(kind.parameters, kind.optional), isKey) {
			delete(given, key)
		}
	}
	call := ToolCall{Name: kind.name}
	if mistake, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal([]byte(quoteJSON(given)), &call)); ok {
		return fmt.Errorf("the %q of %s cannot be a JSON %s", mistake.Field, kind.name, mistake.Value)
	}
	if call.Code+call.Command+call.Instruction == "" && !call.Reset {
		return fmt.Errorf("%s needs %q", kind.name, kind.shape().ItemKey)
	}
	if call.Name == Eval && call.Language == "" {
		call.Language = "py"
	}
	r.calls = append(r.calls, call)
	return nil
}
