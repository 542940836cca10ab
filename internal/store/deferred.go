package store

import (
	"strings"
	"time"
)

// deferred is what writes have stored that has yet to reach the database, so that many need only one statement.
// No caller can tell: it is written before any statement that names its table, and before the commit.
//
// Its lists are only appended to or replaced, so a savepoint is rolled back by restoring a copy of this struct.
type deferred struct {
	// heads holds every version of an agora's row. Only the last is written.
	heads      []agoraHead
	events     []eventLine
	eventBytes int
	// received is the current write's new row of the inbox, which takes its answers here. It is never changed.
	received *inboxRow
}

// deferredBytes bounds the events that wait, since one write may make any number.
const deferredBytes = 256 << 10

type agoraHead struct {
	agora string
	Head
}

type eventLine struct {
	agora, audience string
	id              int64
	at              time.Time
	body            string
}

// follows reports whether an event can share a row with another.
func (e eventLine) follows(other eventLine) bool {
	return e.id == other.id+1 && e.agora == other.agora && e.audience == other.audience
}

// writeDeferredFor writes what a statement might see or change.
func (tx *Tx) writeDeferredFor(query string) {
	d := tx.deferred
	if len(d.heads) > 0 && strings.Contains(query, "agoras") {
		tx.writeHeads()
	}
	if len(d.events) > 0 && strings.Contains(query, "events") {
		tx.writeEvents()
	}
	if d.received != nil && strings.Contains(query, "inbox") {
		tx.writeReceived()
	}
}

func (tx *Tx) deferEvent(e eventLine) {
	d := tx.deferred
	d.events, d.eventBytes = append(d.events, e), d.eventBytes+len(e.body)
	if d.eventBytes >= deferredBytes {
		tx.writeEvents()
	}
}

func (tx *Tx) writeEvents() {
	events := tx.deferred.events
	tx.deferred.events, tx.deferred.eventBytes = nil, 0
	lines := make([]string, 0, min(len(events), rowLines))
	for len(events) > 0 {
		lines = append(lines[:0], events[0].body)
		for i := 1; i < min(len(events), rowLines) && events[i].follows(events[i-1]); i++ {
			lines = append(lines, events[i].body)
		}
		length := rowLength(lines)
		last := events[length-1]
		tx.execute(`INSERT INTO events (agora, seq, body, at, audience) VALUES ($1, $2, $3, $4, $5)`,
			last.agora, last.id, strings.Join(lines[:length], "\n"), Micros(last.at), last.audience)
		events = events[length:]
	}
}

// head returns the last version of an agora's row that waits.
func (d *deferred) head(agoraID string) (_ Head, found bool) {
	for i := len(d.heads) - 1; i >= 0; i-- {
		if d.heads[i].agora == agoraID {
			return d.heads[i].Head, true
		}
	}
	return Head{}, false
}

func (tx *Tx) writeHeads() {
	heads, written := tx.deferred.heads, map[string]bool{}
	tx.deferred.heads = nil
	for i := len(heads) - 1; i >= 0; i-- {
		if id := heads[i].agora; !written[id] {
			written[id] = true
			tx.writeHead(id, heads[i].Head)
		}
	}
}
