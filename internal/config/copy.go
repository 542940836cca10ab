package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// CopyTo writes models.JSON and the named agoras, or all, into dir's
// configurations folder, as Files.AddTo does.
func (w *Workspace) CopyTo(dir string, agoras ...string) ([]string, error) {
	files, err := w.contents(agoras)
	if err != nil {
		return nil, err
	}
	return files.AddTo(dir)
}

// AddTo writes the files into a workspace, and returns the paths of those that it
// lacked. It never overwrites: if one is there with other content, it changes nothing.
func (files Files) AddTo(dir string) ([]string, error) {
	missing, err := files.missingFrom(dir)
	if err != nil {
		return nil, err
	}
	var created []string
	for _, name := range missing {
		path := filepath.Join(dir, name)
		err = createFile(path, files[name])
		if err != nil {
			break
		}
		created = append(created, path)
	}
	if err == nil {
		err = syncFiles(created)
	}
	if err != nil {
		for _, path := range created {
			err = errors.Join(err, os.Remove(path))
		}
		return nil, err
	}
	return missing, nil
}

// WriteTo writes the files into a workspace, over any that are there.
func (files Files) WriteTo(dir string) error {
	for name, data := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// missingFrom returns the files that dir lacks, or an error if any that it has differ.
func (files Files) missingFrom(dir string) (missing []string, err error) {
	var different []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := existingSpelling(filepath.Join(dir, name))
		switch there, err := os.ReadFile(target); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, name)
		case err != nil:
			return nil, fmt.Errorf("nothing was written: %w", err)
		case !bytes.Equal(there, files[name]):
			different = append(different, target)
		}
	}
	if len(different) > 0 {
		return nil, fmt.Errorf("nothing was written, because these files exist with other content: %s",
			strings.Join(different, ", "))
	}
	return missing, nil
}

// existingSpelling finds a JSON file in any letter case, since adding a second
// spelling would break its agora.
func existingSpelling(file string) string {
	if _, err := os.Lstat(file); err == nil || !isJSON(file) {
		return file
	}
	// A folder that cannot be listed fails when the file is read or written.
	entries, _ := os.ReadDir(filepath.Dir(file))
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(file)) {
			return filepath.Join(filepath.Dir(file), entry.Name())
		}
	}
	return file
}

func createFile(name string, data []byte) error {
	const flags, mode = os.O_WRONLY | os.O_CREATE | os.O_EXCL, 0o644
	file, err := os.OpenFile(name, flags, mode)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		file, err = os.OpenFile(name, flags, mode)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Close())
	if err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

// syncFiles syncs many at once, so that they share the disk's flushes. One by one, a thousand take seconds.
func syncFiles(names []string) error {
	var syncing errgroup.Group
	syncing.SetLimit(32)
	for _, name := range names {
		syncing.Go(func() error {
			file, err := os.OpenFile(name, os.O_WRONLY, 0)
			if err != nil {
				return err
			}
			return errors.Join(file.Sync(), file.Close())
		})
	}
	return syncing.Wait()
}
