package agent

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/cost"
)

// bill is an order at a hosted seller's list prices, in the agora's currency.
type bill struct {
	cost.Bill
	lines []pricedItem
	// floor is the least that the seller takes for the order. Shipping is in it, and is never haggled over.
	floor agora.Money
	// delivery is zero where neither the agora nor the seller has details.
	delivery agora.Delivery
	currency agora.Currency
}

func (s Stall) tariff() (cost.Tariff, error) { return cost.NewTariff(s.Rules, s.Seller.Shop.Terms) }

func (s Stall) billFor(lines ...pricedItem) (bill, error) {
	tariff, err := s.tariff()
	if err != nil {
		return bill{}, err
	}
	b := bill{lines: lines, currency: s.Rules.Currency}
	detailed := s.Rules.Detailed || tariff.Terms != agora.Terms{}
	var amounts []cost.Amount
	var lead time.Duration
	for _, line := range lines {
		ware := s.ware(line.nth)
		amounts, b.floor = append(amounts, line.amount), b.floor.Add(line.floor)
		lead, detailed = max(lead, tariff.LeadTimeOf(ware)), detailed || ware.Detailed()
	}
	b.Bill, err = tariff.Sum(amounts...)
	b.floor = b.floor.Add(b.Shipping)
	if detailed {
		b.delivery = agora.Delivery{
			Currency: b.currency.String(), Shipping: new(b.Shipping), DeliveryAt: s.Question.Now.Add(lead),
		}
	}
	return b, err
}

// listOffer offers the order at its list prices.
func (b bill) listOffer() agora.Offer {
	offer := b.offerAt(b.Total)
	offer.Final = b.Total.Equal(b.floor)
	return offer
}

// offerAt offers the order for a total with shipping, which must not be under the floor.
func (b bill) offerAt(total agora.Money) agora.Offer {
	offer := agora.Offer{Total: total, Delivery: b.delivery}
	for _, line := range b.lines {
		offer.Items = append(offer.Items, line.item)
	}
	if b.delivery.Currency == "" {
		return offer
	}
	for i, sum := range b.lineTotals(total) {
		offer.Items[i].Total = &sum
		if sum.Equal(b.lines[i].amount.Due) {
			offer.Items[i].UnitPrice = new(b.lines[i].unitPrice)
		}
	}
	return offer
}

// lineTotals takes a discount off the lines in proportion to their room above their floors, so that none goes under its
// own. A surcharge goes by their totals.
func (b bill) lineTotals(total agora.Money) []agora.Money {
	listed, room := make([]int64, len(b.lines)), make([]int64, len(b.lines))
	for i, line := range b.lines {
		listed[i], room[i] = line.amount.Due.Minor(), line.amount.Due.Sub(line.floor).Minor()
	}
	minor := slices.Clone(listed)
	if discount := b.Total.Sub(total).Minor(); discount < 0 {
		minor = allot.Share(total.Sub(b.Shipping).Minor(), listed)
	} else {
		for i, part := range allot.Share(discount, room) {
			minor[i] -= part
		}
	}
	totals := make([]agora.Money, len(minor))
	for i := range minor {
		totals[i] = b.currency.FromMinor(minor[i])
	}
	return totals
}
