package executor

import (
	"context"
	"iter"

	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/internal/store"
)

// batch is the most events or messages that are returned at once. The store returns fewer of large ones.
const batch = 256

// Event is one item of an agora's feed. It has an ID, a Type, the market time Now and the
// Agent that it is about. Its type decides which of Message (with Deferred), Transition,
// Evaluation, Tool, Summary, Approval, Order, Auction and Change is set.
type Event = store.Event

// EvaluationNote is an evaluation step without its prompt and reply.
type EvaluationNote = store.EvaluationNote

// EventType says what an event is about.
type EventType = store.EventType

// The types of event.
const (
	EventMessage      = store.EventMessage
	EventReceipt      = store.EventReceipt
	EventEvaluation   = store.EventEvaluation
	EventTool         = store.EventTool
	EventTransition   = store.EventTransition
	EventConversation = store.EventConversation
	EventApproval     = store.EventApproval
	EventOrder        = store.EventOrder
	EventAuction      = store.EventAuction
	EventPeriod       = store.EventPeriod
	EventCleared      = store.EventCleared
	EventDamaged      = store.EventDamaged
	EventAgent        = store.EventAgent
	EventClock        = store.EventClock
	EventReset        = store.EventReset
)

// Events returns the next events after the one with an id, and waits for one if
// there is none yet. Event ids count up from 1, without gaps but for old events that were pruned.
func (e *Executor) Events(ctx context.Context, agoraName string, after int64) (events []Event, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	err = m.Until(ctx, scheduler.AnyChange, func(t *exchange.Turn) (bool, error) {
		events = eventsFor(ctx, t, after)
		return len(events) > 0, nil
	})
	return events, err
}

// PastEvents is like Events, but does not wait. It returns none if there is none yet.
func (e *Executor) PastEvents(ctx context.Context, agoraName string, after int64) (events []Event, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		events = eventsFor(ctx, t, after)
		return nil
	})
	return events, err
}

// eventsAfter yields the events after the one with an id, and holds one batch at a time.
func eventsAfter(ctx context.Context, t *exchange.Turn, after int64) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for events := eventsFor(ctx, t, after); len(events) > 0; events = eventsFor(ctx, t, events[len(events)-1].ID) {
			for _, event := range events {
				if !yield(event) {
					return
				}
			}
		}
	}
}
