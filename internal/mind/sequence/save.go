package sequence

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/agora/agora/internal/wording"
)

// checkWritable comes before the model is asked, whose work would be lost.
func (p place) checkWritable() error {
	return p.inRoot(func(root *os.Root) error {
		temporary, err := p.writeTemporary(root, "")
		return cmp.Or(err, root.Remove(temporary))
	})
}

// save removes the old file first, so that no crash leaves it with the new origin.
func (p place) save(s stored, from source) error {
	note, _ := json.MarshalIndent(origin{from, s.checksum(), s.thinking}, "", "  ") // only strings and flags
	return p.inRoot(func(root *os.Root) error {
		if err := root.Remove(p.name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, file := range [][2]string{{p.name + originSuffix, string(note) + "\n"}, {p.name, s.text}} {
			temporary, err := p.writeTemporary(root, file[1])
			if err == nil {
				err = errors.Join(p.enter(file[0]), root.Rename(temporary, file[0]))
			}
			if err != nil {
				_ = root.Remove(temporary)
				return err
			}
		}
		return nil
	})
}

func (p place) inRoot(work func(*os.Root) error) error {
	if p.Dir == "" {
		return failure("%s cannot be saved in an embedded example: `agora-server init` writes the examples out", p.name)
	}
	err := os.MkdirAll(p.Dir, 0o750)
	var root *os.Root
	if err == nil {
		root, err = os.OpenRoot(p.Dir)
	}
	if err == nil {
		err = errors.Join(work(root), root.Close())
	}
	if err != nil {
		return failure("%s cannot be saved: %v", p.name, wording.Cause(err))
	}
	return nil
}

func (p place) writeTemporary(root *os.Root, text string) (name string, err error) {
	name = path.Join(path.Dir(p.name), "."+rand.Text())
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return name, err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return name, err
	}
	_, err = file.WriteString(text)
	return name, errors.Join(err, file.Sync(), file.Close())
}

// enter adds a file to the folder's journal, if it has one.
func (f Folder) enter(name string) error {
	if f.Journal == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.Journal), 0o750); err != nil {
		return err
	}
	journal, err := os.OpenFile(f.Journal, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(journal, name)
	return errors.Join(err, journal.Close())
}
