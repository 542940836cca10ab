// Package shell runs short commands and terminals in the sandbox.
package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/sandbox"
)

// endOfInput is Ctrl-D, for a command on a terminal that nobody types on.
const endOfInput = "\x04"

// Shell is one agent's bash.
type Shell struct {
	Sandbox sandbox.Sandbox
	// Folder and Readable are those of a sandbox.Command.
	Folder   string
	Readable []string
}

// Command is a line to run.
type Command struct {
	Line string
	// Timeout is zero for the default.
	Timeout time.Duration
	// PTY runs it on a terminal.
	PTY bool
}

// Result is what came of a command.
type Result struct {
	// Output is standard output and standard error, in the order written.
	Output string
	sandbox.Exit
	TimedOut bool
}

// Run runs a command that Check accepts, with no input. An error means that it was not run, or that ctx ended.
func (s Shell) Run(ctx context.Context, c Command) (Result, error) {
	timeout, err := sandbox.Timeout(c.Timeout)
	if err == nil {
		err = Check(c.Line)
	}
	if err != nil {
		return Result{}, err
	}
	process, output, err := s.start(c)
	if err != nil {
		return Result{}, err
	}
	defer output.Close()
	timer := time.AfterFunc(timeout, process.Kill)
	defer context.AfterFunc(ctx, process.Kill)()
	var excerpt sandbox.Excerpt
	_, _ = io.Copy(&excerpt, output) // what could be read is the output
	result := Result{Output: excerpt.String(), Exit: process.Wait(), TimedOut: !timer.Stop()}
	if c.PTY {
		result.Output = strings.ReplaceAll(result.Output, "\r\n", "\n")
	}
	return result, ctx.Err()
}

func (s Shell) start(c Command) (*sandbox.Process, io.ReadCloser, error) {
	if c.PTY {
		terminal, err := s.open(Size{Rows: 24, Columns: 120}, []string{"TERM=xterm", "PAGER=cat"}, "-c", "--", c.Line)
		if err != nil {
			return nil, nil, err
		}
		_, _ = io.WriteString(terminal, endOfInput) // the command may have ended already
		return terminal.process, terminal, nil
	}
	output, itsOutput, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer itsOutput.Close()
	process, err := s.bash(sandbox.Command{Output: itsOutput}, "-c", "--", c.Line)
	if err != nil {
		return nil, nil, errors.Join(err, output.Close())
	}
	go sandbox.EndReading(process, output)
	return process, output, nil
}

func (s Shell) bash(c sandbox.Command, args ...string) (*sandbox.Process, error) {
	if err := s.Sandbox.Check(); err != nil {
		return nil, err
	}
	// The system's own comes first, since the sandbox can read it.
	for _, candidate := range []string{"/bin/bash", "bash"} {
		if program, err := exec.LookPath(candidate); err == nil {
			c.Args = append([]string{program, "--noprofile", "--norc"}, args...)
			c.Folder, c.Readable = s.Folder, s.Readable
			return s.Sandbox.Start(c)
		}
	}
	return nil, agora.Errorf(agora.CodeUnavailable, "commands need bash, which was not found: install it")
}
