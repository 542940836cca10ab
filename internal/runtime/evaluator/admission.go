package evaluator

import (
	linked "container/list"
	"context"
	"sync"
	"time"
)

const (
	// besideCalls is how many steps may be before or after their model call. It keeps the database's writer fed.
	besideCalls = 192
	// besideRoundCalls is the same in lockstep, where a step gives up its place before it waits for the writer.
	besideRoundCalls = 32
	// turnLength is how long a buyer goes on without queueing again. With a quick model that is
	// several steps, which share the cost of loading its state and writing its file.
	turnLength = time.Second
)

// admission has thousands of buyers wait for a model before their prompts are built,
// and not after. They take turns in the order of their coming. Nil has room for all.
type admission struct {
	mu sync.Mutex
	// free is below zero when a buyer in mid-turn has come back to a full house.
	free    int
	waiting linked.List // of chan struct{}
	// began holds the start of each buyer's turn. It is nil if a turn is one step.
	began map[string]time.Time
}

func newAdmission(calls int) *admission {
	return &admission{free: calls + besideCalls, began: map[string]time.Time{}}
}

// newRoundAdmission is for lockstep, where all buyers take one step before any takes the next.
func newRoundAdmission(calls int) *admission { return &admission{free: calls + besideRoundCalls} }

// enter waits for a place for one step.
func (a *admission) enter(ctx context.Context, buyer string) (leave func(), err error) {
	if a == nil {
		return func() {}, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.began[buyer]) < turnLength {
		a.free--
		return a.leave, nil
	}
	if err := a.queue(ctx); err != nil {
		return nil, err
	}
	if a.began != nil {
		a.began[buyer] = time.Now()
	}
	return a.leave, nil
}

// queue lets go of the lock while it waits.
func (a *admission) queue(ctx context.Context) error {
	called := make(chan struct{})
	place := a.waiting.PushBack(called)
	a.callNext()
	a.mu.Unlock()
	select {
	case <-called:
	case <-ctx.Done():
	}
	a.mu.Lock()
	select {
	case <-called:
		return nil
	default:
		a.waiting.Remove(place)
		return ctx.Err()
	}
}

func (a *admission) leave() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.free++
	a.callNext()
}

func (a *admission) callNext() {
	if a.free > 0 && a.waiting.Len() > 0 {
		a.free--
		close(a.waiting.Remove(a.waiting.Front()).(chan struct{}))
	}
}
