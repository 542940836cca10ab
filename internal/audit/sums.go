package audit

import (
	"fmt"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
)

// checkSums recomputes a receipt from its lines and its shipping, where it has those.
func (a *audit) checkSums(r agora.Receipt) {
	if r.Currency != "" && r.Currency != a.currency.String() {
		a.violation(Money, "the receipt %s is in %s, and the ledger in %s", r.ID, r.Currency, a.currency)
	}
	sum := a.money(0)
	if r.Shipping != nil {
		sum = *r.Shipping
	}
	if sum.Minor() < 0 || r.Shipping != nil && sum.Compare(r.Total) > 0 {
		a.violation(Money, "the receipt %s is for %s, of which %s cannot be shipping", r.ID, r.Total, sum)
	}
	if !slices.ContainsFunc(r.Items, func(item agora.Item) bool { return item.Total != nil }) {
		return
	}
	for _, item := range r.Items {
		if item.Total == nil || item.UnitPrice == nil || !cost.Explains(*item.UnitPrice, item.Quantity, *item.Total) {
			a.violation(Money, "on the receipt %s, the unit price of %s does not give its total", r.ID, item)
			return
		}
		sum = sum.Add(*item.Total)
	}
	if !sum.Equal(r.Total) {
		a.violation(Money, "the lines and the shipping of the receipt %s come to %s, and its total is %s",
			r.ID, sum, r.Total)
	}
}

// chargedAsOffered reports whether a receipt has its offer's prices, shipping and time of delivery.
func chargedAsOffered(r agora.Receipt, offer agora.Offer) bool {
	due := offer.Receipt(r.At)
	samePrices := func(a, b agora.Item) bool {
		return fmt.Sprint(a.UnitPrice, a.Total) == fmt.Sprint(b.UnitPrice, b.Total)
	}
	return fmt.Sprint(r.Shipping) == fmt.Sprint(due.Shipping) && r.DeliveryAt.Equal(due.DeliveryAt) &&
		slices.EqualFunc(r.Items, due.Items, samePrices)
}
