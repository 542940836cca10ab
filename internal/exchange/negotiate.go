package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
)

func (e *errand) negotiate() error {
	offer, err := e.haggledOffer()
	if agora.CodeOf(err) == agora.CodeUnknownOffer && e.Message.OfferID == "" {
		return e.openNegotiation()
	}
	if err != nil {
		return err
	}
	seller, err := e.addressTo(offer)
	if err != nil {
		return err
	}
	if offer.Round >= e.Rules.NegotiationRounds {
		return agora.Errorf(agora.CodeRoundLimit, "the limit of %d rounds of haggling over these goods is reached: buy %s or leave it", e.Rules.NegotiationRounds, offer.ID)
	}
	if m := &e.Message; m.Total == nil {
		m.Total, _, err = exact.OfferSubject(offer).Bid(e.withoutBudget(m.Topic), e.Rules.Currency)
	}
	if err != nil {
		return err
	}
	return e.ask(seller, offer)
}

// haggledOffer returns the open offer that a NEGOTIATE is about.
func (e *errand) haggledOffer() (agora.Offer, error) {
	m := e.Message
	if m.OfferID != "" {
		return e.offerByID()
	}
	m.Topic = e.choice().Goods(m.Topic)
	// "Can you go lower?" names none of the seller's goods, and so means whatever it has offered.
	seller, err := e.listedSeller(m.TargetAgent)
	if err == nil && len(seller.index().Search(m)) == 0 {
		m.Topic = ""
	}
	return agora.PickOffer(e.buyer.Offers, m)
}

// openNegotiation passes on a NEGOTIATE that no offer has led up to.
func (e *errand) openNegotiation() error {
	m := &e.Message
	seller, err := e.listedSeller(m.TargetAgent)
	if err != nil {
		return err
	}
	m.TargetAgent = seller.Name
	if m.Total != nil {
		m.Quantity, err = e.quantityAt(seller.index())
	} else {
		subject := exact.Subject{Goods: seller.index(), Units: m.Quantity}
		m.Total, m.Quantity, err = subject.Bid(e.withoutBudget(m.Topic), e.Rules.Currency)
	}
	if err != nil {
		return err
	}
	return e.ask(seller)
}
