package scheduler

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
)

var errLeaseLost = errors.New("the evaluation is no longer wanted of this server")

// Job is an evaluation in flight.
type Job struct {
	exchange.Job
	Market *Market
	// Buyer is the conversation that asks for it, as it was committed. It must not be changed.
	Buyer *engine.Conversation

	// lease is nil unless servers share the database.
	lease *store.Job
	// leaseEnd is a time, in Unix microseconds, before which no other server can claim the job.
	leaseEnd atomic.Int64
	cancel   context.CancelFunc
}

// Name is unique within the agora. In lockstep it is the same in every run with the same seed and replies.
func (j *Job) Name() string { return agora.ID(j.Buyer.Agent) + "/" + j.ID }

// InLockstep reports whether the job is part of a round, which cannot close while it waits for another job.
func (j *Job) InLockstep() bool { return j.Market.rounds != nil }

// start runs the job on a goroutine, and calls finished once it need not be kept from starting again.
func (j *Job) start(finished func()) {
	m := j.Market
	ctx, cancel := context.WithCancel(labelled(m.scheduler.background, m.id+"/"+j.Name()))
	j.cancel = cancel
	leave := m.rounds.join()
	started := m.scheduler.workers.start(func() {
		defer leave()
		defer cancel()
		m.stepper.awaitWork()
		err := j.run(ctx)
		// The scheduler's context ends a moment before the job's.
		stopped := ctx.Err() != nil || m.scheduler.background.Err() != nil
		if err == nil || stopped || errors.Is(err, ErrClosed) || errors.Is(err, errLeaseLost) {
			finished()
			return
		}
		m.Log.Error("an evaluation failed and will be tried again", "agent", j.Buyer.Agent, "error", err)
		timing.Sleep(ctx, retryAfter)
		finished()
		m.timers.recoverSoon(0)
	})
	if !started {
		// The scheduler is stopping, and waits for the jobs of this round that did start.
		cancel()
		leave()
	}
}

// run keeps a conversation that makes its job panic from taking the server with it.
func (j *Job) run(ctx context.Context) (err error) {
	pprof.SetGoroutineLabels(ctx)
	panicked := exchange.Blame(j.Buyer, func() error {
		if j.Resumes {
			err = j.Write(ctx, j.resume)
		} else {
			err = j.Market.scheduler.runner.Run(ctx, j)
		}
		return nil
	})
	if damage, ok := errors.AsType[*store.Damage](panicked); ok {
		return j.Market.setAside(ctx, damage)
	}
	return err
}

func (j *Job) resume(t *exchange.Turn) error {
	return t.Conversations.Resume(j.Buyer.Agent)
}

// Write commits a job's result, unless its lease has passed to another server. It outlasts a failing
// database, so that a full disk does not cost one model call after another.
func (j *Job) Write(ctx context.Context, change func(*exchange.Turn) error) error {
	return j.write(ctx, j.guard(change))
}

// Outlast returns a context with the values of the job's, which ends only when the server stops.
func (j *Job) Outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(j.Market.scheduler.background, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// WriteEvenIfDropped is like Write, but also commits once the job is no longer wanted, and tells the change whether
// it still is. A job that another server may have taken over writes nothing, as ever.
func (j *Job) WriteEvenIfDropped(ctx context.Context, change func(t *exchange.Turn, wanted bool) error) error {
	lasting, cancel := j.Outlast(ctx)
	defer cancel()
	return j.write(lasting, func(tx *store.Tx, t *exchange.Turn) error {
		held := j.lease == nil || tx.HasLease(*j.lease)
		if !held && !j.unrivalledAt(t.Wall) {
			return errLeaseLost
		}
		wanted := held && ctx.Err() == nil && j.Market.scheduler.background.Err() == nil
		return j.blame(func() error { return change(t, wanted) })
	})
}

// unrivalledAt reports whether no other server can have claimed the job by a time.
func (j *Job) unrivalledAt(now time.Time) bool { return now.UnixMicro() < j.leaseEnd.Load() }

func (j *Job) write(ctx context.Context, change txChange) error {
	m := j.Market
	if j.InLockstep() {
		// Nobody is there to fix the disk, so the run is better ended.
		return m.rounds.commit(ctx, j, change)
	}
	for attempt := uint(1); ; attempt++ {
		err := m.For(j.Buyer.Agent).writeTx(ctx, change)
		if !errors.Is(err, store.ErrFailed) {
			return err
		}
		// Only attempts 1, 2, 4, 8… are logged, so that a long outage does not flood the log.
		if bits.OnesCount(attempt) == 1 {
			m.Log.Error("an evaluation cannot be stored, and is kept for another try", "agent", j.Buyer.Agent, "attempt",
				attempt, "error", err)
		}
		if !timing.Sleep(ctx, retryAfter) {
			return err
		}
	}
}

// guard checks the lease within the write's own transaction.
func (j *Job) guard(change func(*exchange.Turn) error) txChange {
	return func(tx *store.Tx, t *exchange.Turn) error {
		if j.lease != nil && !tx.HasLease(*j.lease) {
			return errLeaseLost
		}
		return j.blame(func() error { return change(t) })
	}
}

// blame counts an error that is no refusal as damage, since it would come again with every attempt.
func (j *Job) blame(change func() error) error {
	var refusal error
	err := exchange.Blame(j.Buyer, func() error {
		refusal = change()
		if agora.CodeOf(refusal) != "" {
			return nil
		}
		return refusal
	})
	return cmp.Or(err, refusal)
}

// Until is Market.Until for a job. In lockstep the job looks once in each round, so that the others can go on.
func (j *Job) Until(ctx context.Context, signal Signal, condition Condition) error {
	if !j.InLockstep() {
		return j.Market.Until(ctx, signal, condition)
	}
	for {
		var done bool
		err := j.Write(ctx, func(t *exchange.Turn) (err error) {
			done, err = condition(t)
			return err
		})
		if done || err != nil {
			return err
		}
		// Only real time can end a wait for a remote agent.
		timing.Sleep(ctx, time.Millisecond)
	}
}
