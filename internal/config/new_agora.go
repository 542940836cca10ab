package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// NewAgora is the files of an agora that a command has made.
type NewAgora struct {
	// Files holds what is written as JSON, by its path in the agora's folder.
	Files map[string]any
	// Origins says, by the same paths, what to name in place of a file that has a problem.
	Origins map[string]string
}

// AddAgora writes a new agora into the workspace's folder: all of it, or nothing.
// It is no error if that very agora is there already.
func (w *Workspace) AddAgora(dir, name string, c NewAgora) (folder string, err error) {
	draft, err := os.MkdirTemp(dir, ".import-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	inside := filepath.Join("configurations", name)
	checked, err := c.draft(draft, inside)
	if err != nil {
		return "", err
	}
	if existing, taken := w.Agora(name); taken && !w.Embedded {
		if !sameFiles(checked, w, name) {
			return "", fmt.Errorf("the agora %s exists, with other content: remove it, or choose another name",
				existing.Name)
		}
		return filepath.Join(dir, "configurations", existing.Name), nil
	}
	if err := os.MkdirAll(filepath.Join(dir, "configurations"), 0o755); err != nil {
		return "", err
	}
	// A rename cannot leave half of an agora, but fails if configurations/ is a volume of its own.
	if os.Rename(filepath.Join(draft, inside), filepath.Join(dir, inside)) != nil {
		_, err = checked.CopyTo(dir)
	}
	return filepath.Join(dir, inside), err
}

// draft writes the agora into an empty workspace and checks it there.
func (c NewAgora) draft(dir, inside string) (*Workspace, error) {
	files := Files{}
	for path, content := range c.Files {
		if err := files.SetJSON(filepath.Join(inside, path), content); err != nil {
			return nil, err
		}
	}
	if err := files.WriteTo(dir); err != nil {
		return nil, err
	}
	workspace, err := Load(dir, "")
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, problem := range workspace.Problems() {
		origin, ok := c.Origins[strings.TrimPrefix(problem.File, filepath.ToSlash(inside)+"/")]
		if !ok {
			origin = problem.File
		}
		problems = append(problems, fmt.Errorf("%s: %s", origin, problem.Message))
	}
	return workspace, errors.Join(problems...)
}

func sameFiles(a, b *Workspace, name string) bool {
	first, firstErr := a.Vary(name, nil)
	second, secondErr := b.Vary(name, nil)
	return firstErr == nil && secondErr == nil && first.AgoraDigest() == second.AgoraDigest()
}
