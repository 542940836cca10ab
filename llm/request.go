package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Prompt is the four parts of what a model is told, from the most stable to the least, so that providers' caches
// hit. System and Agora form the system message, Task and Memory the user message.
type Prompt struct {
	System string `json:"system,omitempty"`
	Agora  string `json:"agora,omitempty"`
	Task   string `json:"task,omitempty"`
	Memory string `json:"memory,omitempty"`
}

// String joins the parts that are not blank, with an empty line between them.
func (p Prompt) String() string {
	return joinParts(p.System, p.Agora, p.Task, p.Memory)
}

func (p Prompt) blank() bool {
	return isBlank(p.System) && isBlank(p.Agora) && isBlank(p.Task) && isBlank(p.Memory)
}

func isBlank(part string) bool { return strings.TrimSpace(part) == "" }

func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, isBlank), "\n\n")
}

// Function is the shape of a reply.
type Function struct {
	Name        string
	Description string
	// Parameters is the JSON Schema of an object. Its keys are sent in the order given, which is the order in
	// which a constrained model writes them.
	Parameters json.RawMessage
}

// Request is one question to a model.
type Request struct {
	Prompt Prompt
	// Reply is the shape wanted, or nil for free text. How it is sent depends on the model's ReplyMode. A model
	// may still answer in another shape.
	Reply *Function
	// Tools may be called in place of Reply. They are declared only where Reply is, as a function.
	Tools []Function
	// Greedy asks for temperature 0 unless the Config has a temperature. It is for questions with one right answer.
	Greedy bool `json:",omitempty"`
	// Recompose, if set, builds the request anew for another reply mode, when the server refuses the configured one.
	// Without it, the prompt and Reply are sent as they are in that mode, and Tools only in ReplyTools.
	Recompose func(ReplyMode) Request `json:"-"`
}

func (r Request) functions() []Function { return append([]Function{*r.Reply}, r.Tools...) }

func (r Request) validate() error {
	switch {
	case r.Prompt.blank():
		return errors.New("the prompt is empty: give at least one of system, agora, task and memory")
	case r.Reply == nil:
		return nil
	}
	for _, f := range r.functions() {
		switch {
		case f.Name == "":
			return errors.New("the reply's function has no name")
		case !json.Valid(f.Parameters):
			return fmt.Errorf("the parameters of function %q are not valid JSON", f.Name)
		}
	}
	return nil
}
