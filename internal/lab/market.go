package lab

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/llm"
)

// Market is a run that is open.
type Market struct {
	*executor.Executor
	run  *Run
	tape *replay.Tape
	// stepper is nil unless the run has outside agents.
	stepper *scheduler.Stepper
	log     *slog.Logger
	// agents says how those have fared, also in a run that was halted.
	agents []report.Agent
}

// Open opens the run's folder, and records all model calls there. The options' Intercept sees those that
// are really made, and not those that a resumed run has on its tape.
func (r *Run) Open(ctx context.Context, options executor.Options) (*Market, error) {
	tape, err := replay.Open(r.Dir)
	if err != nil {
		return nil, err
	}
	options.Intercept = chain(tape.Record, options.Intercept)
	return r.open(ctx, options, tape)
}

func chain(outer, inner executor.Interceptor) executor.Interceptor {
	if inner == nil {
		return outer
	}
	return func(
		ctx context.Context, call executor.ModelCall, next func(context.Context) (llm.Result, error),
	) (llm.Result, error) {
		return outer(ctx, call, func(ctx context.Context) (llm.Result, error) { return inner(ctx, call, next) })
	}
}

func (r *Run) open(ctx context.Context, options executor.Options, tape *replay.Tape) (*Market, error) {
	options.Seed, options.Lockstep, options.HoldClockOnFault = r.Seed, true, !r.InExperiment
	var stepper *scheduler.Stepper
	if len(r.Outside) > 0 {
		stepper = scheduler.NewStepper(r.Agora, r.Outside, time.Now())
		// A replay has the recorded times, which pruning would take for old.
		ctx, options.Retention = stepper.Drive(ctx), -1
	}
	e, err := executor.Open(ctx, r.Dir, options)
	if err != nil {
		return nil, err
	}
	// Only now, since another process may have had the folder.
	if err := r.Save(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return &Market{Executor: e, run: r, tape: tape, stepper: stepper, log: options.Logger}, nil
}

// Play runs the buyers until nothing more happens unasked. Paused buyers go on, in a new pass of the tape.
func (m *Market) Play(ctx context.Context) error {
	if m.stepper != nil {
		return m.playWithOutsiders(ctx)
	}
	paused, err := m.finishPass(ctx)
	if !paused || err != nil {
		return err
	}
	if err := m.tape.BeginPass(); err != nil {
		return err
	}
	_, err = m.RunAll(ctx, m.run.Agora)
	return err
}

// finishPass runs the buyers, unless it finds that some are paused and wait for the next pass. What an interruption
// left undone comes to rest first, so that timing has no say in which round those join.
func (m *Market) finishPass(ctx context.Context) (paused bool, err error) {
	summaries, err := m.await(ctx, func(s executor.Summary, _ executor.Clock) bool { return s.Status == engine.Running })
	switch {
	case err != nil:
		return false, err
	case len(summaries) > 0 && m.run.InExperiment:
		return false, m.awaitLastPeriod(ctx)
	case slices.ContainsFunc(summaries, func(s executor.Summary) bool { return s.Status == engine.Paused }):
		return true, nil
	}
	_, err = m.RunAll(ctx, m.run.Agora)
	return false, err
}

func (m *Market) playWithOutsiders(ctx context.Context) (err error) {
	r := m.run
	if len(r.agents) == 0 {
		return nil // it has ended, and is only told again
	}
	run := outside.Run{Dir: r.Dir, Agora: r.Agora, Seed: r.Seed, Agents: r.agents, Limits: r.limits, Logger: m.log}
	m.agents, err = run.Play(ctx, m.Executor, m.stepper)
	if err != nil {
		return err
	}
	r.Agents = m.agents
	return r.Save()
}

// awaitLastPeriod returns once no buyer goes on, and no period is to come in real time.
func (m *Market) awaitLastPeriod(ctx context.Context) error {
	for {
		before, err := m.Agora(ctx, m.run.Agora)
		if err != nil {
			return err
		}
		_, err = m.await(ctx, goesOn)
		if err != nil || before.Period == nil || before.Clock.Simulated || before.Period.Number == before.Period.Count {
			return err
		}
		if _, err := m.Events(ctx, m.run.Agora, before.LastEvent); err != nil {
			return err
		}
	}
}

func goesOn(s executor.Summary, clock executor.Clock) bool {
	return s.Status == engine.Running || !clock.Simulated && s.Status == engine.Waiting && !s.WakesAt.IsZero()
}

// await returns all summaries once none of them is pending.
func (m *Market) await(
	ctx context.Context, pending func(executor.Summary, executor.Clock) bool,
) ([]executor.Summary, error) {
	for {
		before, err := m.Agora(ctx, m.run.Agora)
		if err != nil {
			return nil, err
		}
		summaries, err := m.summaries(ctx)
		if err != nil {
			return nil, err
		}
		// The pages of a list are not read at one moment.
		after, err := m.Agora(ctx, m.run.Agora)
		isPending := func(s executor.Summary) bool { return pending(s, *before.Clock) }
		if err != nil || after.LastEvent == before.LastEvent && !slices.ContainsFunc(summaries, isPending) {
			return summaries, err
		}
		if _, err := m.Events(ctx, m.run.Agora, before.LastEvent); err != nil {
			return nil, err
		}
	}
}

func (m *Market) summaries(ctx context.Context) (all []executor.Summary, err error) {
	for page := (executor.Page{}); ; {
		list, err := m.Conversations(ctx, m.run.Agora, page)
		all = append(all, list.Items...)
		if err != nil || list.Next == nil {
			return all, err
		}
		page.After = *list.Next
	}
}

// Files returns the conversations of the buyers, and of the sellers that have used a model.
// Those of earlier periods come first. They are for scoring, and may lack the texts of prompts and replies.
func (m *Market) Files(ctx context.Context) (buyers, sellers []executor.File, err error) {
	buyers, err = m.savePast(ctx)
	if err != nil {
		return nil, nil, err
	}
	files, err := m.currentFiles(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range files {
		if file.Role == agent.Buyer {
			buyers = append(buyers, file)
		} else {
			sellers = append(sellers, file)
		}
	}
	return buyers, sellers, nil
}

func (m *Market) currentFiles(ctx context.Context) ([]executor.File, error) {
	summaries, err := m.summaries(ctx)
	if err != nil {
		return nil, err
	}
	files := make([]executor.File, len(summaries))
	var reading errgroup.Group
	readers := runtime.GOMAXPROCS(0)
	for first := range readers {
		reading.Go(func() (err error) {
			for i := first; i < len(files) && err == nil; i += readers {
				files[i], err = m.File(ctx, summaries[i].Agent, m.run.Agora)
				dropTexts(files[i].Conversation)
			}
			return err
		})
	}
	return files, reading.Wait()
}

// dropTexts lets go of what models were asked and replied. That is most of a conversation, and no measure reads it.
func dropTexts(entries []engine.Entry) {
	for _, entry := range entries {
		if e := entry.Evaluation; e != nil {
			e.Prompt, e.Response, e.Reasoning = llm.Prompt{}, "", ""
		}
	}
}

// savePast puts the conversations of earlier periods into the run's folder, and returns them.
func (m *Market) savePast(ctx context.Context) ([]executor.File, error) {
	past, err := m.PastConversations(ctx, m.run.Agora)
	if err != nil {
		return nil, err
	}
	return past, replay.WritePast(m.run.Dir, past)
}
