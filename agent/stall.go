package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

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
	// Wares is the catalog as it stands now or, if there is Taken, as it is listed.
	Wares []agora.Ware
	// Taken holds the units that are sold or held, by the key of their ware. It spares a copy of a long catalog.
	Taken map[string]int64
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

// ware returns a line of the catalog as it stands now.
func (s Stall) ware(nth int) agora.Ware {
	ware := s.Wares[nth]
	if s.Taken == nil || ware.Stock == nil {
		return ware
	}
	return ware.After(s.Taken[ware.Key()], s.Question.Now)
}

// pricedItem is whole lots of one ware, with their price.
type pricedItem struct {
	nth  int
	item agora.Item
	pricedLine
	// unitPrice is in the agora's currency.
	unitPrice agora.Money
}

// price rounds units up to whole lots and the minimum order, and prices them.
func (s Stall) price(nth int, units int64) (pricedItem, error) {
	return s.priceAs(nth, s.ware(nth), units)
}

func (s Stall) priceAs(nth int, ware agora.Ware, units int64) (pricedItem, error) {
	priced := pricedItem{nth: nth, item: ware.Item}
	priced.item.Quantity = ware.Orderable(units)
	each, err := s.lotRates(nth, ware, priced.item.Quantity)
	tariff, noRate := s.tariff()
	err = cmp.Or(err, noRate, agora.CheckQuantity(priced.item.Quantity))
	if err != nil {
		return priced, err
	}
	priced.pricedLine, err = each.line(tariff, priced.item.Quantity/ware.Quantity)
	if err == nil {
		unit := tariff.Exactly(each.asking()).Div(decimal.NewFromInt(ware.Quantity))
		priced.unitPrice, err = s.Rules.Currency.RoundPrice(unit, agora.PriceDecimals)
	}
	return priced, err
}

// listed returns the line of the price list that goes with a priced item. With tiers, it has the price below them.
func (s Stall) listed(priced pricedItem) agora.Quote {
	ware := s.ware(priced.nth)
	quote := agora.Quote{Ware: ware, Price: priced.lot, For: priced.item.Quantity}
	if len(ware.Tiers) == 0 {
		return quote
	}
	ware.Tiers = nil
	if least, err := s.priceAs(priced.nth, ware, 1); err == nil {
		quote.Price, quote.For = least.lot, 0
	}
	return quote
}

func (s Stall) find(item agora.Item) (int, error) {
	if s.Index == nil {
		return s.Seller.Shop.Find(item)
	}
	return s.Index.Find(item)
}

// priceItems returns the bill for items that are in stock.
func (s Stall) priceItems(items []agora.Item) (bill, error) {
	taken, lines := map[int]int64{}, make([]pricedItem, len(items))
	for i, item := range items {
		nth, err := s.find(item)
		if err != nil {
			return bill{}, err
		}
		ware := s.ware(nth)
		taken[nth] += item.Quantity
		switch {
		case !ware.Has(taken[nth]):
			return bill{}, agora.Errorf(agora.CodeOutOfStock,
				"my stock of %[2]s is down to %[1]d", *ware.Stock, ware.Name())
		case item.Quantity%ware.Quantity != 0:
			return bill{}, agora.Errorf(agora.CodeInvalid, "%s is sold in lots of %d", ware.Name(), ware.Quantity)
		case item.Quantity < ware.MinOrder:
			return bill{}, agora.Errorf(agora.CodeInvalid, "the minimum order of %s is %d", ware.Name(), ware.MinOrder)
		}
		lines[i], err = s.price(nth, item.Quantity)
		if err != nil {
			return bill{}, err
		}
		// The item keeps its own words, such as a variant of a ware that is listed without one.
		item.UnitPrice, item.Total = nil, nil
		lines[i].item = item
	}
	return s.billFor(lines...)
}

// asked returns the wares that the question is about.
func (s Stall) asked() []agora.WareMatch { return s.askedUpTo(agora.MaxOffers) }

// askedUpTo returns no more than most wares, unless the question has several items.
func (s Stall) askedUpTo(most int) []agora.WareMatch {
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
	if len(query.Items) > 1 {
		most = agora.MaxQuotes
	}
	return found[0].Wares[:min(len(found[0].Wares), most)]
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
	for _, ware := range s.Wares[:min(len(s.Wares), agora.MaxWares)] {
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
