package store

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// A talk has the newest of its large messages whole, up to largeBytes together, and the envelopes of the
// others. Ordinary messages are never cut, so only a flood changes what an agent remembers.
const (
	largeMessage = 32 << 10
	largeBytes   = 8 << 20
	// envelopeBytes stands for the size of a message that was cut.
	envelopeBytes = 1 << 10
)

// envelope returns an entry whose message says who sent what kind of thing, without the content.
func envelope(entry engine.Entry) engine.Entry {
	m := entry.Message
	entry.Message = &agora.Message{
		ID: m.ID, Action: m.Action, From: m.From, TargetAgent: m.TargetAgent, ReplyTo: m.ReplyTo,
		OfferID: m.OfferID, OfferIDs: m.OfferIDs, Code: m.Code, Receipt: m.Receipt, Now: m.Now,
	}
	return entry
}

// cutOldest keeps a talk within largeBytes after a large message was added.
func (t *talk) cutOldest() {
	// Readers may hold the old slices.
	t.entries, t.sizes = slices.Clone(t.entries), slices.Clone(t.sizes)
	large := 0
	for i, size := range slices.Backward(t.sizes) {
		if size <= largeMessage {
			continue
		}
		large += size
		if large > largeBytes {
			t.entries[i], t.sizes[i] = envelope(t.entries[i]), envelopeBytes
			t.bytes -= size - envelopeBytes
		}
	}
}
