package lab

import (
	"context"
	"errors"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/replay"
)

// Market is a run that is open.
type Market struct {
	*executor.Executor
	run  *Run
	tape *replay.Tape
}

// Open opens the run's folder, and records all model calls there.
func (r *Run) Open(ctx context.Context, options executor.Options) (*Market, error) {
	tape, err := replay.Open(r.Dir)
	if err != nil {
		return nil, err
	}
	options.Intercept = tape.Record
	return r.open(ctx, options, tape)
}

func (r *Run) open(ctx context.Context, options executor.Options, tape *replay.Tape) (*Market, error) {
	options.Seed, options.Lockstep, options.HoldClockOnFault = r.Seed, true, !r.InExperiment
	e, err := executor.Open(ctx, r.Dir, options)
	if err != nil {
		return nil, err
	}
	// Only now, since another process may have had the folder.
	if err := r.Save(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return &Market{e, r, tape}, nil
}

// Play runs the buyers until nothing more happens unasked. What an interruption
// left undone comes to rest before paused buyers go on, so that timing has no say
// in which round they join.
func (m *Market) Play(ctx context.Context) error {
	summaries, err := m.await(ctx, func(s executor.Summary, _ executor.Clock) bool { return s.Status == engine.Running })
	switch {
	case err != nil:
	case len(summaries) > 0 && m.run.InExperiment:
		_, err = m.await(ctx, goesOn)
		return err
	case slices.ContainsFunc(summaries, func(s executor.Summary) bool { return s.Status == engine.Paused }):
		err = m.tape.BeginPass()
	}
	if err == nil {
		_, err = m.RunAll(ctx, m.run.Agora)
	}
	return err
}

func goesOn(s executor.Summary, clock executor.Clock) bool {
	return s.Status == engine.Running || !clock.Simulated && s.Status == engine.Waiting && !s.WakesAt.IsZero()
}

// await returns all summaries once none of them is pending.
func (m *Market) await(ctx context.Context, pending func(executor.Summary, executor.Clock) bool) ([]executor.Summary, error) {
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
		if all = append(all, list.Items...); err != nil || list.Next == nil {
			return all, err
		}
		page.After = *list.Next
	}
}

// Files returns the conversations of the buyers, and of the sellers that have used a model.
func (m *Market) Files(ctx context.Context) (buyers, sellers []executor.File, err error) {
	summaries, err := m.summaries(ctx)
	for _, summary := range summaries {
		file, err := m.File(ctx, summary.Agent, m.run.Agora)
		switch {
		case err != nil:
			return nil, nil, err
		case file.Role == agent.Buyer:
			buyers = append(buyers, file)
		default:
			sellers = append(sellers, file)
		}
	}
	return buyers, sellers, err
}
