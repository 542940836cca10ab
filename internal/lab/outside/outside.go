// Package outside runs a market beside agents that are programs of their own, and records what they send.
//
// The market takes part in rounds, as it does with models. A round waits for one message from each outside buyer
// that is to move, and applies those together with the hosted buyers' plans, in a seeded order. Between rounds the
// outside sellers answer their questions. Real time passes for the market only while it waits for an agent or a
// timer. So a run is a list of steps, and Replay needs nothing else.
package outside

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// Agent is one that a command runs.
type Agent struct {
	Name    string
	Role    agent.Role
	Command string
}

// Limits say how long the market waits for one agent.
type Limits struct {
	// Silence is for one message, and Total for all of a run's.
	Silence, Total time.Duration
}

// Run is a run with outside agents.
type Run struct {
	// Dir is the run's folder, and Agora a name.
	Dir, Agora string
	Seed       int64
	Agents     []Agent
	Limits     Limits
	Logger     *slog.Logger
}

// Play starts the agents, and runs the market until nothing more happens. The executor must have been opened
// with the stepper. Play returns how each agent has fared, also with an error.
// No process is left when it returns.
func (r Run) Play(ctx context.Context, e *executor.Executor, stepper *scheduler.Stepper) ([]report.Agent, error) {
	r.Logger = cmp.Or(r.Logger, slog.Default())
	tape, err := newRecorder(r.Dir)
	if err != nil {
		return nil, err
	}
	ports, err := listen(ctx, e, r)
	if err != nil {
		return nil, errors.Join(err, tape.close())
	}
	d := newDirector(r, stepper, ports, tape)
	err = d.direct(ctx)
	stepper.Close()
	err = errors.Join(err, d.dismiss(), ports.close(), tape.close())
	return d.reports(), err
}
