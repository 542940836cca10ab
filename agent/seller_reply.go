package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

// ReadReply reads a model seller's answer and holds it to the seller's floor and
// stock. An error says why the reply is unusable, in words for the seller alone.
func (s Stall) ReadReply(result llm.Result) (answer agora.Message, repairs []string, err error) {
	actions, reading, err := readActions(result)
	if err == nil && len(actions) == 0 {
		err = errors.New("there is no action: answer with OFFER or ANSWER")
	}
	if err != nil {
		return answer, reading.Repairs, err
	}
	answer.Action = agora.ActionAnswer
	for _, action := range actions {
		m, err := s.readAction(action)
		if err != nil {
			return agora.Message{}, reading.Repairs, err
		}
		answer.Offers = append(answer.Offers, m.Offers...)
		answer.Text = strings.TrimSpace(answer.Text + " " + m.Text)
	}
	if len(answer.Offers) > agora.MaxOffers {
		return agora.Message{}, reading.Repairs, fmt.Errorf("there are more than %d offers", agora.MaxOffers)
	}
	if len(answer.Offers) > 0 {
		answer.Action = agora.ActionOffer
	}
	return s.finish(answer), reading.Repairs, nil
}

func (s Stall) readAction(action actionFields) (agora.Message, error) {
	if action["offers"] == nil && strings.EqualFold(string(action["action"]), `"OFFER"`) {
		if err := s.offerFromTopic(action); err != nil {
			return agora.Message{}, err
		}
	}
	m, err := decodeAction(action, s.Rules, sellerActions)
	if m.Text == "" && m.Action == agora.ActionAnswer {
		m.Text = m.Topic
	}
	for i := 0; i < len(m.Offers) && err == nil; i++ {
		err = s.check(&m.Offers[i])
	}
	return m, err
}

var byTheUnit = regexp.MustCompile(`(?i)\b(?:each|per|apiece|a piece)\b|/`)

// offerFromTopic spells out an offer that was written as "4 black olives for 2$".
func (s Stall) offerFromTopic(action actionFields) error {
	var topic string
	_ = json.Unmarshal(action["topic"], &topic) // a topic that is no text is reported with the message
	total := action["total"]
	if price, ok := s.Rules.Currency.Price(topic); ok {
		if total == nil {
			total = json.RawMessage(quoteJSON(topic[price.Start:price.End]))
		}
		topic = topic[:price.Start] + topic[price.End:]
	}
	items := s.itemsMeant(topic)
	_, unclear := s.Index.Quantity(agora.Message{Topic: topic})
	if total == nil || unclear != nil || len(items) == 0 || byTheUnit.MatchString(topic) && items[0].Quantity > 1 {
		return errors.New(`an OFFER needs "offers", each with "items" and the "total" for all of them`)
	}
	action["offers"] = json.RawMessage(quoteJSON([]any{map[string]any{"items": items, "total": total}}))
	return nil
}

func (s Stall) itemsMeant(topic string) []agora.Item {
	if len(s.Question.Offers) > 0 {
		return s.Question.Offers[0].Items
	}
	asked := s.asked()
	s.Question = agora.Message{Topic: topic}
	named := s.asked()
	if len(named) == 1 && (named[0].Quantity > 0 || len(asked) != 1 || asked[0].Index != named[0].Index) {
		asked = named
	}
	if len(asked) != 1 {
		return nil
	}
	ware := s.ware(asked[0].Index)
	ware.Quantity = ware.Orderable(asked[0].Quantity)
	return []agora.Item{ware.Item}
}

// check takes a model's total for that of the goods, and adds the shipping to it.
func (s Stall) check(offer *agora.Offer) error {
	order, err := s.priceItems(offer.Items)
	if err != nil {
		return err
	}
	total := offer.Total.Add(order.Shipping)
	switch {
	case order.BelowMinTotal:
		return fmt.Errorf("%s is below your minimum total: decline, and say so", agora.ListItems(offer.Items))
	case offer.Currency != "" && offer.Currency != s.Rules.Currency.String():
		return fmt.Errorf("the total must be in %s", s.Rules.Currency)
	case total.Compare(order.floor) < 0:
		return fmt.Errorf("%s for %s is below your lowest price, %s",
			offer.Total, agora.ListItems(offer.Items), order.floor.Sub(order.Shipping))
	}
	checked := order.offerAt(total)
	checked.Expires = offer.Expires
	checked.Final = offer.Final || order.Total.Equal(order.floor) && total.Equal(order.floor)
	*offer = checked
	return nil
}

// finish adds the restock that the buyer may be waiting for, and takes any
// floor or cost out of the seller's words.
func (s Stall) finish(answer agora.Message) agora.Message {
	var floors []agora.Money
	for _, match := range s.shown() {
		for _, units := range []int64{match.Quantity, 1} {
			if priced, err := s.price(match.Index, units); err == nil && !priced.floor.Equal(priced.amount.Due) {
				floors = append(floors, priced.floor)
			}
			if cost := s.costOf(match.Index, s.ware(match.Index).Orderable(units)); cost != nil {
				floors = append(floors, *cost)
			}
		}
	}
	for _, match := range s.asked() {
		if ware := s.ware(match.Index); !ware.Has(max(match.Quantity, ware.Orderable(1))) {
			answer.AvailableAt = agora.Earliest(answer.AvailableAt, ware.NextRestock())
		}
	}
	if s.Rules.Detailed {
		// A buyer needs the list to reckon with tiers and minimums.
		s.quote(s.asked(), &answer)
	}
	answer.Text = s.Rules.Currency.Replace(answer.Text, agora.Withheld, func(m agora.Mention) bool {
		offered := slices.ContainsFunc(answer.Offers, func(o agora.Offer) bool { return goodsTotal(o).Equal(m.Amount) })
		return !offered && slices.ContainsFunc(floors, m.Amount.Equal)
	})
	return answer
}

// goodsTotal returns an offer's total without its shipping.
func goodsTotal(offer agora.Offer) agora.Money {
	if offer.Shipping == nil {
		return offer.Total
	}
	return offer.Total.Sub(*offer.Shipping)
}
