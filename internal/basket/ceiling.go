package basket

import (
	"slices"

	"github.com/agora/agora/agora"
)

// allows reports whether the market would let the purchases meet a number of goals within their maximum prices.
func (g group) allows(purchases []Purchase, goals int) bool {
	if g.ceilings == nil || len(purchases) == 0 {
		return true
	}
	receipts := slices.Clone(g.Receipts)
	for _, parcel := range g.parcels(purchases) {
		receipts = append(receipts, g.receiptFor(parcel))
	}
	count := g.ceilings.Of(receipts).Count()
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
