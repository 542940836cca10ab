// Package think has an agent decide, by its rules or by asking its model. Agents
// in the server and agents in processes of their own both go through it.
package think

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/llm"
)

// ErrNotCalled marks a call that was stopped before it reached its model, and so leaves no record.
var ErrNotCalled = errors.New("the model was not called")

var errBrokenCall = errors.New(
	"the provider dropped a malformed function call (MALFORMED_FUNCTION_CALL): write it again, with valid JSON")

// Mind is what an agent decides with.
type Mind struct {
	// Seed decides a baseline's random choices.
	Seed int64
	// Model is agent.Builtin, a baseline, or a name that Find knows.
	Model string
	Find  func(name string) (*llm.Model, error)
	// Evaluate makes a call. Nil means the model's own method.
	Evaluate func(context.Context, *llm.Model, llm.Request) (llm.Result, error)
	// Search asks the directory about a topic, for a buyer that has no copy of it.
	Search func(topic string) ([]agora.Listing, error)
	// Bench is where its tools run.
	Bench Bench
	// Bill must be set for a mind that runs sequences.
	Bill *Bill
	// Spent says that the agent has reached its limits, so that scripts are run but none is written.
	Spent bool
	// Scribe returns the mind that writes a script with a model. Nil means this one.
	Scribe func(model, scriptID string) Mind
}

// ask calls the model once. What read finds wrong with the reply is the
// evaluation's Problem. An error means that there was no reply, and if the call
// failed, the evaluation has its prompt and its Error.
func (m Mind) ask(
	ctx context.Context, compose func(llm.Config) llm.Request, read func(llm.Result) ([]string, error),
) (engine.Evaluation, error) {
	model, err := m.Find(m.Model)
	if err != nil {
		return engine.Evaluation{}, err
	}
	request, start := recomposable(compose, model.Config()), time.Now()
	if m.Evaluate == nil {
		m.Evaluate = evaluate
	}
	reply, err := m.Evaluate(ctx, model, request)
	if err != nil {
		var failed engine.Evaluation
		if ctx.Err() == nil && !errors.Is(err, ErrNotCalled) {
			failed = engine.Evaluation{
				Model: m.Model, Prompt: request.Prompt, Error: err.Error(), Millis: time.Since(start).Milliseconds(),
			}
		}
		return failed, fmt.Errorf("the model %s failed: %w", m.Model, err)
	}
	if reply.Fallback != "" {
		request = request.Recompose(reply.Fallback)
	}
	evaluation := engine.Evaluation{
		Model: m.Model, Prompt: request.Prompt, Response: reply.Response, Reasoning: reply.Reasoning,
		PromptTokens: reply.PromptTokens, ResponseTokens: reply.ResponseTokens, Estimated: reply.Estimated,
		Millis: time.Since(start).Milliseconds(), Warning: reply.Warning,
	}
	if reply.Content != "" {
		evaluation.Calls = reply.Calls
	}
	if cost, known := model.Cost(reply.PromptTokens, reply.ResponseTokens); known {
		evaluation.Cost = &cost
	}
	if reply.BrokenCall {
		read = func(llm.Result) ([]string, error) { return nil, errBrokenCall }
	}
	repairs, problem := read(reply)
	evaluation.Repairs = slices.Concat(reply.Repairs, repairs)
	if problem != nil {
		evaluation.Problem = problem.Error()
	}
	return evaluation, nil
}

// recomposable composes a request that can be composed again, in the reply mode that a server turns out to take.
func recomposable(compose func(llm.Config) llm.Request, config llm.Config) llm.Request {
	request := compose(config)
	request.Recompose = func(mode llm.ReplyMode) llm.Request {
		other := config
		other.ReplyMode = mode
		return compose(other)
	}
	return request
}

func evaluate(ctx context.Context, model *llm.Model, request llm.Request) (llm.Result, error) {
	return model.Evaluate(ctx, request)
}
