package config

import (
	"errors"
	"io/fs"
	"os"
)

// confined is a folder on disk that neither ".." nor a symbolic link can leave.
// Unlike an os.Root it holds no descriptor, so it never needs closing.
type confined string

var errSpecialFile = errors.New("not a regular file")

func (dir confined) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return openFolder{root}.Open(name)
}

func (dir confined) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return openFolder{root}.Stat(name)
}

// holdOpen returns the same folder in a form that reads many files faster, until release is called.
func holdOpen(folder fs.FS) (held fs.FS, release func()) {
	dir, onDisk := folder.(confined)
	if !onDisk {
		return folder, func() {}
	}
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return folder, func() {} // each read reports the cause
	}
	return openFolder{root}, func() { _ = root.Close() }
}

// openFolder is a confined folder that has a descriptor.
type openFolder struct{ root *os.Root }

func (f openFolder) Open(name string) (fs.File, error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	// Opening a named pipe would block.
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errSpecialFile}
	}
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f openFolder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.root.FS(), name) }
