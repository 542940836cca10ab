package sandbox

import (
	"errors"
	"os/exec"
	"sync"
)

// Process is a running program with all that it has started. It is safe for concurrent use.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
	// thawed holds a value if the program has run since its limits were last checked.
	thawed chan struct{}

	mu     sync.Mutex
	ended  bool
	frozen bool
	exit   Exit
}

// Exit says how a program ended.
type Exit struct {
	// Code is 128 plus the signal's number if a signal ended it, as in a shell.
	Code int
	// Limit says which limit it was killed for passing, if any.
	Limit string
}

// StartTethered starts a program that is trusted, and so not confined, but that must end with this process.
// On Unix, its attributes must make it lead a process group.
func StartTethered(cmd *exec.Cmd) (*Process, error) { return start(cmd) }

func start(cmd *exec.Cmd) (*Process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, done: make(chan struct{}), thawed: make(chan struct{}, 1)}
	release, err := tether(cmd.Process.Pid)
	if err != nil {
		p.Kill()
		return nil, errors.Join(err, cmd.Wait())
	}
	go p.await(release)
	return p, nil
}

func (p *Process) await(release func()) {
	_ = p.cmd.Wait() // the state says all
	p.mu.Lock()
	p.ended, p.exit.Code = true, exitCode(p.cmd.ProcessState)
	p.mu.Unlock()
	sweep(p.cmd.Process)
	release()
	close(p.done)
}

// Done is closed once the program has ended, and what it left behind has been killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the program's end.
func (p *Process) Wait() Exit {
	<-p.done
	return p.exit
}

// Kill ends the program and all that it has started.
func (p *Process) Kill() { p.signal(kill, nil) }

// Interrupt acts like Ctrl-C. On Windows it kills.
func (p *Process) Interrupt() { p.signal(interrupt, nil) }

// Freeze stops the program until Thaw, so that it uses no processor meanwhile. On Windows it does nothing.
func (p *Process) Freeze() { p.signal(freeze, func() { p.frozen = true }) }

// Thaw lets a frozen program go on.
func (p *Process) Thaw() {
	p.signal(thaw, func() { p.frozen = false })
	select {
	case p.thawed <- struct{}{}:
	default:
	}
}

// signal sends nothing after the end, when the id may be another's.
func (p *Process) signal(what order, note func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	if note != nil {
		note()
	}
	send(p.cmd.Process, what)
}

type order int

const (
	kill order = iota
	interrupt
	freeze
	thaw
)
