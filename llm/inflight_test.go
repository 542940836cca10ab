package llm

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestCallsAreCappedAndShareConnections(t *testing.T) {
	const limit, calls = 8, 200
	var active atomic.Int32
	full := make(chan struct{})
	reached := sync.OnceFunc(func() { close(full) })
	r := newRig(t, Config{MaxInFlight: limit}, func(request llmtest.Request) llmtest.Reply {
		defer active.Add(-1)
		if n := active.Add(1); n > limit {
			t.Errorf("%d calls in flight", n)
		} else if n == limit {
			reached()
		}
		<-full
		return llmtest.Reply{Content: request.Prompt}
	})
	var callers sync.WaitGroup
	for i := range calls {
		callers.Go(func() {
			task := string(rune('一' + i))
			if result, err := r.Evaluate(t.Context(), Request{Prompt: Prompt{Task: task}}); result.Response != task {
				t.Errorf("asked %q, got %q, %v", task, result.Response, err)
			}
		})
	}
	callers.Wait()
	// The transport may drop the odd connection on a busy machine.
	if opened := r.server.Connections(); opened > 2*limit {
		t.Errorf("%d connections for %d calls in flight", opened, limit)
	}
}

func TestQueuedCallHonoursItsContext(t *testing.T) {
	r := scripted(t, Config{MaxInFlight: 1}, fine)
	r.acquire(t.Context())
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := r.Evaluate(ctx, planRequest)
	wantEqual(t, errors.Is(err, context.DeadlineExceeded), true)
	wantEqual(t, r.calls(), 0)
}

func TestOnlyARateLimitHoldsUpTheQueue(t *testing.T) {
	r := scripted(t, Config{}, llmtest.Reply{Status: 429}, llmtest.Reply{Status: 503}, fine)
	var held []int
	r.sleep = func(context.Context, time.Duration) { held = append(held, len(r.slots)) }
	r.mustEvaluate(t, planRequest)
	wantEqual(t, held, []int{1, 0})
}
