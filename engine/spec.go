package engine

import (
	"encoding/json"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// The triggers that the engine fires.
const (
	Planned = "planned"
	Replied = "replied"
	Ended   = "ended"
)

// Names with a meaning in a flow.
const (
	// Success is the state that only receipts can earn.
	Success = "success"
	Failure = "failure"
	// AnyState as a source stands for every state that is not final.
	AnyState = "*"
	// SameState as a destination leaves the state and enters it again.
	SameState = "="
)

// FlowSpec is a state flow as plain data. It is stored with the conversations
// that follow it.
type FlowSpec struct {
	Initial     string       `json:"initial"`
	States      []State      `json:"states"`
	Transitions []Transition `json:"transitions"`
}

// State is one state of a flow.
type State struct {
	Name    string     `json:"name"`
	Final   bool       `json:"final,omitempty"`
	OnEnter []Callback `json:"on_enter,omitempty"`
	OnExit  []Callback `json:"on_exit,omitempty"`
	// Timeout is in market time.
	Timeout   Duration   `json:"timeout,omitempty"`
	OnTimeout []Callback `json:"on_timeout,omitempty"`
	// Prompt is appended to the task.
	Prompt agent.Instruction `json:"prompt,omitzero"`
	// Actions are those allowed in this state; nil allows all.
	Actions []agora.Action `json:"actions,omitzero"`
}

// Duration is written as text, such as "18h0m0s".
type Duration time.Duration

// MarshalText writes the duration as time.Duration prints it.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}

// Transition moves a conversation when its trigger fires, all of its conditions
// hold and none of its unless do.
type Transition struct {
	Trigger string   `json:"trigger"`
	Source  []string `json:"source"`
	// Dest is a state, SameState, or empty to stay without leaving.
	Dest       string     `json:"dest,omitempty"`
	Conditions []string   `json:"conditions,omitempty"`
	Unless     []string   `json:"unless,omitempty"`
	Before     []Callback `json:"before,omitempty"`
	After      []Callback `json:"after,omitempty"`
}

// timeoutAt returns when the state times out if it is entered now, or the zero time.
func (s State) timeoutAt(now time.Time) time.Time {
	at := now.Add(time.Duration(s.Timeout))
	if s.Timeout <= 0 || s.Final || agora.CheckYear(at) != nil {
		return time.Time{}
	}
	return at
}

// Callback does one of four things.
type Callback struct {
	// Evaluate makes an evaluation step due.
	Evaluate bool `json:"evaluate,omitempty"`
	// Set assigns variables, in order.
	Set []Assignment `json:"set,omitempty"`
	// Compute assigns a variable once a script has run.
	Compute *Computation `json:"compute,omitempty"`
	// Trigger is fired. Only on_timeout may have one.
	Trigger string `json:"trigger,omitempty"`
}

// Assignment gives a variable a JSON value, which may be an expression.
type Assignment struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// DefaultFlow returns the flow of an agora that has none of its own.
func DefaultFlow() FlowSpec {
	const entering, waiting = "entering", "waiting-for-offers"
	evaluate, everywhere := []Callback{{Evaluate: true}}, []string{AnyState}
	allMet := []string{"$goalsMet == $goalsTotal"}
	return FlowSpec{
		Initial: entering,
		States: []State{
			{Name: entering, OnEnter: evaluate}, {Name: waiting},
			{Name: Success, Final: true}, {Name: Failure, Final: true},
		},
		Transitions: []Transition{
			{Trigger: Planned, Source: []string{entering}, Dest: waiting},
			{Trigger: Replied, Source: everywhere, Dest: Success, Conditions: allMet},
			{Trigger: Replied, Source: []string{waiting}, After: evaluate},
			{Trigger: Ended, Source: everywhere, Dest: Success, Conditions: allMet},
			{Trigger: Ended, Source: everywhere, Dest: Failure},
		},
	}
}

// BuiltinVariables returns the names of the variables that the engine provides
// and that nothing can shadow.
func BuiltinVariables() []string {
	return []string{
		"budget", "spent", "remaining", "goalsMet", "goalsTotal", "offers", "step", "now", "deadline", "reason",
	}
}
