package executor

import (
	"context"
	"strconv"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
)

// Catalog lists a seller's catalog in its own order. It is empty for an agent that is not listed.
func (e *Executor) Catalog(ctx context.Context, agentName, agoraName string, page Page) (List[Ware], error) {
	result := List[Ware]{Items: []Ware{}}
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
		if member.Listing == nil || after >= int64(len(member.Listing.Catalog)) {
			return nil
		}
		result.Items = catalog(t, member, int(after), limit)
		if end := int(after) + limit; end < len(member.Listing.Catalog) {
			result.Next = new(strconv.Itoa(end))
		}
		return nil
	})
	return result, err
}

// catalog returns up to a number of a listed seller's lines as they stand now, from a first one on.
func catalog(t *exchange.Turn, seller *roster.Member, first, count int) (wares []Ware) {
	lines, taken := seller.Listing.Catalog, t.Sellers.Taken(seller)
	for nth := first; nth < min(first+count, len(lines)); nth++ {
		ware := Ware{Ware: lines[nth].After(taken[lines[nth].Key()], t.Now)}
		if !seller.Remote {
			ware.Price = listPrice(t, seller, nth, ware.Ware)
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
