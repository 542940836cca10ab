package executor

import (
	"context"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/measure"
)

// Wares is a page of a catalog.
type Wares struct {
	List[Ware]
	// Total counts the lines on all pages.
	Total int `json:"total"`
}

// PricePer is a price by which lots and packs of different sizes can be compared. It is rounded.
type PricePer struct {
	Price agora.Money `json:"price"`
	// Unit is "kg", "l" or "m" for a ware with a size, and otherwise "unit".
	Unit string `json:"unit"`
}

// Catalog lists a seller's catalog in its own order. It is empty for an agent that is not listed.
func (e *Executor) Catalog(ctx context.Context, agentName, agoraName string, page Page) (List[Ware], error) {
	wares, err := e.FindWares(ctx, agentName, agoraName, "", page)
	return wares.List, err
}

// FindWares is like Catalog, for the lines that fit a search as in [AgentFilter]. An empty search finds all.
func (e *Executor) FindWares(ctx context.Context, agentName, agoraName, search string, page Page) (Wares, error) {
	result := Wares{List: List[Ware]{Items: []Ware{}}}
	limit, err := page.limit()
	if err != nil {
		return result, err
	}
	after, err := page.number("")
	if err != nil || after < 0 {
		return result, agora.Errorf(agora.CodeInvalid, "cursor: %q is not a number of lines", page.After)
	}
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return result, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		member, err := t.Roster.Member(agentName)
		if member == nil {
			return err
		}
		lines := allLines(member)
		if member.Listing != nil && strings.TrimSpace(search) != "" {
			lines = someLines(roster.NewSearch(member.Index(), search).Lines(member))
		}
		result.Total = lines.count
		if after >= int64(lines.count) {
			return nil
		}
		result.Items = catalog(t, member, lines, int(after), limit)
		if end := int(after) + limit; end < lines.count {
			result.Next = new(strconv.Itoa(end))
		}
		return nil
	})
	return result, err
}

// selection is some lines of a catalog, in an order.
type selection struct {
	count int
	// places is nil for all lines, so that a long catalog needs no list of them.
	places []int
}

func allLines(m *roster.Member) selection {
	if m.Listing == nil {
		return selection{}
	}
	return selection{count: len(m.Listing.Catalog)}
}

func someLines(places []int) selection { return selection{len(places), places} }

func (s selection) place(i int) int {
	if s.places == nil {
		return i
	}
	return s.places[i]
}

// catalog returns up to a number of a listed seller's selected lines as they stand now, from a first one on.
func catalog(t *exchange.Turn, seller *roster.Member, selected selection, first, count int) (wares []Ware) {
	end := min(first+count, selected.count)
	if first >= end {
		return nil
	}
	lines, taken := seller.Listing.Catalog, t.Sellers.Taken(seller)
	for i := first; i < end; i++ {
		nth := selected.place(i)
		ware := Ware{Ware: lines[nth].After(taken[lines[nth].Key()], t.Now)}
		if !seller.Remote {
			ware.Price = listPrice(t, seller, nth, ware.Ware)
			ware.PricePer = pricePer(t.Rules, seller.Listing.Terms, ware)
		}
		wares = append(wares, ware)
	}
	return wares
}

func listPrice(t *exchange.Turn, seller *roster.Member, nth int, ware agora.Ware) *agora.Money {
	if seller.Shop.Prices[nth].AuctionOnly {
		return nil // it would be the cost
	}
	line, err := seller.PriceLine(t.Rules, nth, ware, ware.Quantity, t.Now)
	if err != nil {
		return nil
	}
	return &line.Lot
}

// unitsOfComparison are each a thousand of their dimension's base unit.
var unitsOfComparison = map[measure.Dimension]string{measure.Mass: "kg", measure.Volume: "l", measure.Length: "m"}

// pricePer returns nil where it would only repeat the ware's price.
func pricePer(rules agora.Rules, terms agora.Terms, ware Ware) *PricePer {
	one, unit, amount := decimal.NewFromInt(1), "unit", decimal.NewFromInt(ware.Quantity)
	if size := measure.Of(ware.Size); !size.IsZero() {
		unit, amount = unitsOfComparison[size.Dimension()], size.Times(ware.Quantity).Base().Shift(-3)
	}
	if ware.Price == nil || !amount.IsPositive() || amount.Equal(one) {
		return nil
	}
	tariff, err := cost.NewTariff(rules, terms)
	if err != nil {
		return nil
	}
	exact, decimals := ware.Price.Decimal().Div(amount), int32(0)
	if exact.LessThan(one) {
		decimals = 4
	}
	price, err := tariff.Own.RoundPrice(exact, decimals)
	if err != nil {
		return nil
	}
	return &PricePer{price, unit}
}
