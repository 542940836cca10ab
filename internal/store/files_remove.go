package store

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// Remove deletes an agent's file and then calls forget, which is to delete the
// conversation. In that order a crash leaves a file to be written again, and
// never one that the database does not know. A file that it does not know is
// set aside.
func (f *Files) Remove(ctx context.Context, name string, forget func() error) error {
	unlock, err := f.lock(ctx, agora.ID(name))
	if err != nil {
		return err
	}
	defer unlock()
	unlockServers, _ := f.servers.Lock(ctx, agora.ID(name))
	defer unlockServers()
	var c *engine.Conversation
	err = f.store.Read(ctx, func(tx *Tx) error {
		c = tx.Books(f.agoraID).Conversations.Get(agora.ID(name))
		return nil
	})
	if err != nil {
		return err
	}
	if c != nil {
		err = f.remove(c.Agent)
	} else {
		err = f.SetAside(name)
	}
	if err != nil {
		return err
	}
	return forget()
}

// RemoveAll is like Remove for every conversation. It returns their agents' ids.
func (f *Files) RemoveAll(ctx context.Context, forget func() error) (agents []string, err error) {
	if err := f.all.Acquire(ctx, everyFile); err != nil {
		return nil, err
	}
	defer f.all.Release(everyFile)
	unlockServers := f.servers.LockAll(ctx)
	defer unlockServers()
	err = f.store.Read(ctx, func(tx *Tx) error {
		books := tx.Books(f.agoraID)
		var errs []error
		agents = books.Conversations.Agents()
		for _, agent := range agents {
			if c := books.Conversations.Get(agent); c != nil {
				errs = append(errs, f.remove(c.Agent))
			}
		}
		for _, damage := range books.Damages.All() {
			if name, found := f.nameOf(damage.Agent); found {
				errs = append(errs, f.SetAside(name))
			}
		}
		return errors.Join(errs...)
	})
	if err != nil {
		return agents, err
	}
	return agents, forget()
}

func (f *Files) remove(name string) error {
	f.written.Delete(agora.ID(name))
	if err := os.Remove(f.Path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeCleared keeps a file that this process did not write, since it may be one that is meant for import.
func (f *Files) removeCleared(name string) error {
	if _, ok := f.untouched(name); ok {
		return f.remove(name)
	}
	if err := setAside(f.Path(name), "cleared"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// SetAside renames a file that the database does not know, if there is one.
func (f *Files) SetAside(name string) error {
	if path, ok := f.existing(name); ok {
		return setAside(path, "foreign")
	}
	return nil
}
