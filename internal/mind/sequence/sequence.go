// Package sequence turns an instruction in plain language into a Python script, once,
// and runs that on tensors of values. One model call translates the instruction into
// a detailed prompt, and a second turns the prompt into code.
package sequence

import (
	"context"
	"encoding/json"
	"io/fs"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/tensor"
	"github.com/agora/agora/llm"
)

// Host is what a sequence runs with.
type Host struct {
	Shelf  *Shelf
	Folder Folder
	// Cache is the folder for scripts that have no location.
	Cache string
	// Ask makes a model call. An error ends the sequence.
	Ask func(context.Context, Question) error
	// Execute runs a script. failure is the script's own error, and an error ends the sequence.
	Execute func(
		ctx context.Context, code string, inputs map[string]json.RawMessage,
	) (result json.RawMessage, failure, err error)
	// Preface comes before each instruction when it is translated. It describes all that the first input can be.
	Preface string
	// Accept, if set, says why a result will not do.
	Accept func(json.RawMessage) error
	// Cooldown is how long a script that could not be written is not tried again.
	Cooldown time.Duration
	// Uses, if set, is told the id of each script that is needed.
	Uses func(scriptID string)
}

// Folder is an agora's folder.
type Folder struct {
	FS fs.FS
	// Dir is its path, and empty if it is embedded in the program.
	Dir string
	// Journal is a file that lists what has been written there.
	Journal string
}

// Question is a model call.
type Question struct {
	// Purpose is "translation" or "script".
	Purpose string
	// ScriptID is the same for the same script in every run.
	ScriptID string
	Prompt   llm.Prompt
	// Read takes the reply, and says why it is unusable.
	Read func(llm.Result) error
}

// run is one sequence on its way through the five steps.
type run struct {
	Host
	agent.Sequence
	parsed

	template  template
	functions tensor.Tensor[*function]
	arguments tensor.Tensor[arguments]
	outcomes  tensor.Tensor[outcome]
	// resultBytes counts the results so far.
	resultBytes int
	computed    agent.Computed
}

var steps = []struct {
	code, name string
	take       func(*run, context.Context) (detail string, err error)
}{
	{"IWI", "plan", (*run).plan},
	{"MFP", "make functions", (*run).makeFunctions},
	{"MVP", "gather values", (*run).gatherValues},
	{"TVA", "apply", (*run).apply},
	{"TIP", "perceive", (*run).perceive},
}

// Run runs a sequence. A cell that fails holds its error. An error means that the
// sequence is malformed, that no model or interpreter could be had, or that ctx ended.
func Run(ctx context.Context, host Host, s agent.Sequence) (agent.Computed, error) {
	r := &run{Host: host, Sequence: s}
	for _, step := range steps {
		began := time.Now()
		detail, err := step.take(r, ctx)
		if err != nil {
			return agent.Computed{}, err
		}
		r.computed.Trace = append(r.computed.Trace,
			agent.Stage{Step: step.code, Name: step.name, Detail: detail, Millis: time.Since(began).Milliseconds()})
	}
	return r.computed, nil
}

func invalid(format string, args ...any) error {
	return agora.Errorf(agora.CodeInvalid, format, args...)
}
