package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/agora/agora/agora"
)

// DataDir returns the folder of a workspace's database and broker store.
func DataDir(workspace string) string { return filepath.Join(workspace, "conversations", ".agora") }

// Exists lets a command that only looks leave a folder without data as it is.
func (p Place) Exists() bool {
	_, err := os.Stat(filepath.Join(DataDir(p.Workspace), databaseFile))
	return p.Database != "" || !errors.Is(err, fs.ErrNotExist)
}

func makeDataDir(workspace string) (string, error) {
	dir, err := filepath.Abs(DataDir(workspace))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", fmt.Errorf("creating the data folder: %w", err)
	}
	return dir, nil
}

// behindMark exists from a server's start until it has stopped with every file current.
const behindMark = "files-may-be-behind"

// claim is a server's hold on a workspace with SQLite.
type claim struct{ lock *flock.Flock }

func claimWorkspace(workspace string) (*claim, error) {
	dir, err := makeDataDir(workspace)
	if err != nil {
		return nil, err
	}
	c := &claim{flock.New(filepath.Join(dir, "lock"))}
	if locked, err := c.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the workspace: %w", err)
	} else if !locked {
		return nil, agora.Errorf(agora.CodeConflict,
			"the workspace %s is in use by another server, which holds the lock on its database: "+
				"stop that one or choose another folder", filepath.Dir(filepath.Dir(dir)))
	}
	if err := os.WriteFile(filepath.Join(dir, behindMark), nil, 0o600); err != nil {
		return nil, errors.Join(fmt.Errorf("the data folder cannot be written: %w", err), c.release())
	}
	return c, nil
}

func (c *claim) release() error {
	if c == nil {
		return nil
	}
	return c.lock.Unlock()
}

// NoteFilesCurrent is for a server that has written its last file.
func (s *Store) NoteFilesCurrent() error {
	if s.claim == nil {
		return nil
	}
	return os.Remove(filepath.Join(DataDir(s.Workspace), behindMark))
}

// FilesMayBeBehind reports whether a server may be at work, or has been cut off.
func (s *Store) FilesMayBeBehind() bool {
	if s.original != nil && s.original.filesMayBeBehind {
		return true
	}
	_, err := os.Stat(filepath.Join(DataDir(s.Workspace), behindMark))
	return err == nil || s.Shared()
}
