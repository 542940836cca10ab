package executor_test

import (
	"bytes"
	"context"
	"log/slog"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/llm"
)

func TestAPanicInAProgramsFunctionPausesAHealthyConversation(t *testing.T) {
	var broken atomic.Bool
	fail := func() {
		if broken.Load() {
			panic("a bug of the program")
		}
	}
	for option, options := range map[string]executor.Options{
		"Intercept": {Intercept: func(
			ctx context.Context, _ executor.ModelCall, next func(context.Context) (llm.Result, error),
		) (llm.Result, error) {
			fail()
			return next(ctx)
		}},
		"Instructions": {Instructions: func(string, string) agent.Instructions {
			fail()
			return agent.Instructions{}
		}},
	} {
		var log bytes.Buffer
		options.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelError}))
		m := openWith(t, scripted(t, story()...), options)
		broken.Store(true)
		expect(t, m.run(), "entering paused 0.00", "Options."+option, "a bug of the program")
		contains(t, log.String(), "panic_test.go")
		broken.Store(false)
		expect(t, m.run(), "success finished 19.50")
	}
}
