package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/agora/agora/internal/code/sandbox"
)

// signalTime is how long an interrupt is given to land. Node.js hands it to a thread, and
// keeps it for the next cell if this one ends before that thread has run.
const signalTime = 100 * time.Millisecond

// run is one cell in a kernel.
type run struct {
	*kernel
	Cell
	result Result
	// grace is how long an interrupted cell has to give up.
	grace         time.Duration
	timer         *time.Timer
	deadline      time.Time
	interruptedAt time.Time
	displayed     int
	dropped       bool
}

// run leaves the kernel frozen, or stopped.
func (k *kernel) run(ctx context.Context, cell Cell, grace time.Duration) (Result, error) {
	if err := k.send(map[string]any{"code": cell.Code, "inputs": cell.Inputs}); err != nil {
		return Result{Kernel: k.id}, err
	}
	k.process.Thaw()
	r := &run{
		kernel: k, Cell: cell, grace: grace, timer: time.NewTimer(cell.Timeout), deadline: time.Now().Add(cell.Timeout),
	}
	defer r.timer.Stop()
	if r.await(ctx) {
		k.process.Freeze()
		r.result.Kernel = k.id
	} else {
		k.stop()
		r.result.Error = "the kernel died, since " + k.ending() + ". Its variables are gone."
	}
	r.conclude()
	return r.result, ctx.Err()
}

// await reports whether the runner saw the cell to its end.
func (r *run) await(ctx context.Context) bool {
	for cancelled := ctx.Done(); ; {
		select {
		case m, open := <-r.messages:
			if !open || r.handle(ctx, m) {
				return open
			}
		case <-cancelled:
			cancelled = nil
			r.interrupt()
		case <-r.timer.C:
			if r.interrupted() {
				return false
			}
			r.result.TimedOut = true
			r.interrupt()
		}
	}
}

func (r *run) interrupted() bool { return !r.interruptedAt.IsZero() }

func (r *run) interrupt() {
	if !r.interrupted() {
		r.interruptedAt = time.Now()
		r.process.Interrupt()
		r.timer.Reset(r.grace)
	}
}

func (r *run) handle(ctx context.Context, m message) (done bool) {
	switch {
	case m.Done != nil:
		r.result.Value, r.result.Error = sandbox.Clip(m.Done.Value), sandbox.Clip(m.Done.Error)
		if json.Valid([]byte(m.Done.Data)) {
			r.result.Data = json.RawMessage(m.Done.Data)
		}
	case m.Display != nil:
		r.display(*m.Display)
	case m.tooLarge:
		r.dropped = true
	default:
		r.answer(ctx, m)
	}
	return m.Done != nil
}

func (r *run) display(d Display) {
	size := len(d.Type) + len(d.Data)
	if r.displayed+size > maxDisplayed || len(r.result.Displays) == maxDisplays {
		r.dropped = true
		return
	}
	r.displayed, r.result.Displays = r.displayed+size, append(r.result.Displays, d)
}

func (r *run) answer(ctx context.Context, call message) {
	result, err := r.call(ctx, call)
	if err == nil {
		err = r.send(map[string]any{"replyTo": call.ID, "result": result})
	}
	if err != nil {
		_ = r.send(map[string]any{"replyTo": call.ID, "error": err.Error()}) // a string always encodes
	}
}

func (r *run) call(ctx context.Context, call message) (any, error) {
	function, known := r.Functions[call.Call]
	switch {
	case !known:
		return nil, fmt.Errorf("tool.%.40s is only for a buyer", call.Call)
	case r.interrupted():
		time.Sleep(signalTime - time.Since(r.interruptedAt)) // or the refusal would end the cell first
		return nil, fmt.Errorf("tool.%s is not run, since the cell's time is up", call.Call)
	case function.Waits:
		left := time.Until(r.deadline)
		r.process.Freeze()
		defer func() {
			r.process.Thaw()
			r.deadline = time.Now().Add(left)
			r.timer.Reset(left)
		}()
	}
	return function.Call(ctx, call.Arguments)
}

func (r *run) conclude() {
	r.result.Output = r.takeOutput()
	if r.dropped {
		r.result.Output += fmt.Sprintf("[left out: what passes the limit of %d displays or %s]\n",
			maxDisplays, sandbox.Size(maxDisplayed))
	}
	if !r.result.TimedOut {
		return
	}
	outcome := "and was interrupted. Its variables are kept."
	if r.result.Kernel == "" {
		outcome = "and could not be interrupted. Its variables are gone."
	}
	// Where it was differs from run to run, so it is left out.
	r.result.Value, r.result.Data = "", nil
	r.result.Error = fmt.Sprintf("the cell timed out after %s %s", r.Timeout, outcome)
}
