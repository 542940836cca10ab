package mqttapi

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"unicode/utf8"

	"github.com/agora/agora/agora"
)

// A notice is the ERROR for a message that is turned away unread. It never touches
// the database, and is dropped when there are too many.
const (
	// noticeRate and noticeBurst are for each agent.
	noticeRate  = 200
	noticeBurst = 1000
	// noticeBytes of a refused message count as one more notice, for the search of its id.
	noticeBytes     = 32 << 10
	maxNotices      = 4096
	noticesInFlight = 64

	maxIDSearch = 8 * agora.MaxMessage
	maxID       = 128
)

// turnAway never blocks.
func (b *Bridge) turnAway(d delivery, reason error) {
	searched := d.Payload()[:min(len(d.Payload()), maxIDSearch)]
	if !d.sender.reachable() || !b.allowances.takeNotice(d.account, 1+len(searched)/noticeBytes) {
		return
	}
	notice := agora.Message{ID: findID(searched)}.Refusal(reason)
	// With the same id, a second refusal of a message would be taken for a repeat of the first.
	notice.ID, notice.Now = "e"+rand.Text(), b.marketTime(d.sender.agora)
	select {
	case b.notices <- publication{d.sender.toTopic(), encodeError(notice)}:
	default:
	}
}

// sendNotices publishes notices until ctx ends.
func (b *Bridge) sendNotices(ctx context.Context, l *link) {
	for ctx.Err() == nil {
		select {
		case first := <-b.notices:
			batch := []publication{first}
			for len(batch) < noticesInFlight && len(b.notices) > 0 {
				batch = append(batch, <-b.notices)
			}
			l.publish(batch...)
		case <-ctx.Done():
		}
	}
}

// findID reads a JSON object only as far as its id, so the rest may be cut off.
func findID(payload []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(payload))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return ""
	}
	for {
		key, err := decoder.Token()
		var value json.RawMessage
		if err != nil || key == json.Delim('}') || decoder.Decode(&value) != nil {
			return ""
		}
		var id string
		if key == "id" && json.Unmarshal(value, &id) == nil && utf8.RuneCountInString(id) <= maxID {
			return id
		}
	}
}
