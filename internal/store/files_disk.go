package store

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agora/agora/internal/atomicfile"
)

// writeFile creates a file, and its folder if need be, and returns its size. After an error there is no file.
func writeFile(path string, fill func(io.Writer) error) (size int64, err error) {
	file, err := atomicfile.Create(path)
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
