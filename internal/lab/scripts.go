package lab

import (
	"maps"
	"path"
	"slices"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/store"
)

// withoutOwnScripts leaves out the files that the run's sequences have written into its configurations.
func (r *Run) withoutOwnScripts(files config.Files) config.Files {
	files = maps.Clone(files)
	for _, name := range think.Written(store.DataDir(r.Dir), r.Agora) {
		delete(files, path.Join("configurations", r.Agora, name))
	}
	return files
}

// scriptModels returns the models that an agora names for writing scripts.
func scriptModels(a *config.Agora) (names []string) {
	for _, who := range a.Agents {
		if who.Pricing != nil {
			names = append(names, who.Pricing.Model)
		}
	}
	var callbacks []engine.Callback
	for _, state := range a.Flow.Spec().States {
		callbacks = slices.Concat(callbacks, state.OnEnter, state.OnExit, state.OnTimeout)
	}
	for _, transition := range a.Flow.Spec().Transitions {
		callbacks = slices.Concat(callbacks, transition.Before, transition.After)
	}
	for _, callback := range callbacks {
		if callback.Compute != nil {
			names = append(names, callback.Compute.Model)
		}
	}
	return names
}
