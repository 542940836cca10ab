package scheduler

import (
	"context"
	"runtime/debug"
	"runtime/pprof"
	"time"

	"github.com/agora/agora/internal/market/exchange"
)

// helperIdle is how long a helper waits for more work before it ends.
const helperIdle = time.Second

// OnHelper runs a part of the job on a goroutine that jobs share, and waits for it. A panic there becomes the caller's.
//
// Reading a snapshot and calling a model take a deep stack. Growing one for each job costs time, and a job
// would keep it while it waits for its commit, as all jobs of a round do at once.
func (j *Job) OnHelper(ctx context.Context, work func()) {
	done := make(chan *exchange.Panic)
	j.Market.scheduler.help(func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- &exchange.Panic{Cause: cause, Stack: debug.Stack()}
			}
			close(done)
		}()
		pprof.SetGoroutineLabels(ctx)
		work()
	})
	if panicked := <-done; panicked != nil {
		panic(panicked)
	}
}

// help gives a task to an idle helper, or to a new one.
func (s *Scheduler) help(task func()) {
	select {
	case s.tasks <- task:
	default:
		go s.runHelper(task)
	}
}

func (s *Scheduler) runHelper(task func()) {
	idle := time.NewTimer(helperIdle)
	defer idle.Stop()
	for {
		task()
		idle.Reset(helperIdle)
		select {
		case task = <-s.tasks:
		case <-idle.C:
			return
		case <-s.background.Done():
			return
		}
	}
}
