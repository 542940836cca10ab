// Package config reads the configurations folder of a workspace. It reports all
// that is wrong at once, each problem with its file, line and column, and keeps
// the problems of one agora or model from affecting another.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/configurations"
	"github.com/agora/agora/internal/wording"
	"github.com/agora/agora/llm"
)

const (
	configurationsDir = "configurations"
	agentsDir         = "agents"
	modelsFile        = "models" + extension
	agoraFile         = "agora" + extension
	statesFile        = "states" + extension
)

// Workspace is all that a configurations folder says. It must not be changed
// while its methods are in use.
type Workspace struct {
	// Embedded says that there is no such folder and these are the examples.
	Embedded bool
	// Source is the configurations folder.
	Source fs.FS
	// Models holds the entries of models.JSON that have no problem.
	Models map[string]llm.Config
	// ModelProblems are those of models.JSON and of the folder itself.
	ModelProblems Problems
	// Agoras are in the order of their ids, broken ones included.
	Agoras []*Agora

	dir           string // Source on disk, unless Embedded
	modelOverride string
	remote        func(agentName, agoraName string) bool
	// askingRemote lets one goroutine at a time call remote, which is the user's code.
	askingRemote sync.Mutex
	// brokenModels names the invalid entries; allModelsBroken is for a file that cannot be read.
	brokenModels    []string
	allModelsBroken bool
}

// Load reads dir's configurations folder or, if it has none, the embedded
// examples. It fails only if dir cannot be read: all else is among the problems.
// A modelOverride replaces the model of every buyer that is not remote, and is
// not looked up.
func Load(dir, modelOverride string) (*Workspace, error) {
	return LoadWithRemote(dir, modelOverride, nil)
}

// LoadWithRemote is like Load, but the agents that remote picks are remote whatever their files say.
func LoadWithRemote(dir, modelOverride string, remote func(agentName, agoraName string) bool) (*Workspace, error) {
	w, err := locate(dir)
	if err != nil {
		return nil, err
	}
	w.modelOverride, w.remote = modelOverride, remote
	w.read()
	return w, nil
}

// LoadModels is Load without the agoras, whose price lists can take seconds to read.
func LoadModels(dir string) (*Workspace, error) {
	w, err := locate(dir)
	if err != nil {
		return nil, err
	}
	w.readModels(list(w.Source, ".", configurationsDir, &w.ModelProblems))
	return w, nil
}

func locate(dir string) (*Workspace, error) {
	folder, err := filepath.Abs(filepath.Join(dir, configurationsDir))
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadDir(filepath.Dir(folder)); err != nil {
		return nil, fmt.Errorf("the workspace %s cannot be read: %w", dir, wording.Cause(err))
	}
	w := &Workspace{Source: os.DirFS(folder), dir: folder}
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		w.Embedded, w.Source = true, configurations.Examples
	}
	return w, nil
}

// Examples returns the workspace that is embedded in the program.
func Examples() *Workspace {
	w := &Workspace{Embedded: true, Source: configurations.Examples}
	w.read()
	return w
}

func (w *Workspace) read() {
	top := list(w.Source, ".", configurationsDir, &w.ModelProblems)
	w.readModels(top)
	w.readAgoras(top)
}

func (w *Workspace) readAgoras(top listing) {
	for _, name := range top.names {
		if top.isFolder(name) {
			w.Agoras = append(w.Agoras, w.readAgora(name))
		}
	}
	slices.SortStableFunc(w.Agoras, func(a, b *Agora) int { return cmp.Compare(agora.ID(a.Name), agora.ID(b.Name)) })
	for i := 1; i < len(w.Agoras); i++ {
		if a, b := w.Agoras[i-1], w.Agoras[i]; agora.ID(a.Name) == agora.ID(b.Name) {
			const clash = "the agora %q has the same id, %q: rename one of them"
			a.Problems.add(top.path(a.Name), clash, b.Name, agora.ID(a.Name))
			b.Problems.add(top.path(b.Name), clash, a.Name, agora.ID(a.Name))
		}
	}
}

// makesRemote reports whether an agent is to be remote whatever its file says.
func (w *Workspace) makesRemote(agentName, agoraName string) bool {
	if w.remote == nil {
		return false
	}
	w.askingRemote.Lock()
	defer w.askingRemote.Unlock()
	return w.remote(agentName, agoraName)
}

func (w *Workspace) folderOf(name string) fs.FS {
	if !w.Embedded {
		return confined(filepath.Join(w.dir, name))
	}
	// Sub fails only for an invalid path, and this one was listed.
	folder, _ := fs.Sub(w.Source, name)
	return folder
}

// Problems returns those of the models and of every agora.
func (w *Workspace) Problems() Problems {
	problems := slices.Clone(w.ModelProblems)
	for _, a := range w.Agoras {
		problems = append(problems, a.Problems...)
	}
	return problems
}

// Agora returns the agora with a name or id, even if it is broken.
func (w *Workspace) Agora(nameOrID string) (*Agora, bool) {
	id := agora.ID(nameOrID)
	for _, a := range w.Agoras {
		if agora.ID(a.Name) == id {
			return a, true
		}
	}
	return nil, false
}

// selected returns the agoras with these names, or all if there are none.
func (w *Workspace) selected(names []string) (agoras []*Agora, err error) {
	if len(names) == 0 {
		return w.Agoras, nil
	}
	var known []string
	for _, a := range w.Agoras {
		known = append(known, a.Name)
	}
	for _, name := range names {
		a, ok := w.Agora(name)
		if !ok {
			return nil, fmt.Errorf("unknown agora %s%s", quote(name), advise(name, known))
		}
		agoras = append(agoras, a)
	}
	return agoras, nil
}
