package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/wording"
)

// Branch says where a fork leaves its original, and what is different from there on.
type Branch struct {
	// Dir must be missing or empty.
	Dir string
	// At is the number of rounds that are kept.
	At  int
	Set []config.Override
	// Choice has only what changes.
	Choice Choice
}

// Fork is a run that has the first rounds of another, and is ready to be resumed.
type Fork struct {
	*Run
	// FromStart are the paths of the overrides that were in force in the kept rounds too.
	FromStart []string
	original  *record
}

// Fork plays the run's first rounds from its record into another folder, and changes the settings there.
// It calls no model, changes nothing in the run's own folder, and leaves nothing behind if it fails.
func (r *Run) Fork(ctx context.Context, b Branch, host executor.Options) (*Fork, error) {
	switch {
	case len(r.Outside) > 0:
		return nil, invalid("the run in %s had outside agents, whose programs cannot be taken back to a round", r.Dir)
	case b.At < 0:
		return nil, invalid("--at must be 0 or more: it is the number of rounds to keep")
	}
	if err := checkForkDir(r.Dir, b.Dir); err != nil {
		return nil, err
	}
	rec, err := r.readRecord()
	if err != nil {
		return nil, err
	}
	f := &Fork{Run: &Run{Dir: b.Dir, Agora: r.Agora, Seed: r.Seed, InExperiment: r.InExperiment}, original: rec}
	if err := f.make(ctx, b, host); err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.Dir))
	}
	return f, nil
}

func checkForkDir(original, dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return invalid("--out: %v", err)
	case len(entries) > 0:
		return invalid("--out: %s is not empty: name a new folder", dir)
	}
	outer, err := os.Stat(original)
	if err != nil {
		return err
	}
	path, err := filepath.Abs(dir)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		info, missing := os.Stat(path)
		if missing == nil && os.SameFile(info, outer) {
			return invalid("--out: %s is inside the run that is forked: name a folder beside it", dir)
		}
	}
	return err
}

func (f *Fork) make(ctx context.Context, b Branch, host executor.Options) error {
	rec := f.original
	early, err := rec.overridesFromStart(b)
	if err != nil {
		return err
	}
	inForce := rec.setups[0]
	if b.At > 0 {
		inForce, err = f.keepRounds(ctx, b.At, early, host)
		if err != nil {
			return err
		}
	}
	files, err := rec.vary(inForce, b.Set)
	if err != nil {
		return err
	}
	if err := files.WriteTo(f.Dir); err != nil {
		return err
	}
	f.Choice = b.Choice.Over(inForce.Choice)
	return f.Save()
}

// keepRounds plays the first rounds into the fork's folder, and returns the stage in which they end.
func (f *Fork) keepRounds(
	ctx context.Context, rounds int, early []config.Override, host executor.Options,
) (setup, error) {
	tape, err := replay.Open(f.Dir)
	if err != nil {
		return setup{}, err
	}
	for _, o := range early {
		f.FromStart = append(f.FromStart, o.Path)
	}
	p := f.original.playbackIn(f.Dir, host, rounds)
	p.overrides, p.copy = early, tape
	played, halted, err := p.play(ctx)
	if err != nil {
		return setup{}, err
	}
	if err := f.checkKeptRounds(); err != nil {
		return setup{}, err
	}
	if _, counted := p.counter.rounds(); !halted {
		return setup{}, invalid("the run has %s, so none is left to play after round %d: give --at from 0 to %d",
			wording.Count(counted, "round"), rounds, max(counted-1, 0))
	}
	for i, s := range played {
		files, err := f.original.vary(s, early)
		if err != nil {
			return setup{}, err
		}
		if err := files.WriteTo(stageDir(f.Dir, i)); err != nil {
			return setup{}, err
		}
		f.Before = append(f.Before, s.Stage)
	}
	return played[len(played)-1], nil
}

// checkKeptRounds refuses rounds that came out otherwise, since their replies were given to another market.
func (f *Fork) checkKeptRounds() error {
	d, err := f.compare(replay.Comparison{OnlyMessages: true, Unfinished: true})
	if d == nil || err != nil {
		return err
	}
	where := fmt.Sprintf("in the conversation of %s, %s is %s and was %s", d.Agent, d.Path, d.Replayed, d.Recorded)
	if len(f.FromStart) > 0 {
		return invalid(
			"%s has to apply from the start of a mission, so it changes the rounds before the fork: %s. Give a lower --at",
			strings.Join(f.FromStart, ", "), where)
	}
	return fmt.Errorf("the rounds before the fork do not replay as they were recorded: %s", where)
}

func (f *Fork) compare(c replay.Comparison) (*replay.Difference, error) {
	own, err := replay.Conversations(f.Dir, f.Agora)
	if err != nil {
		return nil, err
	}
	c.IgnoreTimes = f.original.inRealTime
	return c.First(f.original.conversations, own), nil
}

// Parting returns the first message in which the fork differs from its original, or nil.
func (f *Fork) Parting() (*replay.Difference, error) {
	return f.compare(replay.Comparison{OnlyMessages: true})
}

// Original returns the configuration that the original ended with, and its buyers' conversations.
func (f *Fork) Original() (*config.Agora, []executor.File) {
	a := f.original.lastAgora()
	var buyers []executor.File
	// The keys sort by period, and then by agent.
	for _, key := range slices.Sorted(maps.Keys(f.original.conversations)) {
		if c := f.original.conversations[key]; c.Role == agent.Buyer {
			buyers = append(buyers, c.File)
		}
	}
	return a, buyers
}
