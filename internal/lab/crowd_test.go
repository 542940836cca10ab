package lab

import (
	"context"
	"sync"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/llm"
)

func TestARoundHoldsThePromptsOfOnlySomeBuyersAtOnce(t *testing.T) {
	// The model's 64 calls in flight, and 32 steps beside those.
	const buyers, places = 130, 96
	var mu sync.Mutex
	var asking, most int
	count := func(calls int) int {
		mu.Lock()
		defer mu.Unlock()
		asking += calls
		most = max(most, asking)
		return asking
	}
	full := make(chan struct{})
	release := sync.OnceFunc(func() { close(full) })
	holdUntilFull := func(
		ctx context.Context, _ executor.ModelCall, next func(context.Context) (llm.Result, error),
	) (llm.Result, error) {
		defer count(-1)
		if count(1) == places {
			release()
		}
		<-full
		return next(ctx)
	}
	run := &Run{Dir: fair{buyers: buyers}.with(t, llmtest.OpenAI(t, shopper)).Dir, Agora: "fair"}
	m, err := run.Open(t.Context(), executor.Options{Intercept: holdUntilFull})
	check(t, err)
	defer func() { check(t, m.Close()) }()
	check(t, m.Play(t.Context()))

	equal(t, "prompts at once", most, places)
	summaries, err := m.summaries(t.Context())
	check(t, err)
	met := 0
	for _, buyer := range summaries {
		met += buyer.GoalsMet
	}
	equal(t, "goals met", met, buyers)
}
