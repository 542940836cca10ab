package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/llm"
)

const resultFile = "result.JSON"

// Experiment is a grid of runs, kept in one folder.
type Experiment struct {
	grid      *config.Experiment
	dir       string
	limits    outside.Limits
	trials    []*trial
	allowance *allowance
	slots     map[string]*semaphore.Weighted
}

// trial is one run of the grid.
type trial struct {
	*cell
	run    Run
	result report.Run
}

// NewExperiment checks a grid, and finds what its folder holds of it already.
func NewExperiment(workspace *config.Workspace, grid *config.Experiment, dir string, o Outsiders) (*Experiment, error) {
	all, err := cells(workspace, grid, o)
	if err != nil {
		return nil, err
	}
	e := &Experiment{
		grid: grid, dir: dir, limits: o.limits,
		allowance: &allowance{limit: grid.MaxTokens}, slots: map[string]*semaphore.Weighted{},
	}
	for _, c := range all {
		for name, model := range c.models {
			if m, err := llm.New(model); err == nil {
				e.slots[name] = semaphore.NewWeighted(int64(m.Config().MaxInFlight))
			}
		}
	}
	// Seed by seed, so that an experiment that stops early has compared everything.
	for _, seed := range grid.Seeds {
		for _, c := range all {
			if err := e.add(c, seed); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}

func (e *Experiment) add(c *cell, seed int64) error {
	folder := path.Join("runs", fmt.Sprintf("%s-seed%d", c.name, seed))
	t := &trial{
		cell: c, run: Run{
			Dir: filepath.Join(e.dir, folder), Agora: c.agora.Name, Seed: seed, Choice: Choice{Model: c.model},
			InExperiment: true,
		},
	}
	t.run.admit(c.outside, e.limits)
	// A result that is missing or damaged is worked out again from the run.
	var saved savedResult
	if data, err := os.ReadFile(filepath.Join(t.run.Dir, resultFile)); err == nil && json.Unmarshal(data, &saved) == nil &&
		saved.sound() {
		t.result = saved.Run
	} else {
		t.result = report.Run{Status: report.Unfinished}
	}
	t.result.Key = report.Key{Agora: c.agora.Name, Model: c.label(), Variant: c.variant.Label, Seed: seed}
	t.result.Dir, t.result.Overrides = folder, map[string]any{}
	for _, o := range c.variant.Overrides {
		t.result.Overrides[o.Path] = o.Value
	}
	tape, err := replay.Open(t.run.Dir)
	if err == nil {
		e.allowance.add(tape.Totals())
		e.trials = append(e.trials, t)
	}
	return err
}

type savedResult struct {
	Format int `json:"format"`
	report.Run
}

func (s savedResult) sound() bool {
	return s.Format == format && s.Measures != nil && len(s.ByChance) == len(s.ByArrivalRank) &&
		(s.Status != report.Complete || s.Welfare != nil)
}

// ForgetOutsiders has the runs with outside agents done again, since nobody can tell whether a program has changed.
func (e *Experiment) ForgetOutsiders() {
	for _, t := range e.trials {
		if len(t.outside) > 0 {
			t.result.Status, t.result.Fault, t.result.Measures = report.Unfinished, "", nil
		}
	}
}

// Results returns a result for every run of the grid, finished or not.
func (e *Experiment) Results() report.Results {
	results := report.Results{Title: e.grid.Title}
	for _, t := range e.trials {
		results.Runs = append(results.Runs, t.result)
	}
	return results
}

// Tokens returns what the grid's runs have used, and whether the cap has refused a call.
func (e *Experiment) Tokens() (spent int, capped bool) { return e.allowance.state() }

// Run does the runs that are not complete, tells of each as it ends, and writes the
// results, also if ctx ends first. Of host, it takes the tools and the logger.
func (e *Experiment) Run(ctx context.Context, host executor.Options, ended func(report.Run)) (err error) {
	unlock, err := e.lock()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	for _, t := range e.trials {
		// All at once, so that resuming cannot mix the results of an older program with new ones.
		if len(t.outside) > 0 && t.result.Status != report.Complete {
			if err := clearRun(t.run.Dir); err != nil {
				return err
			}
		}
	}
	var telling sync.Mutex
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(cmp.Or(e.grid.Parallel, max(runtime.GOMAXPROCS(0), 4)))
	for _, t := range e.trials {
		runs.Go(func() error {
			if _, capped := e.Tokens(); t.result.Status == report.Complete || ctx.Err() != nil || capped && len(t.models) > 0 {
				return nil
			}
			if err := e.try(ctx, t, host); err != nil && ctx.Err() == nil {
				return fmt.Errorf("%s: %w", t.run.Dir, err)
			} else if err == nil {
				telling.Lock()
				defer telling.Unlock()
				ended(t.result)
			}
			return nil
		})
	}
	return errors.Join(runs.Wait(), e.Results().WriteTo(e.dir))
}

// clearRun empties a run's folder but for the models' replies, which need not be paid for again.
func clearRun(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if entry.Name() != replay.TapeFile {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

func (e *Experiment) lock() (unlock func() error, err error) {
	if err := os.MkdirAll(e.dir, 0o750); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(e.dir, ".lock"))
	if locked, err := lock.TryLock(); err != nil || !locked {
		return nil, cmp.Or(err, fmt.Errorf("another experiment is running in %s", e.dir))
	}
	return lock.Unlock, nil
}

func (e *Experiment) try(ctx context.Context, t *trial, host executor.Options) error {
	// Also when resuming, since a model's address may have been fixed.
	if err := t.run.withoutOwnScripts(t.files).WriteTo(t.run.Dir); err != nil {
		return err
	}
	tape, err := replay.Open(t.run.Dir)
	if err != nil {
		return err
	}
	playing, halt := context.WithCancel(ctx)
	defer halt()
	g, options := &guard{tape: tape, allowance: e.allowance, slots: e.slots, halt: halt}, t.options
	options.Intercept, options.Tools, options.Logger = g.intercept, host.Tools, host.Logger
	m, err := t.run.open(ctx, options, tape)
	if err != nil {
		return err
	}
	var buyers, sellers []executor.File
	err = m.Play(playing)
	if err == nil || g.haltedBy() != nil {
		buyers, sellers, err = m.Files(ctx)
	}
	if err := errors.Join(err, m.Close()); err != nil {
		return err
	}
	t.measure(buyers, sellers, m.agents, tape.Totals(), g.haltedBy())
	return writeJSON(filepath.Join(t.run.Dir, resultFile), savedResult{format, t.result})
}
