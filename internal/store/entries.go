package store

import (
	"slices"

	"github.com/agora/agora/engine"
)

// Entries are the lines of the conversations' records. They are only ever added to.
type Entries struct{ table }

func (t Entries) add(c *engine.Conversation, entries []engine.Entry) {
	key, mission, before, sizes := t.warmKey(c), c.Mission, c.Entries, make([]int, len(entries))
	for i, entry := range entries {
		c.Entries++
		body := t.Encode(entry)
		sizes[i] = len(body)
		t.Exec(`INSERT INTO entries (agora, mission, seq, is_message, body) VALUES ($1, $2, $3, $4, $5)`, t.agora, mission, c.Entries, entry.Message != nil, body)
	}
	t.OnCommit(func() {
		t.store.warm.change(key, func(kept *warmConversation) {
			if kept.talk.mission != mission || kept.talk.through != before {
				return
			}
			kept.talk.through += int64(len(entries))
			for i, entry := range entries {
				if entry.Message != nil {
					kept.talk.add(entry, sizes[i])
				}
			}
		})
	})
}

// After returns a Batch of up to limit of a conversation's entries, leaving out the first few.
func (t Entries) After(c *engine.Conversation, skipped int64, limit int) []engine.Entry {
	defer t.blame(c, t.err)
	return Batch[engine.Entry](t.Tx, limit,
		`SELECT body FROM entries WHERE agora = $1 AND mission = $2 AND seq > $3 ORDER BY seq`, t.agora, c.Mission, skipped)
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
	t.Each([]any{&body}, func() {
		var entry engine.Entry
		t.fail(jsonColumn{&entry}.Scan(body))
		size := len(body)
		if size > largeMessage {
			large += size
			if large > largeBytes && !t.Failed() {
				entry, size = envelope(entry), envelopeBytes
			}
		}
		known.entries, known.sizes = append(known.entries, entry), append(known.sizes, size)
		known.bytes += size
	}, `SELECT body FROM entries WHERE agora = $1 AND mission = $2 AND seq > $3 AND seq <= $4 AND is_message ORDER BY seq DESC LIMIT $5`,
		t.agora, c.Mission, c.Inherited, c.Entries, limit)
	if t.Failed() {
		return talk{}
	}
	slices.Reverse(known.entries)
	slices.Reverse(known.sizes)
	return known
}

// Count returns how many entries a mission has.
func (t Entries) Count(mission int64) int64 {
	return t.Number(`SELECT COUNT(*) FROM entries WHERE agora = $1 AND mission = $2`, t.agora, mission)
}
