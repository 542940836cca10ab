package chaos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing/synctest"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/llm"
)

var errInjected = fmt.Errorf("%w: injected", store.ErrFailed)

// gate holds each write and model call until the world lets it go.
type gate struct {
	mu      sync.Mutex
	tickets []*ticket
}

type ticket struct {
	// label is the server's name and the work's.
	label, work string
	life        *life
	// call is nil for a write.
	call    *executor.ModelCall
	verdict chan verdict
	// seen says that the world knows of it, and slow that it is not to be let go.
	seen, slow bool
}

type verdict struct {
	reply llm.Result
	err   error
}

func (g *gate) wait(ctx context.Context, l *life, call *executor.ModelCall) (llm.Result, error) {
	work, _ := pprof.Label(ctx, "work")
	t := &ticket{label: l.name + " " + work, work: work, life: l, call: call, verdict: make(chan verdict)}
	g.mu.Lock()
	g.tickets = append(g.tickets, t)
	g.mu.Unlock()
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.tickets = slices.DeleteFunc(g.tickets, func(other *ticket) bool { return other == t })
	}()
	select {
	case v := <-t.verdict:
		return v.reply, v.err
	case <-l.alive.Done():
		return llm.Result{}, errInjected
	case <-ctx.Done():
		return llm.Result{}, ctx.Err()
	}
}

func (g *gate) waiting() []*ticket {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.SortedFunc(slices.Values(g.tickets), func(a, b *ticket) int { return cmp.Compare(a.label, b.label) })
}

func (g *gate) release(w *world, t *ticket) {
	var v verdict
	t.life.afterCommit = nil
	switch n := w.IntN(100); {
	case t.call != nil && w.may("model fault") && n < 10:
		w.inject("model fault", t.label)
		v.err = errors.New("503 from the provider")
	case t.call != nil:
		// Only a seller asks again within a job, and only a lost lease makes a server repeat one.
		w.asked[t.label]++
		if w.asked[t.label] > 1 && t.call.Agent != "Mia" && len(w.servers) == 1 {
			w.failf("%s pays for a reply that it has had", t.label)
		}
		v.reply = w.reply(*t.call)
		w.note("%s: %s", t.label, v.reply.Response)
	case w.may("refused write") && n < 3:
		w.inject("refused write", t.label)
		v.err = errInjected
	case w.may("lost acknowledgement") && n >= 3 && n < 7:
		w.inject("lost acknowledgement", t.label)
		t.life.afterCommit = errInjected
	case w.may("crash") && (n == 7 || n > 7 && n < 12 && movesOrders(t)):
		w.inject("crash", "right after", t.label)
		if movesOrders(t) {
			w.counts["crash after an order's action or a timer"]++
		}
		t.life.afterCommit = errInjected
		defer t.life.server.endAfterWrite()
	default:
		w.counts["write"]++
		if strings.Contains(t.work, "/resume/") {
			w.counts["resumed plan"]++
		}
		w.note("%s writes", t.label)
	}
	if holder := w.askedLast[t.work]; t.call == nil && holder != nil && holder != t.life {
		defer w.checkStale(t)()
	}
	t.verdict <- v
}

// calls are the executors' methods that are under way.
type calls struct {
	mu       sync.Mutex
	number   int
	returned []returned
}

type returned struct {
	number int
	then   func()
}

// call runs a method on a goroutine, and hands its outcome to then on the world's own.
func call[T any](w *world, l *life, name string, method func(context.Context) (T, error), then func(T, error)) {
	w.calls.number++
	number := w.calls.number
	name = fmt.Sprintf("call %04d %s", number, name)
	w.note("%s %s", l.name, name)
	go func() {
		value, err := method(labelled(l.ctx, name))
		w.calls.mu.Lock()
		defer w.calls.mu.Unlock()
		w.calls.returned = append(w.calls.returned, returned{number, func() {
			code := agora.CodeOf(err)
			if l.alive.Err() != nil || code == agora.CodeUnavailable || errors.Is(err, errInjected) {
				// Nothing reaches a client from a server that has died.
				code, err = "cut off", errInjected
			} else if err != nil && code == "" || code == agora.CodeBadConfig {
				w.failf("%s: %v", name, err)
			}
			w.note("%s returns %s", name, cmp.Or(code, "ok"))
			then(value, err)
		}})
	}()
}

func (c *calls) collect() (some bool) {
	c.mu.Lock()
	batch := c.returned
	c.returned = nil
	c.mu.Unlock()
	slices.SortFunc(batch, func(a, b returned) int { return a.number - b.number })
	for _, r := range batch {
		r.then()
		// What a handler sets off must not race with the next.
		synctest.Wait()
	}
	return len(batch) > 0
}
