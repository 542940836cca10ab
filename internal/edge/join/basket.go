package join

import (
	"slices"

	"github.com/agora/agora/agora"
)

// baskets holds the receipts that have come for each BUY with offerIds, by its id, until all are there.
type baskets map[string][]agora.Message

// gather passes most messages on as they are. It keeps a basket's receipts back, and
// returns the last to come with all of them in its Replies.
func (b baskets) gather(m agora.Message) (whole agora.Message, complete bool) {
	if m.Receipt == nil || len(m.OfferIDs) < 2 {
		return m, true
	}
	b[m.ReplyTo] = append(b[m.ReplyTo], m)
	if len(b[m.ReplyTo]) < len(m.OfferIDs) {
		return m, false
	}
	m.Replies = b[m.ReplyTo]
	delete(b, m.ReplyTo)
	slices.SortFunc(m.Replies, func(x, y agora.Message) int { return y.More - x.More })
	return m, true
}
