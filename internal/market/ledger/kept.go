package ledger

import (
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// EachOpen visits the offers that can be bought at a market time. It reads every row, and so is meant for a snapshot.
// visit must not use the books.
func (o Offers) EachOpen(now time.Time, visit func(agora.Offer)) {
	var offer agora.Offer
	o.books.Each([]any{store.JSON(&offer)}, func() {
		visit(offer)
		offer = agora.Offer{}
	}, `SELECT body FROM offers WHERE agora = $1 AND status = 'open' AND (expires IS NULL OR expires >= $2)`,
		o.agora, store.Micros(now))
}

// OpenAfter returns the open offers among those that were made after the one with a number.
func (o Offers) OpenAfter(number int64) (offers []agora.Offer) {
	for number++; number <= o.books.LastOffer; number++ {
		if record, found := o.Get("o" + strconv.FormatInt(number, 10)); found && record.Status == OfferOpen {
			offers = append(offers, record.Offer)
		}
	}
	return offers
}

// KeepWares stores the catalog lines of an offer, one for each item, so that it can be bought once they are gone.
func (o Offers) KeepWares(id string, wares []agora.Ware) {
	o.books.Exec(`UPDATE offers SET wares = $3 WHERE agora = $1 AND id = $2`, o.agora, id, o.books.Encode(wares))
}

// KeptWares returns what KeepWares has stored, or nil.
func (o Offers) KeptWares(id string) (wares []agora.Ware) {
	o.books.One([]any{store.JSON(&wares)},
		`SELECT wares FROM offers WHERE agora = $1 AND id = $2 AND wares IS NOT NULL`, o.agora, id)
	return wares
}
