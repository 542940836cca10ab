package ledger

import (
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Offers are all that were made, each to one mission.
type Offers struct {
	books *store.Books
	agora string
}

// OfferStatus says what has become of an offer. An open one may have expired.
type OfferStatus string

// The statuses.
const (
	OfferOpen      OfferStatus = "open"
	OfferHeld      OfferStatus = "held"
	OfferReleased  OfferStatus = "released"
	OfferBought    OfferStatus = "bought"
	OfferReplaced  OfferStatus = "replaced"
	OfferWithdrawn OfferStatus = "withdrawn"
)

// OfferRecord is an offer with its addressee.
type OfferRecord struct {
	agora.Offer
	Buyer   string
	Mission int64
	Status  OfferStatus
}

// Add gives an offer its id and stores it. wall is the real time.
func (o Offers) Add(offer *agora.Offer, buyer string, mission int64, wall time.Time) {
	o.books.LastOffer++
	offer.ID = "o" + strconv.FormatInt(o.books.LastOffer, 10)
	o.books.Exec(`INSERT INTO offers (agora, id, mission, buyer, status, total, body, expires, at)
		VALUES ($1, $2, $3, $4, 'open', $5, $6, $7, $8)`,
		o.agora, offer.ID, mission, buyer, offer.Total.Minor(), o.books.Encode(offer), store.Micros(offer.Expires),
		store.Micros(wall))
}

// Get returns the offer with an id.
func (o Offers) Get(id string) (r OfferRecord, found bool) {
	found = o.books.One([]any{store.JSON(&r.Offer), &r.Buyer, &r.Mission, &r.Status},
		`SELECT body, buyer, mission, status FROM offers WHERE agora = $1 AND id = $2`, o.agora, id)
	return r, found
}

// Close ends an open offer.
func (o Offers) Close(id string, status OfferStatus) {
	o.books.Exec(`UPDATE offers SET status = $3 WHERE agora = $1 AND id = $2 AND status = 'open'`, o.agora, id,
		string(status))
}

// WhyClosed says why a mission cannot buy an offer at a market time.
func (o Offers) WhyClosed(id string, mission int64, now time.Time) error {
	record, found := o.Get(id)
	switch {
	case !found || record.Mission != mission:
		return agora.Errorf(agora.CodeUnknownOffer, "no offer %q was made to you", id)
	case record.Status != OfferOpen:
		return agora.Errorf(agora.CodeOfferClosed, "the offer %s was %s already", id, record.Status)
	case record.ExpiredAt(now):
		return agora.Errorf(agora.CodeOfferExpired, "the offer %s expired at %s; send a QUERY for a new one",
			id, record.Expires.Format(time.RFC3339))
	}
	return agora.Errorf(agora.CodeOfferClosed, "the offer %s is no longer open", id)
}

func (o Offers) reserve(leg Leg) error {
	receipt := leg.Receipt
	reserved := o.books.Exec(`UPDATE offers SET status = 'held'
		WHERE agora = $1 AND id = $2 AND mission = $3 AND total = $4 AND status = 'open'
			AND (expires IS NULL OR expires >= $5)`,
		o.agora, receipt.OfferID, leg.Mission, receipt.Total.Minor(), store.Micros(receipt.At))
	if !reserved {
		return o.WhyClosed(receipt.OfferID, leg.Mission, receipt.At)
	}
	return nil
}

func (o Offers) setStatus(id string, status OfferStatus) {
	o.books.Exec(`UPDATE offers SET status = $3 WHERE agora = $1 AND id = $2`, o.agora, id, string(status))
}
