package ledger

import (
	"encoding/json"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// prunePage is how many offers Obsolete looks at, and so the most that one write deletes.
const prunePage = 500

// Obsolete looks at a page of the offers after an id, and returns those that were made before a
// real time and that nobody has bought or ever can. next is "" after the last page.
//
// It is meant for a snapshot. The offers are not indexed by age, since every step would pay for that.
func (o Offers) Obsolete(after string, before, now time.Time) (ids []string, next string) {
	var id string
	var status OfferStatus
	var made time.Time
	var body []byte
	seen := 0
	o.books.Each([]any{&id, &status, store.Time(&made), &body}, func() {
		seen++
		var offer agora.Offer
		live := status == OfferOpen && (json.Unmarshal(body, &offer) != nil || !offer.ExpiredAt(now))
		if made.Before(before) && !live && status != OfferHeld && status != OfferBought {
			ids = append(ids, id)
		}
	}, `SELECT id, status, at, body FROM offers WHERE agora = $1 AND id > $2 ORDER BY id LIMIT $3`, o.agora,
		after, prunePage)
	if seen < prunePage {
		return ids, ""
	}
	return ids, id
}

// Delete removes offers that Obsolete has returned. It spares one that was bought or held meanwhile.
func (o Offers) Delete(ids []string) {
	for _, id := range ids {
		o.books.Exec(`DELETE FROM offers WHERE agora = $1 AND id = $2 AND status NOT IN ('held', 'bought')`, o.agora, id)
	}
}
