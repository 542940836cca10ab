// Package process runs a user's command line so that nothing of it outlives its owner.
//
// On Linux that holds for every descendant, also if the owner is killed: see reaper_linux.go. Elsewhere it holds
// for the command's process group, or on Windows for its job.
package process

import (
	"io"
	"os/exec"
	"time"
)

// grace is how long a command has to end once it is asked to.
const grace = 2 * time.Second

// Command is a line for the system's shell. It runs in the current folder, with nothing on its standard input.
type Command struct {
	Line           string
	Env            []string
	Stdout, Stderr io.Writer
}

// Process is a running command with all that it has started.
type Process struct {
	// wait returns the exit status once nothing of the command is left.
	wait func() int
	stop func()
}

// Wait returns the exit status, which is 128 plus the signal's number if a signal ended the command.
// All that the command has left behind is gone by then, and all of its output is written. Call it once.
func (p *Process) Wait() int { return p.wait() }

// Stop asks the command to end, and kills it if it does not soon. It does not wait.
func (p *Process) Stop() { p.stop() }

func (c Command) prepare(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env, cmd.Stdout, cmd.Stderr = c.Env, c.Stdout, c.Stderr
	// A process that could not be killed may hold the output open.
	cmd.WaitDelay = grace
	return cmd
}
