package lab

import (
	"context"
	"fmt"
	"sync"

	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/lab/replay"
)

var errTokenCap = fmt.Errorf("%w, because the token cap is reached", replay.ErrNotCalled)

// allowance holds an experiment's calls to its token cap. What a call takes is known
// only afterwards, so each is admitted as if it were the largest so far.
type allowance struct {
	limit int // 0 is none

	mu       sync.Mutex
	spent    int
	largest  int
	reserved int
	calls    int // under way
	reached  bool
	changed  keyed.Signal
}

func (a *allowance) add(earlier replay.Totals) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.spent, a.largest = a.spent+earlier.Tokens, max(a.largest, earlier.LargestCall)
}

func (a *allowance) state() (spent int, reached bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.spent, a.reached
}

// admit waits until a call fits beside those under way. The caller must then settle what it used.
func (a *allowance) admit(ctx context.Context, estimate int) (settle func(used int), err error) {
	changed, stop := a.changed.Watch("")
	defer stop()
	for {
		if settle, err := a.try(estimate); settle != nil || err != nil {
			return settle, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// try returns nothing if the call has to wait.
func (a *allowance) try(estimate int) (settle func(used int), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	need := max(a.largest, estimate)
	switch {
	case a.limit == 0:
	case a.spent+max(a.largest, 1) > a.limit:
		a.reached = true
		return nil, errTokenCap
	case a.calls > 0 && (a.largest == 0 || a.spent+a.reserved+need > a.limit):
		return nil, nil
	}
	a.calls, a.reserved = a.calls+1, a.reserved+need
	return func(used int) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.calls, a.reserved, a.spent, a.largest = a.calls-1, a.reserved-need, a.spent+used, max(a.largest, used)
		a.changed.Raise("")
	}, nil
}
