package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/wording"
)

const extension = ".JSON"

// listing is the content of a folder, without what is to be ignored.
type listing struct {
	fsys fs.FS
	dir  string
	// shown is the folder's path in problems.
	shown    string
	names    []string
	problems *Problems
}

func list(fsys fs.FS, dir, shown string, problems *Problems) listing {
	l := listing{fsys: fsys, dir: dir, shown: shown, problems: problems}
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		problems.add(shown, "the folder cannot be read: %v", wording.Cause(err))
	}
	for _, entry := range entries {
		if !isClutter(entry.Name()) && !strings.EqualFold(stem(entry.Name()), "readme") {
			l.names = append(l.names, entry.Name())
		}
	}
	return l
}

var backupExtensions = []string{".bak", ".old", ".orig", ".rej", ".swp", ".tmp"}

// isClutter reports whether a file is hidden or was left behind by a tool.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasPrefix(name, "~") ||
		strings.HasSuffix(name, "~") || name == "__MACOSX" ||
		slices.Contains(backupExtensions, strings.ToLower(path.Ext(name)))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func isJSON(name string) bool { return strings.EqualFold(path.Ext(name), extension) }

// isOtherFormat reports whether a file looks like a configuration that cannot be read.
func isOtherFormat(name string) bool {
	others := []string{".jsonc", ".json5", ".jsn", ".yaml", ".yml", ".toml"}
	return isJSON(stem(name)) || slices.Contains(others, strings.ToLower(path.Ext(name)))
}

func (l listing) path(name string) string { return l.shown + "/" + name }

// find returns the name of an optional entry, which may be in any letter case,
// or "". It reports false if it cannot be told which entry is meant.
func (l listing) find(wanted string) (name string, ok bool) {
	for _, candidate := range l.names {
		if !strings.EqualFold(candidate, wanted) {
			continue
		}
		if name != "" {
			l.problems.add(l.path(candidate), "%s is in this folder too: keep only one of them", name)
			return "", false
		}
		name = candidate
	}
	return name, name != "" || !l.reportMisnamed(wanted)
}

// reportMisnamed keeps a slip in a file's name from silently giving the defaults.
func (l listing) reportMisnamed(wanted string) (found bool) {
	for _, name := range l.names {
		base, _, _ := strings.Cut(name, ".")
		_, near := spell.Nearest(base, []string{stem(wanted)})
		sameKind := isJSON(wanted) == (isJSON(name) || isOtherFormat(name))
		if near && sameKind && l.isFolder(name) != isJSON(wanted) {
			l.problems.add(l.path(name), "this file is ignored because of its name; did you mean %q?", wanted)
			found = true
		}
	}
	return found
}

func (l listing) isFolder(name string) bool {
	info, err := fs.Stat(l.fsys, path.Join(l.dir, name))
	return err == nil && info.IsDir()
}

// optional returns the value of a file that may be missing, and false if it is
// there but cannot be read.
func (l listing) optional(wanted string) (value, bool) {
	name, ok := l.find(wanted)
	if name == "" {
		return value{}, ok
	}
	root := l.read(name)
	return root, root.given()
}

// read returns a file's value, which is not given if it cannot be read.
func (l listing) read(name string) value {
	data, err := readLimited(l.fsys, path.Join(l.dir, name), jsonfile.MaxBytes)
	if err != nil {
		l.problems.add(l.path(name), "the file cannot be read: %v", wording.Cause(err))
		return value{}
	}
	return parse(l.path(name), data, l.problems)
}

// readLimited stops one byte past the limit, which is enough for parsing to refuse it.
func readLimited(fsys fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errSpecialFile
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), limit)+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, limit+1))
	return data.Bytes(), errors.Join(err, file.Close())
}
