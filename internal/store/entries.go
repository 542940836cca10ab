package store

import (
	"bytes"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/agora/agora/engine"
)

// Entries are the lines of the conversations' records. They are only ever added to.
type Entries struct{ table }

// messageKey is in the JSON of every entry that is a message. No string holds it, since a quote there is escaped.
const messageKey = `,"message":`

// add stores a conversation's next entries, and returns their JSON.
func (t Entries) add(c *engine.Conversation, entries []engine.Entry) (lines []string) {
	if len(entries) == 0 {
		return nil
	}
	t.checkCount(c)
	lines = make([]string, len(entries))
	for i := range entries {
		lines[i] = t.Encode(&entries[i])
	}
	t.extendTalk(c, entries, lines)
	for done := 0; done < len(lines); {
		length := rowLength(lines[done:])
		hasMessage := slices.ContainsFunc(entries[done:done+length], isMessage)
		c.Entries += int64(length)
		t.Exec(`INSERT INTO entries (agora, mission, seq, is_message, body) VALUES ($1, $2, $3, $4, $5)`,
			t.agora, c.Mission, c.Entries, hasMessage, strings.Join(lines[done:done+length], "\n"))
		done += length
	}
	return lines
}

func isMessage(entry engine.Entry) bool { return entry.Message != nil }

// checkCount keeps a conversation that has lost count of its entries from adding some among those that it has.
// One that this process has written needs no check.
func (t Entries) checkCount(c *engine.Conversation) {
	last := t.books.Conversations.last(c)
	if last == nil || last.schedule != nil {
		return
	}
	if t.exists(`SELECT 1 FROM entries WHERE agora = $1 AND mission = $2 AND seq > $3`, t.agora, c.Mission, c.Entries) {
		t.fail(Damaged(c, errors.New("it has more entries than it has counted")))
	}
}

// extendTalk adds a conversation's next entries to its kept talk, once they are committed.
func (t Entries) extendTalk(c *engine.Conversation, entries []engine.Entry, lines []string) {
	// Only the messages are held until then, since a round of a simulation may have a thousand prompts.
	key, before := t.warmKey(c), c.Entries
	added := talk{mission: c.Mission, through: before + int64(len(entries))}
	for i, entry := range entries {
		if entry.Message != nil {
			added.entries, added.sizes = append(added.entries, entry), append(added.sizes, len(lines[i]))
		}
	}
	t.OnCommit(func() {
		t.store.warm.change(key, func(kept *warmConversation) {
			if kept.talk.mission != added.mission || kept.talk.through != before {
				return
			}
			kept.talk.through = added.through
			for i, entry := range added.entries {
				kept.talk.add(entry, added.sizes[i])
			}
		})
	})
}

// After returns a Batch of up to limit of a conversation's entries, leaving out the first few.
func (t Entries) After(c *engine.Conversation, skipped int64, limit int) []engine.Entry {
	defer t.blame(c, t.err)
	return decodeLines[engine.Entry](t.Tx, t.lineBatch(skipped, limit,
		`SELECT seq, body FROM entries WHERE agora = $1 AND mission = $2 AND seq > $3 ORDER BY seq`,
		t.agora, c.Mission, skipped))
}

// each visits the JSON of all of a mission's entries in order, for as long as visit returns true.
func (t Entries) each(mission int64, visit func(line []byte) bool) {
	var body sql.RawBytes
	t.eachWhile([]any{&body}, func() bool {
		for line := range bytes.SplitSeq(body, []byte("\n")) {
			if !visit(line) {
				return false
			}
		}
		return true
	}, `SELECT body FROM entries WHERE agora = $1 AND mission = $2 ORDER BY seq`, t.agora, mission)
}

// Talk returns the last messages that a conversation has had here, oldest first. They must not be changed.
func (t Entries) Talk(c *engine.Conversation, limit int64) []engine.Entry {
	known := t.store.warm.get(t.warmKey(c)).talk
	if known.mission != c.Mission || known.through != c.Entries || known.limit < limit {
		// What a write sees may yet be rolled back.
		if known = t.readTalk(c, limit); !t.Failed() && !t.writes() {
			t.store.warm.change(t.warmKey(c), func(kept *warmConversation) { kept.talk = known })
		}
	}
	return slices.Clip(known.entries[max(int64(len(known.entries))-limit, 0):])
}

func (t Entries) readTalk(c *engine.Conversation, limit int64) talk {
	defer t.blame(c, t.err)
	known := talk{mission: c.Mission, through: c.Entries, limit: limit}
	var body string
	large := 0
	take := func(line string) {
		// Prompts are long, and would be decoded for nothing.
		if strings.HasPrefix(line, `{"agent":`) && !strings.Contains(line, messageKey) {
			return
		}
		var entry engine.Entry
		t.fail(jsonColumn{&entry}.Scan(line))
		if entry.Message == nil {
			return
		}
		size := len(line)
		if size > largeMessage {
			large += size
			if large > largeBytes {
				entry, size = envelope(entry), envelopeBytes
			}
		}
		known.entries, known.sizes = append(known.entries, entry), append(known.sizes, size)
		known.bytes += size
	}
	t.eachWhile([]any{&body}, func() bool {
		for _, line := range slices.Backward(strings.Split(body, "\n")) {
			take(line)
			if int64(len(known.entries)) == limit {
				return false
			}
		}
		return true
	}, `SELECT body FROM entries WHERE agora = $1 AND mission = $2 AND seq > $3 AND seq <= $4 AND is_message
		ORDER BY seq DESC LIMIT $5`, t.agora, c.Mission, c.Inherited, c.Entries, limit)
	if t.Failed() {
		return talk{}
	}
	slices.Reverse(known.entries)
	slices.Reverse(known.sizes)
	return known
}

// Count returns how many entries a mission has.
func (t Entries) Count(mission int64) (count int64) {
	t.each(mission, func([]byte) bool {
		count++
		return true
	})
	return count
}
