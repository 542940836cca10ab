package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agora/agora/internal/store"
)

type backupCommand struct {
	Folder string `arg:"" help:"A new folder for the backup."`
}

// Run builds the backup beside its place, so that one which is cut off is never taken for whole.
func (c *backupCommand) Run(in *invocation) error {
	folder := filepath.Clean(c.Folder)
	if entries, err := os.ReadDir(folder); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return usagef("%s already exists, and a backup never overwrites files: name a new folder", folder)
	}
	if within(folder, filepath.Join(in.dir, "configurations")) {
		return usagef("%s is inside the configurations folder, which is being backed up: name a folder elsewhere", folder)
	}
	if err := in.checkHasData(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o750); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), filepath.Base(folder)+".unfinished")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := errors.Join(copyConfigurations(in, draft), backUpData(in, draft), syncTree(draft)); err != nil {
		return err
	}
	_ = os.Remove(folder) // it is empty, or not there
	if err := os.Rename(draft, folder); err != nil {
		return err
	}
	syncFolder(filepath.Dir(folder))
	in.print("%s", folder)
	return nil
}

func backUpData(in *invocation, workspace string) error {
	damages, err := store.Backup(in.ctx, in.place(), workspace)
	warnOfDamages(in, damages)
	if err != nil {
		return err
	}
	return copyScripts(in.dir, workspace)
}

// copyConfigurations follows links, since a backup must stand by itself.
func copyConfigurations(in *invocation, to string) error {
	from := filepath.Join(in.dir, "configurations")
	if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
		in.warn("%s has no configurations folder, so the backup has none.", in.dir)
		return nil
	}
	if err := copyTree(from, filepath.Join(to, "configurations")); err != nil {
		return fmt.Errorf("copying the configurations: %w", err)
	}
	return nil
}

func warnOfDamages(in *invocation, damages []*store.Damage) {
	for _, damage := range damages {
		in.warn("%v. It is copied as it is, with its last file.", damage)
	}
}

// copyScripts saves a model from writing the scripts of sequences again. It overwrites none.
func copyScripts(from, to string) error {
	from, to = filepath.Join(store.DataDir(from), "scripts"), filepath.Join(store.DataDir(to), "scripts")
	if _, err := os.Stat(from); err != nil {
		return nil
	}
	if _, err := os.Stat(to); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o750); err != nil {
		return err
	}
	return copyTree(from, to)
}
