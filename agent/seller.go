package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

// BuiltinReply returns the built-in seller's answer: offers at list price for
// what is asked and in stock, or a step toward its floor when haggled with.
func (s Stall) BuiltinReply() agora.Message {
	s.work = new(expr.Budget)
	if s.Question.Action == agora.ActionNegotiate && len(s.Question.Offers) > 0 {
		return s.concede(s.Question.Offers[0])
	}
	asked := s.asked()
	if len(asked) == 0 {
		return answer("I do not sell that. I have: %s.", strings.Join(s.wareNames(), ", "))
	}
	reply := s.quote(asked)
	if len(s.Question.Items) > 1 {
		reply.Offers = s.bundle(asked)
	}
	if len(reply.Offers) > 0 {
		reply.Action = agora.ActionOffer
	} else if reply.Text == "" {
		reply.Text = "I do not have enough for all of that."
	}
	return reply
}

func answer(format string, args ...any) agora.Message {
	return agora.Message{Action: agora.ActionAnswer, Text: fmt.Sprintf(format, args...)}
}

// quote offers each ware, or as many whole lots of it as are left.
func (s Stall) quote(asked []agora.WareMatch) agora.Message {
	reply := agora.Message{Action: agora.ActionAnswer}
	var remarks []string
	for _, match := range asked {
		ware := s.Wares[match.Index]
		priced, err := s.price(match.Index, match.Quantity)
		if err == nil && !ware.Has(priced.item.Quantity) {
			remarks = append(remarks, s.shortage(ware))
			reply.AvailableAt = agora.Earliest(reply.AvailableAt, ware.NextRestock())
			reply.Prices = append(reply.Prices, agora.Quote{Ware: ware, Price: priced.Lot, For: priced.item.Quantity})
			if !ware.Has(ware.Quantity) {
				continue
			}
			priced, err = s.price(match.Index, *ware.Stock/ware.Quantity*ware.Quantity)
		}
		// The error of a formula could quote it, and a floor is private.
		if err != nil {
			remarks = append(remarks, fmt.Sprintf("I cannot name a price for that many of %s.", ware.Name()))
			continue
		}
		reply.Prices = append(reply.Prices, agora.Quote{Ware: ware, Price: priced.Lot, For: priced.item.Quantity})
		reply.Offers = append(reply.Offers, agora.Offer{
			Items: []agora.Item{priced.item}, Total: priced.Total, Final: priced.Total.Equal(priced.Floor),
		})
	}
	reply.Text = strings.Join(slices.Compact(remarks), " ")
	return reply
}

// bundle makes one offer for all the items asked, if all are in stock.
func (s Stall) bundle(asked []agora.WareMatch) []agora.Offer {
	var items []agora.Item
	for _, wanted := range s.Question.Items {
		item, ok := s.pick(wanted, asked)
		if !ok {
			return nil
		}
		if same := slices.IndexFunc(items, func(other agora.Item) bool { return other.Key() == item.Key() }); same >= 0 {
			items[same].Quantity += item.Quantity
		} else {
			items = append(items, item)
		}
	}
	total, floor, err := s.priceItems(items)
	if err != nil {
		return nil
	}
	return []agora.Offer{{Items: items, Total: total, Final: total.Equal(floor)}}
}

// pick returns the very ware that is wanted, or else the cheapest that will do.
func (s Stall) pick(wanted agora.Item, asked []agora.WareMatch) (agora.Item, bool) {
	var best *pricedItem
	for _, match := range asked {
		ware := s.Wares[match.Index]
		if !ware.Is(wanted) {
			continue
		}
		priced, err := s.price(match.Index, wanted.Quantity)
		switch {
		case err != nil || !ware.Has(priced.item.Quantity):
		case ware.Key() == wanted.Key():
			return priced.item, true
		case best == nil || priced.Total.Compare(best.Total) < 0:
			best = &priced
		}
	}
	if best == nil {
		return agora.Item{}, false
	}
	return best.item, true
}

// concede comes down in equal steps, to reach the floor in the last round. A bid
// that is as good as this round's price is accepted.
func (s Stall) concede(standing agora.Offer) agora.Message {
	list, floor, err := s.priceItems(standing.Items)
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
	offer := agora.Offer{Items: standing.Items, Total: total, Final: accepted || round == rounds}
	return agora.Message{Action: agora.ActionOffer, Offers: []agora.Offer{offer}}
}
