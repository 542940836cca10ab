// Package lab runs agoras to their end for study: one at a time, in grids, and again from a record.
package lab

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/atomicfile"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/report"
)

const (
	settingsFile = "simulation.JSON"
	// format is the version of a run's settings and result.
	format = 1
)

// Run is a run's folder, and the settings that are kept there for resuming and replaying it.
type Run struct {
	Dir   string `json:"-"`
	Agora string `json:"agora"`
	Seed  int64  `json:"seed"`
	Choice
	// InExperiment says that nobody tends the run: a paused buyer stays paused, and the clock goes on without it.
	InExperiment bool `json:"inExperiment,omitempty"`
	// Outside names the agents that are programs of their own, and Agents says how they fared once the run has ended.
	Outside []string       `json:"outside,omitempty"`
	Agents  []report.Agent `json:"agents,omitempty"`
	// Before has the stages of a fork that came before its own configuration.
	Before []Stage `json:"before,omitempty"`

	// agents have their commands, which only a new run knows.
	agents []outside.Agent
	limits outside.Limits
	// beforeStrict says that it was recorded by a version in which a model buyer's mandate was "enforce" by default.
	beforeStrict bool
}

type savedRun struct {
	Format          int  `json:"format"`
	StrictByDefault bool `json:"strictByDefault,omitempty"`
	*Run
}

// Find returns the run in a folder. If there is none, the error is fs.ErrNotExist.
func Find(dir string) (*Run, error) {
	path := filepath.Join(dir, settingsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	saved := savedRun{Run: &Run{Dir: dir}}
	if json.Unmarshal(data, &saved) != nil || saved.Format != format {
		return nil, fmt.Errorf("this version cannot read %s", path)
	}
	saved.beforeStrict = !saved.StrictByDefault
	return saved.Run, nil
}

// Save writes the settings.
func (r *Run) Save() error {
	return writeJSON(filepath.Join(r.Dir, settingsFile), savedRun{format, !r.beforeStrict, r})
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'))
}

// Check finds the run's agora in a workspace that was loaded with its model, and refuses one that cannot be run.
func (r *Run) Check(workspace *config.Workspace) (*config.Agora, executor.Options, error) {
	a, found := workspace.Agora(r.Agora)
	switch {
	case !found:
		return nil, executor.Options{}, invalid("the configurations have no agora %q", r.Agora)
	case len(a.Problems) > 0:
		return nil, executor.Options{}, invalid("the configuration of %s has errors:\n%v",
			a.Name, slices.Concat(workspace.ModelProblems, a.Problems))
	case !slices.ContainsFunc(a.Agents, r.isBuying) && slices.ContainsFunc(a.Agents, isBuyer):
		return nil, executor.Options{}, invalid(
			"the agora %s has only remote buyers: give each a command, as with --agent '%s=COMMAND'",
			a.Name, a.Agents[slices.IndexFunc(a.Agents, isBuyer)].Name)
	case !slices.ContainsFunc(a.Agents, isBuyer):
		return nil, executor.Options{}, invalid(
			"the agora %s has no buyer to simulate: add one to configurations/%[1]s/agents", a.Name)
	}
	options, err := r.Options(workspace)
	return a, options, err
}

func isBuyer(who *agent.Definition) bool { return who.Role == agent.Buyer }

func (r *Run) isBuying(who *agent.Definition) bool {
	return isBuyer(who) && (!who.Remote || slices.Contains(r.Outside, who.Name))
}

// IsCutShort reports whether the run has outside agents and has not ended. What those knew is gone, so it cannot go on.
func (r *Run) IsCutShort() bool { return len(r.Outside) > 0 && len(r.Agents) == 0 }

func invalid(format string, args ...any) error {
	return agora.Errorf(agora.CodeInvalid, format, args...)
}
