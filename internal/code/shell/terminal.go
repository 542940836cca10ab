package shell

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/creack/pty"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/sandbox"
)

// Size is that of a terminal, in characters.
type Size struct{ Rows, Columns uint16 }

// Terminal is a program on a pseudo-terminal. Reading gives what it shows, and writing types.
type Terminal struct {
	process *sandbox.Process
	screen  *os.File
}

// Terminal starts a shell for a person, who may type anything. kind is the value of TERM.
func (s Shell) Terminal(size Size, kind string) (*Terminal, error) {
	// Job control would need process groups, which the sandbox refuses.
	return s.open(size, []string{"TERM=" + kind, `PS1=sandbox:\w$ `, "PROMPT_COMMAND=set +m", "HISTFILE=/dev/null"}, "-i")
}

func (s Shell) open(size Size, env []string, args ...string) (*Terminal, error) {
	screen, its, err := pty.Open()
	if err != nil {
		return nil, agora.Errorf(agora.CodeUnavailable, "there is no pseudo-terminal here: %v", err)
	}
	defer its.Close()
	t := &Terminal{screen: screen}
	err = t.Resize(size)
	if err == nil {
		t.process, err = s.bash(sandbox.Command{Env: env, Input: its, Output: its, Terminal: true}, args...)
	}
	if err != nil {
		return nil, errors.Join(err, screen.Close())
	}
	go sandbox.EndReading(t.process, screen)
	return t, nil
}

// Read returns io.EOF once the program has ended and all that it showed has been read.
func (t *Terminal) Read(into []byte) (int, error) {
	n, err := t.screen.Read(into)
	if errors.Is(err, syscall.EIO) {
		err = io.EOF
	}
	return n, err
}

func (t *Terminal) Write(keys []byte) (int, error) { return t.screen.Write(keys) }

// Resize also tells the program.
func (t *Terminal) Resize(size Size) error {
	return pty.Setsize(t.screen, &pty.Winsize{Rows: size.Rows, Cols: size.Columns})
}

// Kill ends the program and all that it has started.
func (t *Terminal) Kill() { t.process.Kill() }

// Wait waits for the program's end.
func (t *Terminal) Wait() sandbox.Exit { return t.process.Wait() }

// Close kills the program, and releases the terminal.
func (t *Terminal) Close() error {
	t.Kill()
	t.Wait()
	return t.screen.Close()
}
