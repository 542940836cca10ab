package main

import (
	"errors"

	"github.com/agora/agora/internal/store"
)

func copyData(in *invocation, source *store.Store, to store.Place) (err error) {
	target, err := store.OpenAsGuest(in.ctx, to)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	if err := source.CopyTo(in.ctx, target); err != nil {
		return err
	}
	if err := copyScripts(source.Workspace, to.Workspace); err != nil {
		return err
	}
	damages, err := target.WriteAllFiles(in.ctx, source)
	warnOfDamages(in, damages)
	return err
}

type restoreCommand struct {
	Folder string `arg:"" help:"A backup, or any other workspace that uses SQLite."`
}

func (c *restoreCommand) Run(in *invocation) (err error) {
	from := store.Place{Workspace: c.Folder}
	if !from.Exists() {
		return usagef("%s has no data to restore: name a folder that backup made", c.Folder)
	}
	source, err := store.OpenToRead(in.ctx, from)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	if err := copyData(in, source, in.place()); err != nil {
		return err
	}
	in.note("The data is restored. Serve it with the configuration files from the same backup.")
	return nil
}
