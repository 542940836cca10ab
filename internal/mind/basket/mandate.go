package basket

import (
	"slices"
	"sort"

	"github.com/agora/agora/agora"
)

// allows reports whether the market would let the purchases meet a number of goals within their maximum prices.
func (g group) allows(purchases []Purchase, goals int) bool {
	return !g.capped || len(purchases) == 0 || g.meet(purchases, goals)
}

// withoutSpares takes off the lots that the goals can do without. The cheapest purchases have some if goods are free.
func (g group) withoutSpares(purchases []Purchase, goals int) []Purchase {
	for i := len(purchases) - 1; i >= 0; i-- {
		source, lots := supply{Source: &g.Sources[purchases[i].Source]}, purchases[i].Lots
		_, cost := source.order(lots, true)
		with := func(fewer int64) []Purchase {
			changed := slices.Clone(purchases)
			changed[i].Lots = fewer
			return slices.DeleteFunc(changed, func(p Purchase) bool { return p.Lots == 0 })
		}
		enough := func(fewer int) bool {
			_, total := source.order(int64(fewer), true)
			return (fewer == 0 || total <= cost) && g.meet(with(int64(fewer)), goals)
		}
		if enough(int(lots - 1)) {
			purchases = with(int64(sort.Search(int(lots-1), enough)))
		}
	}
	return purchases
}

// meet reports whether the market would count a number of goals as met by the purchases.
func (g group) meet(purchases []Purchase, goals int) bool {
	receipts := slices.Clone(g.Receipts)
	for _, parcel := range g.inseparable(purchases) {
		receipts = append(receipts, g.receiptFor(parcel))
	}
	count := g.tally.Of(receipts).Count()
	return count.WithinCeilings && agora.CountMet(count.Met) >= goals
}

func (g group) receiptFor(parcel []Purchase) (receipt agora.Receipt) {
	var total int64
	for _, purchase := range parcel {
		source := &g.Sources[purchase.Source]
		for _, item := range source.Lot {
			item.Quantity *= purchase.Lots
			receipt.Items = append(receipt.Items, item)
		}
		_, cost := supply{Source: source}.order(purchase.Lots, true)
		receipt.SellerTags, total = source.Tags, total+cost
	}
	// A tally reads only the minor units, so any currency will do.
	receipt.Total = agora.Currency{}.FromMinor(total)
	return receipt
}
