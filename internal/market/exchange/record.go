package exchange

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// recorder stores a conversation's step with all that is derived from it: entries, events and jobs.
type recorder struct{ *Turn }

// observation is a conversation as it was, to tell later what has changed.
type observation struct {
	headline
	was *engine.Conversation
}

// headline stands for the part of a summary whose change is worth an event.
type headline string

// headlineOf lets nothing change while a plan has yielded, so that clients see a plan's end and not its parts.
func headlineOf(c *engine.Conversation) headline {
	if c.Yielded() {
		return headline(c.Round.Yield.Announced)
	}
	text := fmt.Sprintf("%s %d %d %q %s", c.Status(), len(c.Receipts), len(c.Met), c.State, c.Pause+c.Reason)
	if len(c.Orders) > 0 {
		text += fmt.Sprint(" ", c.Spent, " ", agora.CountMet(c.Met))
	}
	return headline(text)
}

func observe(c *engine.Conversation) observation { return observation{headlineOf(c), c.Snapshot()} }

// differsFrom looks at what a step can change without making an entry.
func (o observation) differsFrom(c *engine.Conversation) bool {
	was, is := []any{&o.was.Position, &o.was.Mandate, o.was.Values}, []any{&c.Position, &c.Mandate, c.Values}
	if reflect.DeepEqual(was, is) {
		return false
	}
	// Nil and empty, or one time in two zones, are stored alike.
	before, _ := json.Marshal(was)
	after, _ := json.Marshal(is)
	return !bytes.Equal(before, after)
}

func (t recorder) save(c *engine.Conversation, entries []engine.Entry, before headline) {
	for _, entry := range entries {
		if entry.Evaluation != nil && entry.Error == "" {
			t.Steps++
		}
	}
	// A seller's messages are in the feed already, as part of the buyer's conversation.
	t.books.Entries.AddWithEvents(c, entries, func(entry engine.Entry) (store.Event, bool) {
		return eventFor(c, entry), c.Role == agent.Buyer || entry.Evaluation != nil
	}, t.Now, t.Wall)
	t.work.add(len(entries))
	t.store(c, nil, before)
}

// store makes no events of the entries.
func (t recorder) store(c *engine.Conversation, entries []engine.Entry, before headline) {
	if c.Yielded() {
		yield := *c.Round.Yield
		yield.Announced = string(before)
		c.Round.Yield = &yield
	}
	if headlineOf(c) == before {
		t.books.Conversations.Save(c, entries)
	} else {
		t.Headlines = append(t.Headlines, t.books.Conversations.Publish(c, entries, t.Now, t.Wall))
	}
	t.queue(c)
	t.Changed = append(t.Changed, c)
	t.work.add(stepWork + len(entries))
}

func eventFor(c *engine.Conversation, entry engine.Entry) store.Event {
	event := store.Event{
		Type: store.EventMessage, Agent: c.Agent, Message: entry.Message, Deferred: entry.Deferred, Transition: entry.Move,
	}
	switch e := entry.Evaluation; {
	case e != nil:
		event.Type = store.EventEvaluation
		event.Evaluation = &store.EvaluationNote{
			Model: e.Model, Purpose: e.Purpose, PromptTokens: e.PromptTokens, ResponseTokens: e.ResponseTokens,
			Problem: e.Problem, Warning: e.Warning, Error: e.Error,
		}
	case entry.Move != nil:
		event.Type = store.EventTransition
	case entry.Tool != nil:
		event.Type, event.Tool = store.EventTool, new(*entry.Tool)
		event.Tool.Displays = nil
	case entry.Message.Receipt != nil:
		event.Type = store.EventReceipt
	case entry.Message.Order != nil:
		return orderEvent(entry.Message.Order)
	}
	return event
}
