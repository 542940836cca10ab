package magentic

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agora/agora/internal/config"
)

// WriteTo adds the conversion to a workspace as a new agora: all of it, or nothing.
// It is no error if that very agora is there already.
func (c *Conversion) WriteTo(workspace *config.Workspace, dir, name string) (folder string, err error) {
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
	if existing, taken := workspace.Agora(name); taken && !workspace.Embedded {
		if !sameFiles(checked, workspace, name) {
			return "", fmt.Errorf("the agora %s exists, with other content: remove it, or choose another name", existing.Name)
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
func (c *Conversion) draft(dir, inside string) (*config.Workspace, error) {
	files := config.Files{}
	for path, content := range c.Files {
		if err := files.SetJSON(filepath.Join(inside, path), content); err != nil {
			return nil, err
		}
	}
	if err := files.WriteTo(dir); err != nil {
		return nil, err
	}
	workspace, err := config.Load(dir, "")
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, fault := range workspace.Faults() {
		origin, ok := c.Origins[strings.TrimPrefix(fault.File, filepath.ToSlash(inside)+"/")]
		if !ok {
			origin = fault.File
		}
		faults = append(faults, fmt.Errorf("%s: %s", origin, fault.Message))
	}
	return workspace, errors.Join(faults...)
}

func sameFiles(a, b *config.Workspace, name string) bool {
	first, firstErr := a.Vary(name, nil)
	second, secondErr := b.Vary(name, nil)
	return firstErr == nil && secondErr == nil && first.AgoraDigest() == second.AgoraDigest()
}
