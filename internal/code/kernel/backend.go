package kernel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/spell"
)

const locateTimeout = time.Minute

// Backend is a language. Its runner speaks the protocol that docs/reference/tools.md describes.
type Backend struct {
	// Names begins with the short one that is used everywhere else.
	Names []string
	// Programs are looked for on the path, in order, unless the operator names one with Flag.
	Programs []string
	Flag     string
	// Locate runs outside the sandbox, once. program may be a version manager's shim.
	Locate func(ctx context.Context, program string) (Interpreter, error)
}

// Interpreter says how to start a runner.
type Interpreter struct {
	Args, Env []string
	// Readable are the interpreter's own files and folders.
	Readable []string
	// Preamble is written to it first.
	Preamble []byte
}

// Backends is a registry of languages.
type Backends []Backend

// Builtin returns Python and JavaScript.
func Builtin() Backends { return Backends{python, javaScript} }

func (bs Backends) find(language string) (Backend, error) {
	var names []string
	for _, b := range bs {
		if slices.Contains(b.Names, strings.ToLower(language)) {
			return b, nil
		}
		names = append(names, b.Names[0])
	}
	return Backend{}, agora.Errorf(agora.CodeInvalid, "language: %.40q is unknown%s", language,
		cmp.Or(spell.Hint(language, names), ": write "+strings.Join(names, " or ")))
}

// CheckNamed says if an interpreter that the operator has named does not exist. It runs none.
func (bs Backends) CheckNamed(programs map[string]string) (err error) {
	for _, b := range bs {
		if named := programs[b.Names[0]]; named != "" && err == nil {
			_, err = b.program(named)
		}
	}
	return err
}

// program finds the interpreter that the operator has named, or else the usual one.
func (b Backend) program(named string) (string, error) {
	candidates := b.Programs
	if named != "" {
		// A virtualenv stands for the interpreter in it.
		candidates = []string{named, filepath.Join(named, "bin", b.Programs[0])}
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", agora.Errorf(agora.CodeUnavailable,
		"%s code needs the interpreter %s, which was not found: install it, or name one with %s",
		b.Names[0], candidates[0], b.Flag)
}

func (b Backend) locate(ctx context.Context, named string) (Interpreter, error) {
	program, err := b.program(named)
	if err != nil {
		return Interpreter{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, locateTimeout)
	defer cancel()
	interpreter, err := b.Locate(ctx, program)
	if err != nil {
		err = agora.Errorf(agora.CodeUnavailable, "%s cannot run %s code (%v): name another interpreter with %s",
			program, b.Names[0], err, b.Flag)
	}
	return interpreter, err
}

// location is what an interpreter says of itself.
type location struct {
	Path     string
	Readable []string
	Runner   []byte
}

func ask(ctx context.Context, input string, program string, args ...string) (found location, err error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(input), time.Second
	answer, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		return found, fmt.Errorf("%.300s", bytes.TrimSpace(failed.Stderr))
	}
	if err == nil && (json.Unmarshal(answer, &found) != nil || found.Path == "") {
		err = errors.New("it is not such an interpreter")
	}
	return found, err
}
