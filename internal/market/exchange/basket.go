package exchange

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/market/ledger"
)

// basket is the offers of one BUY. It has at least one.
type basket []agora.Offer

// whole returns the basket as one offer, whose id and seller are lists for people to read.
func (b basket) whole() (whole agora.Offer) {
	var ids, sellers []string
	for _, offer := range b {
		ids = append(ids, offer.ID)
		if !slices.Contains(sellers, offer.Seller) {
			sellers = append(sellers, offer.Seller)
		}
		whole.Items, whole.Total = append(whole.Items, offer.Items...), whole.Total.Add(offer.Total)
	}
	whole.ID, whole.Seller = strings.Join(ids, ", "), strings.Join(sellers, ", ")
	return whole
}

// chosenBasket returns the open offers that a BUY means, if their sum is within its ceiling.
func (r *request) chosenBasket() (basket, error) {
	if len(r.Message.OfferIDs) == 0 {
		offer, err := r.chosenOffer()
		if err == nil {
			r.Message.TargetAgent = offer.Seller
		}
		return basket{offer}, err
	}
	var offers basket
	for _, id := range r.Message.OfferIDs {
		offer, err := r.openOffer(id)
		if err != nil {
			return nil, &ledger.LegError{OfferID: id, Cause: err}
		}
		offers = append(offers, offer)
	}
	whole := offers.whole()
	if len(whole.Items) > agora.MaxBasketItems {
		return nil, agora.Errorf(agora.CodeTooLarge, "offerIds: the offers have %d items in all: the limit is %d",
			len(whole.Items), agora.MaxBasketItems)
	}
	named := r.Roster.ByID(agora.ID(r.Message.TargetAgent))
	isNamed := func(o agora.Offer) bool { return o.Seller == named.Name }
	if named != nil && named.Listing != nil && !slices.ContainsFunc(offers, isNamed) {
		return nil, agora.Errorf(agora.CodeInvalid, "none of the offers %s is from %s", whole.ID, named.Name)
	}
	ceiling := r.Message.Total
	if len(offers) > 1 && ceiling != nil && whole.Total.Compare(*ceiling) > 0 {
		return nil, agora.Errorf(agora.CodeOverCeiling,
			"the offers %s cost %s together, which is more than the %s that you named",
			whole.ID, whole.Total, *ceiling)
	}
	return offers, exact.CheckCeiling(r.Message, whole, r.Rules.Currency)
}
