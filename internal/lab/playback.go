package lab

import (
	"context"
	"errors"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// playback plays a record again in another folder, with its replies in place of models.
type playback struct {
	*record
	dir string
	// host has the tools and the logger.
	host executor.Options
	// overrides change the configuration of every stage.
	overrides []config.Override
	// copy is nil, or a tape that gets the replies which are played.
	copy    *replay.Tape
	counter *roundCounter
	// passes are those of the tape that have not begun.
	passes []int
}

// playbackIn returns a playback that halts after a number of rounds.
func (rec *record) playbackIn(dir string, host executor.Options, rounds int) *playback {
	return &playback{
		record: rec, dir: dir, host: host, passes: rec.tape.Passes(),
		counter: &roundCounter{onlyWithModels: rec.tape.HasCalls(), lastCounted: rounds},
	}
}

var errHalted = errors.New("the playback has reached its last round")

// play returns the stages that it has played, and whether it was halted before the run's end.
func (p *playback) play(ctx context.Context) (played []setup, halted bool, err error) {
	for _, s := range p.setups {
		err := p.playStage(ctx, s, len(played) > 0)
		if err != nil && !errors.Is(err, errHalted) {
			return nil, false, err
		}
		committed, counted := p.counter.rounds()
		s.Until = committed
		played = append(played, s)
		if err == nil || counted >= p.counter.lastCounted {
			return played, err != nil, nil
		}
	}
	return played, false, nil
}

// playStage returns errHalted if the run goes on after the stage.
func (p *playback) playStage(ctx context.Context, s setup, resumed bool) error {
	files, err := p.vary(s, p.overrides)
	if err != nil {
		return err
	}
	if err := files.WriteTo(p.dir); err != nil {
		return err
	}
	playing, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	p.counter.beginStage(s.Until, func() { halt(errHalted) })

	run, options := *p.Run, s.options
	run.Dir, run.Choice, run.Before = p.dir, s.Choice, nil
	options.Tools, options.Logger = p.host.Tools, p.host.Logger
	options.Intercept = chain(p.counter.intercept, p.tape.Play)
	if p.copy != nil {
		options.Intercept = chain(p.copy.Record, options.Intercept)
	}
	m, err := run.open(scheduler.WithRoundGate(ctx, p.counter.mayCommit), options, p.tape)
	if err != nil {
		return err
	}
	err = p.repeat(playing, m, resumed)
	_, unsaved := m.savePast(ctx)
	if err := errors.Join(unsaved, m.Close()); err != nil {
		return err
	}
	if playing.Err() != nil {
		return context.Cause(playing)
	}
	return err
}

// repeat does to a market what was done to that of the record.
func (p *playback) repeat(ctx context.Context, m *Market, resumed bool) (err error) {
	if m.stepper != nil {
		return outside.Replay(ctx, p.Dir, m.stepper)
	}
	var confirmed bool
	if resumed {
		if _, err := m.finishPass(ctx); err != nil {
			return err
		}
		confirmed, err = m.Confirm(ctx, p.confirmAsRecorded)
		if err != nil {
			return err
		}
	}
	for len(p.passes) > 0 {
		if err := p.beginPass(); err != nil {
			return err
		}
		if _, err := m.RunAll(ctx, p.Agora); err != nil {
			return err
		}
		confirmed, err = m.Confirm(ctx, p.confirmAsRecorded)
		if err != nil {
			return err
		}
	}
	if confirmed {
		_, err = m.RunAll(ctx, p.Agora)
	}
	return err
}

func (p *playback) beginPass() error {
	pass := p.passes[0]
	p.passes = p.passes[1:]
	p.tape.Wind(pass)
	if p.copy == nil || pass == 0 {
		return nil
	}
	return p.copy.BeginPassAt(pass)
}
