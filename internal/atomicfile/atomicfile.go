// Package atomicfile replaces a file by renaming a draft, so that it has the old content or the new whenever the
// process dies. A caller that must also outlast a loss of power syncs the draft as it fills it.
package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write is Replace for content that is at hand.
func Write(path string, data []byte) error {
	return Replace(path, func(draft *os.File) error {
		_, err := draft.Write(data)
		return err
	})
}

// Replace gives a file the content that fill writes. It creates the file's folder if need be.
func Replace(path string, fill func(draft *os.File) error) error {
	draft, err := Create(DraftOf(path))
	if err != nil {
		return err
	}
	return ReplaceThrough(draft, path, fill)
}

// ReplaceThrough is Replace with an empty draft of the caller's, in the same folder. After an error that is removed.
func ReplaceThrough(draft *os.File, path string, fill func(draft *os.File) error) error {
	err := cmp.Or(fill(draft), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// DraftOf returns the path of a file's draft. It is always the same, so that crashes cannot pile drafts up.
func DraftOf(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp")
}

// Create opens an empty file for writing, and creates its folder if need be.
func Create(path string) (*os.File, error) {
	const flags, mode = os.O_WRONLY | os.O_CREATE | os.O_TRUNC, 0o644
	file, err := os.OpenFile(path, flags, mode)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags, mode)
}
