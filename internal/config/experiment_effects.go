package config

import (
	"maps"
	"slices"
	"strings"
)

// checkEffects refuses overrides that would be ignored, since their runs would seem to show that they do not matter.
func (w *Workspace) checkEffects(e *Experiment, at object) {
	problems := map[string]string{}
	for _, path := range w.idleRemovals(e) {
		problems[path] = "removes nothing, since no file has that key"
	}
	for _, variant := range e.Variants {
		for i, o := range variant.Overrides {
			if slices.ContainsFunc(variant.Overrides[:i], func(earlier Override) bool { return earlier.Path == o.Path }) {
				problems[o.Path] = `is both in a variant and in "overrides", which would undo the variant`
			} else if strings.EqualFold(o.Path, "buyers.model") && e.Models[0] != "" {
				problems[o.Path] = `has no effect, since "models" decides the model of all buyers`
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(problems)) {
		at.fail("the override %s %s", quote(path), problems[path])
	}
}

// idleRemovals returns the paths that are only ever null, and never find a key. Where
// a path also takes a value, null is the baseline, and the value shows a misspelling.
func (w *Workspace) idleRemovals(e *Experiment) (paths []string) {
	effective := map[string]bool{}
	for _, variant := range e.Variants {
		for _, o := range variant.Overrides {
			effective[o.Path] = effective[o.Path] || o.Value != nil
		}
	}
	for _, variant := range e.Variants {
		for i, o := range variant.Overrides {
			effective[o.Path] = effective[o.Path] ||
				slices.ContainsFunc(e.Agoras, func(name string) bool { return !w.IsIdle(name, variant.Overrides[:i+1]) })
		}
	}
	for path, has := range effective {
		if !has {
			paths = append(paths, path)
		}
	}
	return paths
}

// IsIdle reports whether the last of some overrides leaves an agora as the others made it. An invalid one does not.
func (w *Workspace) IsIdle(name string, overrides []Override) bool {
	last := len(overrides) - 1
	files, err := w.Vary(name, overrides[:last])
	if err != nil {
		return false
	}
	a, _ := w.Agora(name)
	changed, err := files.override(a, overrides[last])
	return err == nil && !changed
}
