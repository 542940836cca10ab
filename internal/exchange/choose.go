package exchange

import (
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// chosenOffer returns the open offer that a BUY or NEGOTIATE means.
func (e *errand) chosenOffer() (offer agora.Offer, err error) {
	m := e.Message
	if m.OfferID == "" {
		return e.offerInTopic()
	}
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

func (e *errand) offerInTopic() (agora.Offer, error) {
	m, currency := e.Message, e.Rules.Currency
	if price, ok := currency.Price(m.Topic); ok {
		if m.Topic = m.Topic[:price.Start] + m.Topic[price.End:]; price.Err == nil {
			m.Total = &price.Amount
		}
	}
	m.Topic = currency.Replace(m.Topic, "", func(amount agora.Mention) bool { return amount.Marked })
	m.Topic = strings.TrimSuffix(strings.TrimSpace(m.Topic), " for")
	// "Can you go lower?" names none of the seller's goods, and so means whatever it has offered.
	if seller, err := e.listedSeller(m.TargetAgent); err == nil && m.Action == agora.ActionNegotiate && len(seller.index().Search(m)) == 0 {
		m.Topic = ""
	}
	offer, err := agora.PickOffer(e.buyer.Offers, m)
	if err != nil && m.Action == agora.ActionBuy && m.Total != nil {
		err = agora.Errorf(agora.CodeOf(err), "at %s, %v", m.Total, err)
	}
	return offer, err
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

func (e *errand) negotiate() error {
	m := &e.Message
	if price, ok := e.Rules.Currency.Price(e.withoutBudget(m.Topic)); ok && m.Total == nil {
		if price.Err != nil {
			return price.Err
		}
		m.Total = &price.Amount
	}
	offer, err := e.chosenOffer()
	if agora.CodeOf(err) == agora.CodeUnknownOffer && m.OfferID == "" {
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
	return e.ask(seller, offer)
}

// openNegotiation passes on a NEGOTIATE that no offer has led up to.
func (e *errand) openNegotiation() error {
	seller, err := e.listedSeller(e.Message.TargetAgent)
	if err == nil {
		e.Message.TargetAgent = seller.Name
		e.Message.Quantity, err = e.Directory().Quantity(e.Message)
	}
	if err != nil {
		return err
	}
	return e.ask(seller)
}
