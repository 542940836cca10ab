package kernel

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/sandbox"
	"github.com/agora/agora/internal/keyed"
)

// The defaults of Options.
const (
	DefaultKernels = 32
	defaultIdle    = 15 * time.Minute
	defaultGrace   = 2 * time.Second
)

// Options say how kernels are run. All may be left zero.
type Options struct {
	Sandbox  sandbox.Sandbox
	Backends Backends
	// Programs names interpreters, by the short name of their language.
	Programs map[string]string
	// Kernels is the most that exist at once. The one that has been idle longest gives way.
	Kernels int
	// Idle is how long an unused kernel is kept.
	Idle time.Duration
	// Grace is how long an interrupted cell has to give up before its kernel is killed.
	Grace time.Duration
}

// Pool starts kernels as they are needed. It is safe for concurrent use.
type Pool struct {
	options Options
	closed  context.Context
	close   context.CancelFunc
	// turns lets one cell at a time into a kernel, and one caller look for an interpreter.
	turns keyed.Mutex
	seats seats

	interpreters sync.Map // by language
}

var errClosed = agora.Errorf(agora.CodeUnavailable, "the server is shutting down")

// NewPool starts nothing yet.
func NewPool(o Options) *Pool {
	if o.Backends == nil {
		o.Backends = Builtin()
	}
	o.Grace = cmp.Or(o.Grace, defaultGrace)
	p := &Pool{
		options: o,
		seats: seats{
			most: cmp.Or(o.Kernels, DefaultKernels), idle: cmp.Or(o.Idle, defaultIdle), taken: map[seatKey]*seat{},
		},
	}
	p.closed, p.close = context.WithCancel(context.Background())
	return p
}

// Close kills every kernel, and waits for their end.
func (p *Pool) Close() {
	p.close()
	p.seats.close()
}

// Interpreter finds a language's interpreter, or says why its cells cannot be run.
func (p *Pool) Interpreter(ctx context.Context, language string) (Interpreter, error) {
	backend, err := p.options.Backends.find(language)
	if err != nil {
		return Interpreter{}, err
	}
	if err := p.options.Sandbox.Check(); err != nil {
		return Interpreter{}, err
	}
	language = backend.Names[0]
	unlock, err := p.turns.Lock(ctx, language)
	if err != nil {
		return Interpreter{}, err
	}
	defer unlock()
	if found, ok := p.interpreters.Load(language); ok {
		return found.(Interpreter), nil
	}
	found, err := backend.locate(ctx, p.options.Programs[language])
	if err == nil {
		p.interpreters.Store(language, found)
	}
	return found, cmp.Or(ctx.Err(), err)
}

// Run runs a cell once those before it in its kernel are done. What goes wrong in
// the cell is part of the result; an error means that it was not run, or that ctx ended.
func (p *Pool) Run(ctx context.Context, cell Cell) (Result, error) {
	if err := p.check(&cell); err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.closed, cancel)()
	result, err := p.runInTurn(ctx, cell)
	result.Language = cell.Language
	if p.closed.Err() != nil {
		err = errClosed
	}
	return result, err
}

func (p *Pool) check(cell *Cell) error {
	backend, err := p.options.Backends.find(cell.Language)
	if err != nil {
		return err
	}
	if len(cell.Code) > maxCode {
		return agora.Errorf(agora.CodeTooLarge, "the code is too long: the limit is %s", sandbox.Size(maxCode))
	}
	cell.Language = backend.Names[0]
	cell.Timeout, err = sandbox.Timeout(cell.Timeout)
	return err
}

func (p *Pool) runInTurn(ctx context.Context, cell Cell) (Result, error) {
	key := seatKey{cell.Folder, cell.Language}
	unlock, err := p.turns.Lock(ctx, key.trace())
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	s, err := p.seats.take(ctx, key)
	if err != nil {
		return Result{}, err
	}
	defer p.seats.release(key, s)
	lost, err := p.prepare(ctx, key, s, cell)
	if err != nil {
		return Result{}, err
	}
	result, err := s.kernel.run(ctx, cell, p.options.Grace)
	result.Lost = lost
	if result.Kernel == "" && err == nil {
		_ = os.Remove(key.trace()) // this result tells of the loss
	}
	return result, err
}

// prepare gives a seat a living kernel, and reports whether an earlier one was lost unnoticed.
func (p *Pool) prepare(ctx context.Context, key seatKey, s *seat, cell Cell) (lost bool, err error) {
	last := cell.Kernels[key.language]
	if s.kernel != nil && s.kernel.alive() && !cell.Reset && (last == "" || last == s.kernel.id) {
		return false, nil
	}
	if s.kernel != nil {
		s.kernel.stop()
	}
	interpreter, err := p.Interpreter(ctx, key.language)
	if err != nil {
		return false, err
	}
	k, err := startKernel(ctx, p.options.Sandbox, interpreter, key.folder)
	if err != nil {
		return false, err
	}
	p.seats.fill(s, k)
	trace, err := os.OpenFile(key.trace(), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = trace.Close()
	}
	return (last != "" || errors.Is(err, os.ErrExist)) && !cell.Reset, nil
}

// IsAlive reports whether the kernel that a result named still has its variables.
func (p *Pool) IsAlive(folder, language, kernelID string) bool {
	k := p.seats.kernel(seatKey{folder, language})
	return k != nil && k.id == kernelID && k.alive()
}

// Forget ends a folder's kernels, also in the middle of a cell, as if there had been none.
func (p *Pool) Forget(folder string) {
	for _, backend := range p.options.Backends {
		key := seatKey{folder, backend.Names[0]}
		if k := p.seats.kernel(key); k != nil {
			k.process.Kill()
			k.process.Wait()
		}
		_ = os.Remove(key.trace()) // there may be none
	}
}
