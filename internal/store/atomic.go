package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteAtomically replaces a file. It reuses one temporary name, so that crashes
// cannot pile them up.
func WriteAtomically(path string, data []byte) error {
	return replaceFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func replaceFile(path string, fill func(io.Writer) error) error {
	if _, err := writeFile(temporaryOf(path), fill); err != nil {
		return err
	}
	return os.Rename(temporaryOf(path), path)
}

func temporaryOf(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp")
}

// writeFile creates a file, and its folder if need be, and returns its size. After an error there is no file.
func writeFile(path string, fill func(io.Writer) error) (size int64, err error) {
	const flags, mode = os.O_WRONLY | os.O_CREATE | os.O_TRUNC, 0o644
	file, err := os.OpenFile(path, flags, mode)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return 0, err
		}
		file, err = os.OpenFile(path, flags, mode)
	}
	if err != nil {
		return 0, err
	}
	err = fill(file)
	if err == nil {
		size, err = file.Seek(0, io.SeekCurrent)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return size, err
}

func copyFrom(path string, w io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// setAside renames a file to the first free name such as Xenos.JSON.damaged1.
func setAside(path, label string) error {
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.%s%d", path, label, n)
		if _, err := os.Lstat(aside); err != nil {
			return os.Rename(path, aside)
		}
	}
}
