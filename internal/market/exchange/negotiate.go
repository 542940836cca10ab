package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
)

// Negotiate passes a bid on to a seller.
func (r *request) Negotiate() error {
	offer, err := r.haggledOffer()
	if agora.CodeOf(err) == agora.CodeUnknownOffer && r.Message.OfferID == "" {
		return r.openNegotiation()
	}
	if err != nil {
		return err
	}
	seller, err := r.addressTo(offer)
	if err != nil {
		return err
	}
	if offer.Round >= r.Rules.NegotiationRounds {
		return agora.Errorf(agora.CodeRoundLimit,
			"the limit of %d rounds of haggling over these goods is reached: buy %s or leave it",
			r.Rules.NegotiationRounds, offer.ID)
	}
	if m := &r.Message; m.Total == nil {
		m.Total, _, err = exact.OfferSubject(offer).Bid(r.withoutBudget(m.Topic), r.Rules.Currency)
	}
	if err != nil {
		return err
	}
	return r.ask(seller, offer)
}

// haggledOffer returns the open offer that a NEGOTIATE is about.
func (r *request) haggledOffer() (agora.Offer, error) {
	m := r.Message
	if m.OfferID != "" {
		return r.offerByID()
	}
	m.Topic = r.choice().Goods(m.Topic)
	// "Can you go lower?" names none of the seller's goods, and so means whatever it has offered.
	seller, err := r.Roster.ListedSeller(m.TargetAgent)
	if err == nil && len(seller.Index().Search(m)) == 0 {
		m.Topic = ""
	}
	return agora.PickOffer(r.buyer.Offers, m)
}

// openNegotiation passes on a NEGOTIATE that no offer has led up to.
func (r *request) openNegotiation() error {
	m := &r.Message
	seller, err := r.Roster.ListedSeller(m.TargetAgent)
	if err != nil {
		return err
	}
	m.TargetAgent = seller.Name
	if m.Total != nil {
		m.Quantity, err = r.quantityAt(seller.Index())
	} else {
		subject := exact.Subject{Goods: seller.Index(), Units: m.Quantity}
		m.Total, m.Quantity, err = subject.Bid(r.withoutBudget(m.Topic), r.Rules.Currency)
	}
	if err != nil {
		return err
	}
	return r.ask(seller)
}
