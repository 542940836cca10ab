package mqttapi

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mailbox"
)

// A notice is the ERROR for a message that is turned away unread. It never touches
// the database, and is dropped when there are too many.
const (
	// noticeBytes of a refused message count as one more notice, for the search of its id.
	noticeBytes     = 32 << 10
	maxNotices      = 4096
	noticesInFlight = 64

	maxIDSearch = 8 * agora.MaxMessage
)

// turnAway never blocks.
func (b *Bridge) turnAway(d delivery, reason error) {
	searched := d.Payload()[:min(len(d.Payload()), maxIDSearch)]
	if !d.sender.reachable() || !b.limits.TakeNotice(d.account, 1+len(searched)/noticeBytes) {
		return
	}
	notice := mailbox.Notice(searched, reason, b.marketTime(d.sender.agora))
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
