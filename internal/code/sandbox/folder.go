package sandbox

import (
	"io/fs"
	"os"
)

// walk visits all that a scratch folder holds. Code can make a folder that even its owner cannot read, so that is
// undone.
func walk(folder string, visit func(fs.FileInfo)) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // it has gone meanwhile
		}
		if info, err := root.Lstat(name); err == nil {
			visit(info)
			if entry.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
				_ = root.Chmod(name, 0o700)
			}
		}
		return nil
	})
}

// Remove removes a scratch folder, whatever code has made of it.
func Remove(folder string) error {
	walk(folder, func(fs.FileInfo) {})
	return os.RemoveAll(folder)
}
