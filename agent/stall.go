package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

// Stall is all that a hosted seller knows when it answers: its own shop, what
// is left of its stock, and the question.
type Stall struct {
	Seller *Definition
	Rules  agora.Rules
	// Index is a directory of this seller alone.
	Index *agora.Directory
	// Wares is the catalog as it stands now.
	Wares []agora.Ware
	// Question is a QUERY, or a NEGOTIATE with the offer that it is about.
	Question agora.Message
	// Talk is what a model seller has said and heard before, oldest first.
	Talk []Line
	// Tools are those that its model may use, and Workings what it has done with them for this question.
	Tools    []Tool
	Workings Workings
	// Reprice runs the seller's Pricing on a quote. Nil means list prices.
	Reprice func(quote json.RawMessage) (agora.Money, error)
	// Problem says why its model's last reply could not be used.
	Problem string

	// work is shared by the formulas of a built-in reply, which is made within the market's transaction.
	work *expr.Budget
}

// pricedItem is whole lots of one ware, with their price.
type pricedItem struct {
	item agora.Item
	LinePrice
}

// price rounds units up to whole lots and prices them.
func (s Stall) price(nth int, units int64) (priced pricedItem, err error) {
	priced.item = s.Wares[nth].Item
	lots := lotsFor(max(units, 1), priced.item.Quantity)
	priced.item.Quantity *= lots
	each, err := s.lotRates(nth, priced.item.Quantity)
	if err == nil {
		err = agora.CheckQuantity(priced.item.Quantity)
	}
	if err == nil {
		priced.LinePrice, err = each.line(s.Rules.Currency, lots)
	}
	return priced, err
}

// priceItems returns the list price and the floor of items that are in stock.
func (s Stall) priceItems(items []agora.Item) (total, floor agora.Money, err error) {
	taken := map[int]int64{}
	for _, item := range items {
		nth, err := s.Seller.Shop.Find(item)
		if err != nil {
			return total, floor, err
		}
		ware := s.Wares[nth]
		if taken[nth] += item.Quantity; !ware.Has(taken[nth]) {
			return total, floor, agora.Errorf(agora.CodeOutOfStock, "my stock of %[2]s is down to %[1]d", *ware.Stock, ware.Name())
		}
		if item.Quantity%ware.Quantity != 0 {
			return total, floor, agora.Errorf(agora.CodeInvalid, "%s is sold in lots of %d", ware.Name(), ware.Quantity)
		}
		priced, err := s.price(nth, item.Quantity)
		if err != nil {
			return total, floor, err
		}
		total, floor = total.Add(priced.Total), floor.Add(priced.Floor)
	}
	_, err = total.Times(1)
	return total, floor, err
}

// asked returns the wares that the question is about.
func (s Stall) asked() []agora.WareMatch {
	query := s.Question
	query.Tags = nil
	if len(query.Offers) > 0 {
		query.Items = query.Offers[0].Items
	}
	found := s.Index.Search(query)
	switch {
	case len(found) == 0:
		return nil
	case len(found[0].Wares) == 0: // asked by its description or a tag
		return s.firstWares()
	}
	return found[0].Wares[:min(len(found[0].Wares), agora.MaxOffers)]
}

func (s Stall) firstWares() (wares []agora.WareMatch) {
	for nth := range min(len(s.Wares), agora.MaxOffers) {
		wares = append(wares, agora.WareMatch{Index: nth, Quantity: s.Question.Quantity})
	}
	return wares
}

// shortage says what is missing of a ware and when there will be more.
func (s Stall) shortage(ware agora.Ware) string {
	text := fmt.Sprintf("I have only %d of %s left", *ware.Stock, ware.Name())
	if *ware.Stock < ware.Quantity {
		text = ware.Name() + " is sold out"
	}
	if at := ware.NextRestock(); !at.IsZero() {
		text += "; more comes on " + Day(at.In(s.Rules.Zone))
	}
	return text + "."
}

func (s Stall) wareNames() (names []string) {
	const most = 10
	for _, ware := range s.Wares {
		if len(names) < most && !slices.Contains(names, ware.Item.Item) {
			names = append(names, ware.Item.Item)
		}
	}
	return names
}

// Day writes a market time with its weekday, and without the hour at midnight.
func Day(at time.Time) string {
	if hour, minute, second := at.Clock(); hour+minute+second == 0 {
		return at.Format("Monday 2006-01-02")
	}
	return at.Format("Monday 2006-01-02 15:04")
}
