package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/wording"
)

// BuiltinReply returns the built-in seller's answer: offers at list price for
// what is asked and in stock, or a step toward its floor when haggled with.
func (s Stall) BuiltinReply() agora.Message { return s.withPitch(s.plainReply()) }

func (s Stall) plainReply() agora.Message {
	s.work = new(expr.Budget)
	if s.Question.Action == agora.ActionNegotiate && len(s.Question.Offers) > 0 {
		return s.concede(s.Question.Offers[0])
	}
	most := agora.MaxOffers
	if s.Rules.Detailed && len(s.Question.Items) > 0 {
		// A real price list has many lines of one name, and the cheapest need not be among those that get an offer.
		most = agora.MaxQuotes
	}
	asked := s.askedUpTo(most)
	if len(asked) == 0 {
		return answer("I do not sell that. I have: %s.", strings.Join(s.wareNames(), ", "))
	}
	reply := agora.Message{Action: agora.ActionAnswer, Terms: s.Rules.WithRate(s.Seller.Shop.Terms)}
	orders, remarks := s.quote(asked, &reply)
	if len(s.Question.Items) > 1 {
		orders = s.bundle()
	}
	for _, order := range orders[:min(len(orders), agora.MaxOffers)] {
		if order.BelowMinTotal {
			remarks = append(remarks, s.minTotal())
			continue
		}
		reply.Action, reply.Offers = agora.ActionOffer, append(reply.Offers, order.listOffer())
	}
	reply.Text = wording.Shorten(strings.Join(slices.Compact(remarks), " "), agora.MaxText-1)
	if len(reply.Offers) == 0 && reply.Text == "" {
		reply.Text = "I do not have enough for all of that."
	}
	return reply
}

func (s Stall) minTotal() string {
	terms := s.Seller.Shop.Terms
	return fmt.Sprintf(
		"I take only orders whose goods come to at least %s %s: ask for more, or for several items together.",
		terms.MinTotal, cmp.Or(terms.Currency, s.Rules.Currency.String()))
}

func answer(format string, args ...any) agora.Message {
	return agora.Message{Action: agora.ActionAnswer, Text: fmt.Sprintf(format, args...)}
}

// quote adds each ware to a reply's prices, and bills it, or as many whole lots of it as are left.
func (s Stall) quote(asked []agora.WareMatch, reply *agora.Message) (orders []bill, remarks []string) {
	for _, match := range asked {
		ware := s.ware(match.Index)
		priced, err := s.price(match.Index, match.Quantity)
		if err == nil && !ware.Has(priced.item.Quantity) {
			remarks = append(remarks, s.shortage(ware))
			reply.AvailableAt = agora.Earliest(reply.AvailableAt, ware.NextRestock())
			reply.Prices = append(reply.Prices, s.listed(priced))
			if !ware.Has(ware.Orderable(1)) {
				continue
			}
			priced, err = s.price(match.Index, *ware.Stock/ware.Quantity*ware.Quantity)
		}
		var order bill
		if err == nil {
			order, err = s.billFor(priced)
		}
		// The error of a formula could quote it, and a floor is private.
		if err != nil {
			remarks = append(remarks, fmt.Sprintf("I cannot name a price for that many of %s.", ware.Name()))
			continue
		}
		reply.Prices, orders = append(reply.Prices, s.listed(priced)), append(orders, order)
	}
	reply.Prices = reply.Prices[:min(len(reply.Prices), agora.MaxQuotes)]
	return orders, remarks
}

// bundle makes one order of all the items asked, if all are in stock.
func (s Stall) bundle() []bill {
	var items []agora.Item
	var wares []int
	for _, wanted := range s.Question.Items {
		nth, ok := s.pick(wanted)
		if !ok {
			return nil
		}
		item := s.ware(nth).Item
		item.Quantity *= lotsFor(max(wanted.Quantity, 1), item.Quantity)
		if same := slices.Index(wares, nth); same >= 0 {
			items[same].Quantity += item.Quantity
		} else {
			items, wares = append(items, item), append(wares, nth)
		}
	}
	for i, nth := range wares {
		items[i].Quantity = s.ware(nth).Orderable(items[i].Quantity)
	}
	order, err := s.priceItems(items)
	if err != nil {
		return nil
	}
	return []bill{order}
}

// pick returns the very ware that is wanted, or else the cheapest that will do.
func (s Stall) pick(wanted agora.Item) (nth int, ok bool) {
	var best *pricedItem
	for _, seller := range s.Index.Search(agora.Message{Items: []agora.Item{wanted}}) {
		for _, match := range seller.Wares[:min(len(seller.Wares), agora.MaxOffers)] {
			ware := s.ware(match.Index)
			priced, err := s.price(match.Index, wanted.Quantity)
			switch {
			case err != nil || !ware.Has(priced.item.Quantity):
			case ware.Key() == wanted.Key():
				return match.Index, true
			case best == nil || priced.amount.Due.Compare(best.amount.Due) < 0:
				best = &priced
			}
		}
	}
	if best == nil {
		return 0, false
	}
	return best.nth, true
}

// concede comes down in equal steps, to reach the floor in the last round. A bid
// that is as good as this round's price is accepted.
func (s Stall) concede(standing agora.Offer) agora.Message {
	order, err := s.priceItems(standing.Items)
	list, floor := order.Total, order.floor
	switch {
	case agora.CodeOf(err) == agora.CodeOutOfStock:
		return answer("I cannot offer that any more: %v.", err)
	case err != nil || standing.Total.Compare(floor) <= 0:
		return answer("My price stays at %s.", standing.Total)
	}
	rounds := int64(max(s.Rules.NegotiationRounds, 1))
	round := min(int64(standing.Round)+1, rounds)
	ask := floor.Minor() + list.Sub(floor).Minor()/rounds*(rounds-round)
	accepted := s.Question.Total != nil && s.Question.Total.Minor() >= ask
	if accepted {
		ask = s.Question.Total.Minor()
	}
	total := s.Rules.Currency.FromMinor(min(ask, standing.Total.Minor()))
	offer := order.offerAt(total)
	offer.Final = accepted || round == rounds
	return agora.Message{Action: agora.ActionOffer, Offers: []agora.Offer{offer}}
}
