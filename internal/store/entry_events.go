package store

import (
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/engine"
)

// AddWithEvents stores a conversation's next entries, and their events. The conversation must be saved afterwards.
// now is market time, and wall real time. eventFor returns false for an entry that has no event.
func (t Entries) AddWithEvents(
	c *engine.Conversation, entries []engine.Entry, eventFor func(engine.Entry) (Event, bool), now, wall time.Time,
) {
	if len(entries) == 0 {
		return
	}
	defer t.blame(c, t.err)
	events, lines := t.books.Events, t.add(c, entries)
	audience := events.audienceOf(c.Agent)
	shared := `","now":"` + now.Format(time.RFC3339Nano) + `","agent":` + t.Encode(c.Agent)
	for i, entry := range entries {
		e, told := eventFor(entry)
		if !told {
			continue
		}
		content, repeats := repeatedContent(e, entry, lines[i])
		e.Now = now
		if e.Agent != c.Agent {
			events.Add(e, wall)
			continue
		}
		if !repeats {
			events.AddFor(audience, e, wall)
			continue
		}
		t.books.LastEvent++
		body := `{"id":` + strconv.FormatInt(t.books.LastEvent, 10) + `,"type":"` + string(e.Type) + shared + content
		t.deferEvent(eventLine{t.agora, audience, t.books.LastEvent, wall, body})
	}
}

// repeatedContent returns the end of an entry's JSON, after its agent, if its event has just the same there.
// That is so for messages and transitions, which therefore are encoded only once.
func repeatedContent(e Event, entry engine.Entry, line string) (content string, repeats bool) {
	same := Event{
		Type: e.Type, Agent: e.Agent, Message: entry.Message, Deferred: entry.Deferred, Transition: entry.Move,
	}
	if e != same || entry.Evaluation != nil || entry.Tool != nil {
		return "", false
	}
	key := messageKey
	if entry.Message == nil {
		key = `,"transition":`
	}
	// Before it stands only the agent, a string in which every quote is escaped.
	start := strings.Index(line, key)
	if start < 0 || entry.Message == nil && entry.Deferred {
		return "", false
	}
	return line[start:], true
}
