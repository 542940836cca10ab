//go:build !linux

package process

import (
	"time"

	"github.com/agora/agora/internal/code/sandbox"
)

// Start starts a command.
func Start(c Command) (*Process, error) {
	p, err := sandbox.StartTethered(c.prepare(shell(c.Line)))
	if err != nil {
		return nil, err
	}
	stop := func() {
		p.Interrupt()
		time.AfterFunc(grace, p.Kill)
	}
	return &Process{wait: func() int { return p.Wait().Code }, stop: stop}, nil
}
