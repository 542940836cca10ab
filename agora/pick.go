package agora

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/search"
)

// PickOffer returns the one offer that a BUY or NEGOTIATE without an offerId means by its
// targetAgent and topic. A BUY's total is a ceiling, and picks the offer with just that price.
func PickOffer(open []Offer, m Message) (Offer, error) {
	if m.TargetAgent != "" && m.TargetAgent != Everyone {
		open = slices.DeleteFunc(slices.Clone(open), func(o Offer) bool { return ID(o.Seller) != ID(m.TargetAgent) })
	}
	fitting, err := fittingOffers(open, m)
	if len(fitting) > 0 && m.Action == ActionBuy && m.Total != nil {
		fitting, err = pricedAt(fitting, *m.Total)
	}
	switch {
	case err != nil:
		return Offer{}, err
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return Offer{}, Errorf(CodeAmbiguousOffer, "%q fits %d open offers; name one in full or by its id: %s",
			excerpt(m.Topic), len(fitting), listOffers(fitting))
	case len(open) > 0:
		return Offer{}, Errorf(CodeUnknownOffer, "%q fits none of these open offers: %s", excerpt(m.Topic), listOffers(open))
	case m.TargetAgent != "":
		return Offer{}, Errorf(CodeUnknownOffer, "you have no open offer from %s; send a QUERY to get one",
			excerpt(m.TargetAgent))
	}
	return Offer{}, Errorf(CodeUnknownOffer, "you have no open offer; send a QUERY to get one")
}

// pricedAt returns the offers with a price, or else the cheaper ones.
func pricedAt(offers []Offer, price Money) ([]Offer, error) {
	if exact := offersWhere(offers, func(o Offer) bool { return o.Total.Equal(price) }); len(exact) > 0 {
		return exact, nil
	}
	if cheaper := offersWhere(offers, func(o Offer) bool { return o.Total.Compare(price) < 0 }); len(cheaper) > 0 {
		return cheaper, nil
	}
	return nil, Errorf(CodeOverCeiling, "you named %s, and what fits costs more: %s", price, listOffers(offers))
}

func offersWhere(offers []Offer, keep func(Offer) bool) []Offer {
	return slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return !keep(o) })
}

func fittingOffers(open []Offer, m Message) ([]Offer, error) {
	// An offer's id in the topic is as good as one in offerId.
	if named := namedByID(open, m.Topic); len(named) > 0 {
		return named, nil
	}
	listings := make([]Listing, len(open))
	for i, offer := range open {
		for _, item := range offer.Items {
			listings[i].Catalog = append(listings[i].Catalog, Ware{Item: item})
		}
	}
	m.Topic = withoutSellers(m.Topic, open)
	// A comma sets off a variant here, as in "ticket, back row", and not another item.
	m.Topic = strings.ReplaceAll(m.Topic, ", ", " ")
	// Haggling over the wrong offer costs nothing, and buying it does.
	l, r := NewDirectory(listings).lookup(), search.Loosely
	if m.Action != ActionNegotiate {
		r = search.Strictly
	}
	phrases := l.readTopic(m.Topic)
	matches := l.search(phrases, m.Quantity, r)
	if l.Exhausted() {
		return nil, Errorf(CodeUnclear, `topic: %v; name the offer in "offerId"`, errTooMuchWork)
	}
	_, err := quantityIn(phrases, m)
	if m.Quantity == 0 && CodeOf(err) == CodeUnclear && len(matches) > 0 && r == search.Strictly {
		return nil, Errorf(CodeUnclear, `%v, or name the offer in "offerId": %s`, err, listOffers(open))
	}
	var fitting, exact []Offer
	for _, match := range matches {
		offer := open[match.index]
		if !slices.ContainsFunc(match.Wares, func(w WareMatch) bool {
			return w.Quantity == 0 || w.Quantity == offer.Items[w.Index].Quantity
		}) {
			continue
		}
		fitting = append(fitting, offer)
		if match.exact && len(match.Wares) == len(offer.Items) {
			exact = append(exact, offer)
		}
	}
	if len(exact) > 0 {
		return exact, nil
	}
	return fitting, nil
}

func namedByID(open []Offer, topic string) []Offer {
	tokens, said := prose.Tokens(topic), map[string]bool{}
	for _, token := range tokens {
		said[token.Text] = true
	}
	return offersWhere(open, func(o Offer) bool {
		return said[o.ID] && prose.NamesID(tokens, o.ID, ListItems(o.Items)+" "+o.Seller)
	})
}

// withoutSellers cuts "from Moe" out of a topic.
func withoutSellers(topic string, open []Offer) string {
	topic = lower(topic)
	for _, offer := range open {
		topic = strings.ReplaceAll(topic, " from "+lower(offer.Seller), " ")
	}
	return topic
}

func listOffers(offers []Offer) string {
	const most = 8
	var lines []string
	for _, offer := range offers[:min(len(offers), most)] {
		lines = append(lines, fmt.Sprintf("%s (%s from %s for %s)",
			offer.ID, ListItems(offer.Items), offer.Seller, offer.Total))
	}
	return strings.Join(lines, ", ")
}
