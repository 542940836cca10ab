package exchange

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/market/roster"
)

// chosenOffer returns the open offer that a BUY means, if it is within the BUY's ceiling.
func (r *request) chosenOffer() (offer agora.Offer, err error) {
	if r.Message.OfferID != "" {
		offer, err = r.offerByID()
	} else {
		offer, err = r.choice().Purchase(r.Message)
	}
	if err != nil {
		return offer, err
	}
	r.Message.OfferID = offer.ID
	return offer, exact.CheckCeiling(r.Message, offer, r.Rules.Currency)
}

func (r *request) choice() exact.Choice {
	return exact.Choice{Open: r.buyer.Offers, Currency: r.Rules.Currency, ByName: r.buyer.Mandate.ScoreOnly}
}

func (r *request) openOffer(id string) (agora.Offer, error) {
	i := slices.IndexFunc(r.buyer.Offers, func(o agora.Offer) bool { return o.ID == agora.ID(id) })
	if i < 0 {
		return agora.Offer{}, r.Ledger.Offers.WhyClosed(agora.ID(id), r.buyer.Mission, r.Now)
	}
	return r.buyer.Offers[i], nil
}

func (r *request) offerByID() (agora.Offer, error) {
	m := r.Message
	offer, err := r.openOffer(m.OfferID)
	if err != nil {
		return offer, err
	}
	// A plan that names two sellers is unsure of what it wants, and money is at stake.
	if other := r.Roster.ByID(agora.ID(m.TargetAgent)); other != nil && other.Listing != nil &&
		other.Name != offer.Seller {
		return offer, agora.Errorf(agora.CodeInvalid, "the offer %s is from %s, not from %s",
			offer.ID, offer.Seller, other.Name)
	}
	return offer, nil
}

// addressTo completes the buyer's message with the offer that it is about, and returns its seller.
func (r *request) addressTo(offer agora.Offer) (*roster.Member, error) {
	r.Message.OfferID, r.Message.TargetAgent = offer.ID, offer.Seller
	return r.Sellers.sellerOf(offer)
}

func (t Sellers) sellerOf(offer agora.Offer) (*roster.Member, error) {
	seller, err := t.Roster.ListedSeller(offer.Seller)
	if err != nil {
		return nil, agora.Errorf(agora.CodeOfferClosed, "the offer %s is void: %s has left the market",
			offer.ID, offer.Seller)
	}
	return seller, nil
}
