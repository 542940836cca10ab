package executor

import (
	"context"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/mind/reading"
)

// TaskReading is what a task asks for, and what it took a model to read it.
type TaskReading struct {
	agent.Reading
	Usage engine.Usage `json:"usage"`
}

// ReadTask has a model read a task into goals, as it would for a buyer with the built-in planner.
// It starts nothing and stores nothing.
func (e *Executor) ReadTask(ctx context.Context, agoraName, modelName, task string) (TaskReading, error) {
	m, err := e.market(agoraName)
	if err != nil {
		return TaskReading{}, err
	}
	if _, err := e.evaluator.Models.Find(modelName); err != nil {
		return TaskReading{}, err
	}
	briefing := reading.Briefing{Task: task}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		briefing.Rules, briefing.Now, briefing.Directory = t.Rules, t.Now, t.Roster.Directory()
		return nil
	})
	if err != nil {
		return TaskReading{}, err
	}
	read, usage, err := e.evaluator.Reader(m.Config(), modelName).ReadWhole(ctx, briefing)
	if err != nil && ctx.Err() == nil && agora.CodeOf(err) == "" {
		err = agora.Errorf(agora.CodeModelFailed, "%v", err)
	}
	return TaskReading{read, usage}, err
}

// ConfirmGoals answers a buyer that waits for the goals that were read from its task to be confirmed. The corrections
// are empty, or a JSON object with any of "goals", "budget" and "deadline" as in an agent file. With run, the buyer
// then goes on to its end in the background. Without, it waits to be called.
func (e *Executor) ConfirmGoals(
	ctx context.Context, agentName, agoraName string, corrections []byte, run bool,
) (Summary, error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return Summary{}, err
	}
	confirmation, err := m.Config().ParseConfirmation(corrections)
	if err != nil {
		return Summary{}, err
	}
	if run {
		confirmation.Drive = engine.ToTheEnd
	}
	return e.apply(ctx, agentName, agoraName, func(t *exchange.Turn) error {
		c, err := t.Conversations.Get(agentName)
		if err != nil {
			return err
		}
		if c.Finished {
			return agora.Errorf(agora.CodeConflict, "the mission of %s has ended: %s", c.Agent, c.Reason)
		}
		return t.Conversations.Step(c, confirmation)
	})
}
