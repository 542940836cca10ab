package think

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/internal/code/sandbox"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/mind/sequence"
	"github.com/agora/agora/llm"
)

const scriptTimeout = 10 * time.Second

func journal(data, agoraName string) string {
	return filepath.Join(data, scriptsDir, agora.ID(agoraName), "written.txt")
}

// Written returns the paths of the files that sequences have written into an agora's folder, by the workspace's data
// folder.
func Written(data, agoraName string) []string {
	text, _ := os.ReadFile(journal(data, agoraName)) // there is none until the first
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// In returns the bench with the agora's folder, whose path is empty if it is embedded.
func (b Bench) In(folder fs.FS, dir string) Bench {
	b.agoraFolder = sequence.Folder{FS: folder, Dir: dir}
	return b
}

// Compute runs a sequence from configuration or an admin. Its model calls go on the mind's Bill.
func (m Mind) Compute(ctx context.Context, s agent.Sequence) (agent.Computed, error) {
	s.Model = cmp.Or(s.Model, m.Model)
	return sequence.Run(ctx, m.host(s.Model, ""), s)
}

// host returns what a sequence runs with. Scripts are shared within an agora, unless they have an owner.
func (m Mind) host(model, owner string) sequence.Host {
	b := m.Bench
	b.agoraFolder.Journal = journal(b.data, b.agora)
	return sequence.Host{
		Shelf: &b.shelf, Folder: b.agoraFolder, Cache: filepath.Join(b.data, scriptsDir, b.agora, owner), Execute: b.execute,
		Uses: func(id string) { m.Bill.add(&b.unbilled, b.agora+"/"+owner+"/"+id) },
		Ask:  func(ctx context.Context, q sequence.Question) error { return m.write(ctx, model, owner, q) },
	}
}

func (m Mind) write(ctx context.Context, model, owner string, q sequence.Question) error {
	if baseline.NeedsNoModel(model) || model == "" {
		return agora.Errorf(agora.CodeUnknownModel,
			`a script has to be written, and the agent has no model for that: name one in "model"`)
	}
	if m.Spent {
		return agora.Errorf(agora.CodeNotAllowed, "a script has to be written, and the agent has reached its limits")
	}
	// Without an interpreter, the model's work would be lost.
	if _, err := m.Bench.scripts.Interpreter(ctx, "py"); err != nil {
		return err
	}
	id, scribe := m.Bench.agora+"/"+owner+"/"+q.ScriptID, m
	scribe.Model = model
	if m.Scribe != nil {
		scribe = m.Scribe(model, id)
	}
	evaluation, err := scribe.ask(ctx,
		func(llm.Config) llm.Request { return llm.Request{Prompt: q.Prompt} },
		func(reply llm.Result) ([]string, error) { return nil, q.Read(reply) })
	if err == nil || evaluation.Error != "" {
		evaluation.Purpose = q.Purpose
		m.Bench.unbilled.add(id, evaluation)
	}
	if err != nil && agora.CodeOf(err) == "" && ctx.Err() == nil {
		err = agora.Errorf(agora.CodeModelFailed, "%v", err)
	}
	return err
}

// execute runs a script in a folder of its own, where no cell can leave anything for it.
func (b Bench) execute(
	ctx context.Context, code string, inputs map[string]json.RawMessage,
) (result json.RawMessage, failure, err error) {
	b.Folder += scriptsSuffix
	ran, err := b.scripts.Run(ctx,
		kernel.Cell{Folder: b.Folder, Language: "py", Code: code, Inputs: inputs, Timeout: scriptTimeout})
	switch {
	case err != nil:
		return nil, nil, err
	case ran.TimedOut:
		return nil, fmt.Errorf("%w after %s", sequence.ErrTimedOut, scriptTimeout), nil
	case ran.Error != "" || ran.Data == nil:
		return nil, errors.New(b.steady(cmp.Or(ran.Error, "the script gave no result"))), nil
	}
	return ran.Data, nil, nil
}

// computeTool keeps an agent's scripts to itself, since its model chooses what they are made from.
func (m Mind) computeTool(ctx context.Context, use *agent.ToolUse) error {
	instruction, _ := json.Marshal(use.Instruction) // a string always encodes
	s, err := sequence.TakeLocations(agent.Sequence{
		Instructions: instruction, Values: use.Values, Selectors: use.Selectors, WithThinking: use.WithThinking,
		IsRelation: use.IsRelation, Model: m.Model,
	})
	if err != nil || s.ScriptLocation != nil || s.PromptLocation != nil {
		return agora.Errorf(agora.CodeNotAllowed,
			"only configuration or an admin can give a script_location or prompt_location")
	}
	computed, err := sequence.Run(ctx, m.host(m.Model, filepath.Base(m.Bench.Folder)), s)
	if err == nil {
		describe(use, computed)
	}
	return err
}

// Callback runs the computation that a conversation's flow waits for.
func (m Mind) Callback(ctx context.Context, c *engine.Conversation) engine.Computed {
	began := time.Now()
	if c.Remote {
		m.Model = ""
	}
	computed, err := m.Compute(ctx, c.Computing.Sequence)
	event := engine.Computed{Attempt: c.Attempt, Use: callOf(c.Computing.Sequence), Fault: err}
	if err == nil {
		describe(&event.Use, computed)
		event.Value = computed.Value()
	}
	if len(computed.Failures) > 0 {
		event.Fault = errors.New(event.Use.Error)
	}
	event.Use.Millis = time.Since(began).Milliseconds()
	return event
}

func callOf(s agent.Sequence) agent.ToolUse {
	call := agent.ToolCall{
		Name: agent.Compute, Values: s.Values, Selectors: s.Selectors, WithThinking: s.WithThinking, IsRelation: s.IsRelation,
	}
	if json.Unmarshal(s.Instructions, &call.Instruction) != nil {
		call.Instruction = string(s.Instructions)
	}
	return agent.ToolUse{ToolCall: call}
}

func describe(use *agent.ToolUse, computed agent.Computed) {
	use.Scripts, use.Trace = computed.Scripts, computed.Trace
	if len(computed.Failures) > 0 {
		use.Error = computed.Failures[0].Error
	}
	if len(computed.Failures) == 0 || len(computed.Axes) > 0 {
		use.Value = sandbox.Clip(string(computed.Value()))
	}
}
