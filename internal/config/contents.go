package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
)

// contents returns models.JSON and the files of the named agoras, or of all.
func (w *Workspace) contents(names []string) (Files, error) {
	agoras, err := w.selected(names)
	if err != nil {
		return nil, err
	}
	files := Files{}
	if name, _ := list(w.Source, ".", configurationsDir, new(Problems)).find(modelsFile); name != "" {
		files[path.Join(configurationsDir, name)], err = fs.ReadFile(w.Source, name)
		if err != nil {
			return nil, err
		}
	}
	for _, a := range agoras {
		folder, release := holdOpen(a.Folder)
		err := files.add(folder, path.Join(configurationsDir, a.Name), ".", nil)
		release()
		if err != nil {
			return nil, fmt.Errorf("copying the agora %s: %w", a.Name, err)
		}
	}
	return files, nil
}

// add takes in a file or folder of an agora, under a prefix. Unlike fs.WalkDir it follows links, but skips
// those that lead nowhere, out of the agora or round in a circle.
func (files Files) add(folder fs.FS, prefix, name string, parents []fs.FileInfo) error {
	info, err := fs.Stat(folder, name)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return err
	case err != nil || slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
		return nil
	case info.IsDir():
		return files.addFolder(folder, prefix, name, append(parents, info))
	case info.Mode().IsRegular():
		files[path.Join(prefix, name)], err = fs.ReadFile(folder, name)
	}
	return err
}

func (files Files) addFolder(folder fs.FS, prefix, dir string, parents []fs.FileInfo) error {
	entries, err := fs.ReadDir(folder, dir)
	for _, entry := range entries {
		if err == nil && !isClutter(entry.Name()) {
			err = files.add(folder, prefix, path.Join(dir, entry.Name()), parents)
		}
	}
	return err
}
