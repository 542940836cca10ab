package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agora/agora/agent"
)

// maxWaiting bounds the triggers that callers can queue behind a computation.
const maxWaiting = 500

// Computation gives a variable the result of a sequence, whose values may be expressions.
type Computation struct {
	agent.Sequence
	Into string `json:"into"`
}

// Computed brings what came of the conversation's Computing. A stale one is dropped.
type Computed struct {
	Attempt int64
	// Work is the model calls that wrote its script.
	Work  []Entry
	Use   agent.ToolUse
	Value json.RawMessage
	// Fault says why there is no value. It pauses the conversation, and the next call tries again.
	Fault error
}

// beginComputing fixes the values now. Until the result is in, the flow stands still and later callbacks wait.
func (s *step) beginComputing(c Computation) error {
	if s.Finished {
		return nil
	}
	c.Values = slices.Clone(c.Values)
	for i, written := range c.Values {
		value, err := s.flow.values[compact(written)].Eval(s.scope())
		if err == nil {
			c.Values[i], err = json.Marshal(value)
		}
		if err != nil {
			return fmt.Errorf("input %d for computing %s in the state %q failed: %w", i+1, c.Into, s.State, err)
		}
	}
	s.Computing = &c
	s.Attempt++
	return nil
}

func (c Computed) apply(s *step) error {
	if !s.live() || s.Computing == nil || c.Attempt != s.Attempt {
		return nil
	}
	s.Attempt++
	s.Effects.Entries = append(s.Effects.Entries, s.AccountAll(c.Work)...)
	c.Use.Into = s.Computing.Into
	if c.Fault != nil {
		c.Use.Error = c.Fault.Error()
	}
	s.record(Entry{Agent: s.Agent, Tool: &c.Use})
	if c.Fault != nil {
		s.pause(fmt.Sprintf("computing %s in the state %q failed: %v", c.Use.Into, s.State, c.Fault), true)
		return nil
	}
	s.try(func() error { return s.finishComputing(c.Value) })
	return nil
}

func (s *step) finishComputing(result json.RawMessage) error {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(result))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	if err == nil {
		err = s.assign(s.Computing.Into, value)
	}
	if err != nil {
		return fmt.Errorf("computing %s in the state %q failed: %w", s.Computing.Into, s.State, err)
	}
	waiting := s.Waiting
	s.Computing, s.Waiting = nil, nil
	for i := 0; err == nil && i < len(waiting); i++ {
		if waiting[i].Trigger != "" {
			err = s.interrupt(waiting[i : i+1])
		} else {
			err = s.run(waiting[i : i+1])
		}
	}
	return err
}

// postpone reports whether a callback has to wait for a computation.
func (s *step) postpone(callback Callback) bool {
	if s.Computing != nil {
		s.Waiting = append(slices.Clip(s.Waiting), callback)
	}
	return s.Computing != nil
}

// compact makes a value the same before and after it has been stored.
func compact(value json.RawMessage) string {
	text, _ := json.Marshal(value)
	return string(text)
}
