package lab

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/llm"
)

// guard stands between one run of an experiment and its models. At a provider's
// error or the token cap it halts the run in the middle of its round. The market
// never learns of it, so the resumed run is the one that would have been.
type guard struct {
	tape      *replay.Tape
	allowance *allowance
	// slots holds all runs together to each model's maxInFlight.
	slots map[string]*semaphore.Weighted
	halt  context.CancelFunc

	mu    sync.Mutex
	calls int // under way
	cause error
}

func (g *guard) intercept(
	ctx context.Context, call executor.ModelCall, next func(context.Context) (llm.Result, error),
) (llm.Result, error) {
	g.note(1, nil)
	result, err := g.tape.Record(ctx, call,
		func(ctx context.Context) (llm.Result, error) { return g.call(ctx, call, next) })
	if ctx.Err() != nil {
		g.note(-1, nil)
		return result, ctx.Err()
	}
	g.note(-1, err)
	if err != nil {
		<-ctx.Done()
		return result, ctx.Err()
	}
	return result, nil
}

// note lets the calls under way finish before a halt, since they are paid for.
func (g *guard) note(calls int, cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls += calls
	if g.cause == nil {
		g.cause = cause
	}
	if g.cause != nil && g.calls == 0 {
		g.halt()
	}
}

func (g *guard) haltedBy() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.cause
}

func (g *guard) call(
	ctx context.Context, call executor.ModelCall, next func(context.Context) (llm.Result, error),
) (result llm.Result, err error) {
	if slots := g.slots[call.Model]; slots != nil {
		if err := slots.Acquire(ctx, 1); err != nil {
			return result, err
		}
		defer slots.Release(1)
	}
	settle, err := g.allowance.admit(ctx, llm.EstimateTokens(call.Request.Prompt.String()))
	if err != nil {
		return result, err
	}
	defer func() { settle(result.PromptTokens + result.ResponseTokens) }()
	if g.haltedBy() != nil {
		return result, replay.ErrNotCalled
	}
	result, err = next(ctx)
	if err != nil && ctx.Err() == nil {
		g.note(0, err) // before the next call in line has its turn
	}
	return result, err
}
