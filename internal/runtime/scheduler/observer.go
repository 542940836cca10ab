package scheduler

import (
	"context"

	"github.com/agora/agora/internal/store"
)

type observerKey struct{}

// Observe returns a context with which the scheduler that is made is passed to a function. It is for the parts
// of the server that work beside the market, and goes by context since the executor's names are public.
func Observe(ctx context.Context, made func(*Scheduler)) context.Context {
	return context.WithValue(ctx, observerKey{}, made)
}

func (s *Scheduler) tellObserver(ctx context.Context) {
	if made, ok := ctx.Value(observerKey{}).(func(*Scheduler)); ok {
		made(s)
	}
}

// Store returns the database, for tables that no turn reads. The caller must be done with it before Stop.
func (s *Scheduler) Store() *store.Store { return s.store }

// WatchConfigurations returns a channel that holds a value whenever an agora was opened or reconfigured
// since the last receive.
func (s *Scheduler) WatchConfigurations() (changed <-chan struct{}, stop func()) {
	return s.configured.Watch("")
}

// WatchDeliveries returns a channel that holds a value whenever the webhook with a key may have got a delivery
// since the last receive, on any server.
func (m *Market) WatchDeliveries(key string) (added <-chan struct{}, stop func()) {
	return m.changes.Watch(string(deliveryFor(key)))
}

// SignalDeliveries wakes those on this server who watch some webhooks.
func (m *Market) SignalDeliveries(keys ...string) {
	for _, key := range keys {
		m.changes.Raise(string(deliveryFor(key)))
	}
}
