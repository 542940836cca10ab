package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/wording"
)

const defaultAgora = "heraklion"

// simulation is a run whose agora and model have been found.
type simulation struct {
	*lab.Run
	config  *config.Agora
	options executor.Options
	// person is asked about goals that wait to be confirmed.
	person lab.Confirmer
}

// prepare makes the run's folder, or finds it made.
func (c *simulateCommand) prepare(in *invocation) (*simulation, error) {
	outsiders, err := c.Outside.parse()
	if err != nil {
		return nil, err
	}
	overrides, err := c.Planner.overrides()
	if err != nil {
		return nil, err
	}
	if c.Planner.Confirm && outsiders.Any() {
		return nil, usagef("--confirm cannot be used with --agent, since such a run cannot wait for a person")
	}
	if c.Out != "" {
		switch found, err := lab.Find(c.Out); {
		case err == nil:
			return c.resume(in, &simulation{Run: found})
		case !errors.Is(err, fs.ErrNotExist):
			return nil, usagef("--out: %w", err)
		}
		if _, err := os.Stat(store.DataDir(c.Out)); err == nil {
			return nil, usagef("--out: %s contains a server's data, and a simulation needs a fresh market: name another folder",
				c.Out)
		}
	}
	run := &simulation{
		Run: &lab.Run{Dir: c.Out, Agora: c.Agora, Seed: *cmp.Or(c.Seed, new(int64)), Choice: lab.Choice(c.Flags)},
	}
	files, err := run.begin(in, outsiders, overrides)
	if err != nil {
		return nil, err
	}
	c.Planner.warnIfIdle(in, run.config.Agents...)
	if run.Dir == "" {
		run.Dir, err = newRunFolder(in.dir, agora.ID(run.Agora))
		if err != nil {
			return nil, err
		}
	}
	if _, err := files.AddTo(run.Dir); err != nil {
		return nil, usagef("--out: %w", err)
	}
	in.note("The run is kept in %s.", run.Dir)
	return run, run.Save()
}

func (c *simulateCommand) resume(in *invocation, run *simulation) (*simulation, error) {
	switch {
	case len(c.Outside.Agent) > 0:
		return nil, usagef("--out: %s already contains a run, and outside agents need a new one: name another folder", c.Out)
	case run.IsCutShort():
		return nil, usagef("--out: %s was interrupted, and a run with outside agents cannot be resumed", c.Out)
	case c.Agora != "" && agora.ID(c.Agora) != agora.ID(run.Agora):
		return nil, usagef("--out: %s is a run of the agora %s, not of %s", c.Out, run.Agora, c.Agora)
	case c.Seed != nil && *c.Seed != run.Seed:
		return nil, usagef("--seed: %s was started with the seed %d: leave out --seed to resume it", c.Out, run.Seed)
	}
	run.Choice = lab.Choice(c.Flags).Over(run.Choice)
	in.note("Resuming the run in %s.", run.Dir)
	if err := run.readOwnCopy(in); err != nil {
		return nil, err
	}
	return run, c.Planner.checkUnchanged(run)
}

// readOwnCopy reads and checks the configurations in the run's folder.
func (r *simulation) readOwnCopy(in *invocation) error {
	workspace, _, err := r.find(in, r.Dir)
	if err != nil {
		return err
	}
	return r.check(in, workspace)
}

// liveMarket is a run's market that calls real models, and shows their slow calls.
type liveMarket struct {
	*lab.Market
	progress     *transcript.Progress
	stopProgress func()
}

func (r *simulation) open(in *invocation, tools toolFlags) (liveMarket, error) {
	progress, stopProgress := in.showSlowCalls()
	r.options.Logger, r.options.Tools, r.options.Intercept = in.log, tools.options(), progress.Intercept
	r.person = in.confirmer()
	market, err := r.Open(in.ctx, r.options)
	if err != nil {
		stopProgress()
	}
	return liveMarket{market, progress, stopProgress}, err
}

func (m liveMarket) Close() error {
	defer m.stopProgress()
	return m.Market.Close()
}

// begin returns the files of a new run.
func (r *simulation) begin(in *invocation, outsiders lab.Outsiders, overrides []config.Override) (config.Files, error) {
	workspace, a, err := r.find(in, in.dir)
	if err != nil {
		return nil, err
	}
	if clock := lab.LendClock(a); clock != nil {
		in.note(`This agora has no "clock", so the run has a simulated one from %s.`, lab.LentStart)
		overrides = append(overrides, clock...)
	}
	if (outsiders.Any() || len(overrides) > 0) && len(a.Problems) == 0 {
		files, workspace, err := r.Admit(workspace, a, outsiders, overrides...)
		if err != nil {
			return nil, err
		}
		return files, r.check(in, workspace)
	}
	if err := r.check(in, workspace); err != nil {
		return nil, err
	}
	files, err := workspace.Vary(a.Name, nil)
	if err != nil {
		return nil, usageError{err}
	}
	return files, nil
}

// find finds the run's agora in a workspace.
func (r *simulation) find(in *invocation, dir string) (*config.Workspace, *config.Agora, error) {
	workspace, err := in.load(dir, r.Model)
	if err != nil {
		return nil, nil, err
	}
	a, err := chooseAgora(workspace, r.Agora)
	if err != nil {
		return nil, nil, err
	}
	r.Agora = a.Name
	return workspace, a, nil
}

// check refuses a run that cannot be made, and warns of what it will lack.
func (r *simulation) check(in *invocation, workspace *config.Workspace) (err error) {
	r.config, r.options, err = r.Check(workspace)
	if err != nil {
		return err
	}
	if len(workspace.ModelProblems) > 0 {
		in.note("%v", workspace.ModelProblems)
	}
	for _, warning := range r.config.AuctionWarnings() {
		in.warn("%s.", warning)
	}
	for _, name := range r.Absent(r.config) {
		in.warn("%s is remote and has no command, so it takes no part. Run it with --agent '%[1]s=COMMAND'.", name)
	}
	return nil
}

func chooseAgora(workspace *config.Workspace, name string) (*config.Agora, error) {
	if name == "" && len(workspace.Agoras) == 1 {
		return workspace.Agoras[0], nil
	}
	if err := agora.CheckName(cmp.Or(name, defaultAgora)); err != nil {
		return nil, err
	}
	if a, ok := workspace.Agora(cmp.Or(name, defaultAgora)); ok {
		return a, nil
	}
	names := agoraNames(workspace)
	switch {
	case len(names) == 0:
		return nil, errors.Join(errNoAgora, problemsOrNil(workspace.ModelProblems))
	case name == "":
		return nil, usagef("there are several agoras, so name one of them: %s", strings.Join(names, ", "))
	}
	return nil, usagef("there is no agora %q among %s%s", name, strings.Join(names, ", "), spell.Hint(name, names))
}

var errNoAgora = usagef("the configurations folder contains no agora: `%s init` writes examples", program)

func problemsOrNil(problems config.Problems) error {
	if len(problems) == 0 {
		return nil
	}
	return problems
}

// newRunFolder makes the first free runs/<agora>-<n>, also if others run at once.
func newRunFolder(workspace, id string) (string, error) {
	runs := filepath.Join(workspace, "runs")
	if err := os.MkdirAll(runs, 0o750); err != nil {
		return "", fmt.Errorf("%w; name a folder with --out", err)
	}
	for n := 1; ; n++ {
		dir := filepath.Join(runs, fmt.Sprintf("%s-%d", id, n))
		if err := os.Mkdir(dir, 0o750); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func (r *simulation) resumeCommand() string {
	return program + " simulate --out " + wording.ShellWord(r.Dir)
}
