package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/agora/agora/internal/config"
)

// keepExamples is for an import that is about to write into the workspace. The embedded examples are used only
// while there is no configurations folder, so it writes them out first: if the folder has served or simulated
// them, or if the import adds to one of them, which extended then names.
func (in *invocation) keepExamples(extended string) error {
	folder := filepath.Join(in.dir, "configurations")
	if _, err := os.Lstat(folder); !errors.Is(err, os.ErrNotExist) {
		return nil //nolint:nilerr // the import reports a folder that it cannot use
	}
	examples := config.Examples()
	_, isExample := examples.Agora(extended)
	_, noRuns := os.Stat(filepath.Join(in.dir, "runs"))
	if !isExample && !in.place().Exists() && noRuns != nil {
		return nil
	}
	if _, err := examples.CopyTo(in.dir); err != nil {
		// Even an empty folder would hide them.
		return errors.Join(err, os.RemoveAll(folder))
	}
	// The schemas only help editors, and some of another release may be there.
	_, _ = config.Schemas().AddTo(in.dir)
	in.note(
		"This folder was using the embedded examples. They have been written to %s, so you keep them and their trades.",
		folder)
	return nil
}
