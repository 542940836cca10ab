package exchange

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/store"
)

// chosenOffer returns the open offer that a BUY means, if it is within the BUY's ceiling.
func (e *errand) chosenOffer() (offer agora.Offer, err error) {
	if e.Message.OfferID != "" {
		offer, err = e.offerByID()
	} else {
		offer, err = e.choice().Purchase(e.Message)
	}
	if err != nil {
		return offer, err
	}
	e.Message.OfferID = offer.ID
	return offer, exact.CheckCeiling(e.Message, offer, e.Rules.Currency)
}

func (e *errand) choice() exact.Choice {
	return exact.Choice{Open: e.buyer.Offers, Currency: e.Rules.Currency, ByName: e.buyer.Mandate.ScoreOnly}
}

func (e *errand) offerByID() (offer agora.Offer, err error) {
	m := e.Message
	i := slices.IndexFunc(e.buyer.Offers, func(o agora.Offer) bool { return o.ID == agora.ID(m.OfferID) })
	if i < 0 {
		return offer, e.whyNotOpen(agora.ID(m.OfferID))
	}
	offer = e.buyer.Offers[i]
	// A plan that names two sellers is unsure of what it wants, and money is at stake.
	if other, ok := e.everyone().byID[agora.ID(m.TargetAgent)]; ok && other.Listing != nil && other.Name != offer.Seller {
		return offer, agora.Errorf(agora.CodeInvalid, "the offer %s is from %s, not from %s", offer.ID, offer.Seller, other.Name)
	}
	return offer, nil
}

func (e *errand) whyNotOpen(id string) error {
	record, found := e.Books.Offer(id)
	switch {
	case !found || record.Mission != e.buyer.Mission:
		return agora.Errorf(agora.CodeUnknownOffer, "no offer %q was made to you", id)
	case record.Status != store.OfferOpen:
		return agora.Errorf(agora.CodeOfferClosed, "the offer %s was %s already", id, record.Status)
	case record.ExpiredAt(e.Now):
		return agora.Errorf(agora.CodeOfferExpired, "the offer %s expired at %s; send a QUERY for a new one", id, record.Expires.Format(time.RFC3339))
	}
	return agora.Errorf(agora.CodeOfferClosed, "the offer %s is no longer open", id)
}

// addressTo completes the buyer's message with the offer that it is about, and returns its seller.
func (e *errand) addressTo(offer agora.Offer) (*Member, error) {
	e.Message.OfferID, e.Message.TargetAgent = offer.ID, offer.Seller
	seller, err := e.listedSeller(offer.Seller)
	if err != nil {
		return nil, agora.Errorf(agora.CodeOfferClosed, "the offer %s is void: %s has left the market", offer.ID, offer.Seller)
	}
	return seller, nil
}
