package exchange

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/market/roster"
)

// deal is an offer on its way into the books, with the ware of each item.
type deal struct {
	*agora.Offer
	wares []agora.Ware
	// stated is the tariff of the currency in which the seller has written the offer, and own that of its terms.
	stated, own cost.Tariff
}

// applyTerms holds an offer to its seller's terms, and completes its prices and its delivery in the agora's currency.
// haggled says that it answers a NEGOTIATE.
func (t Sellers) applyTerms(offer *agora.Offer, wares []agora.Ware, seller *roster.Member, haggled bool) (err error) {
	d, terms := deal{Offer: offer, wares: wares}, seller.Listing.Terms
	d.own, err = cost.NewTariff(t.Rules, terms)
	if err != nil {
		return err
	}
	d.stated, err = cost.NewTariff(t.Rules, agora.Terms{Currency: cmp.Or(offer.Currency, terms.Currency)})
	if err != nil {
		return err
	}
	d.Shipping = cmp.Or(d.Shipping, new(d.stated.Own.FromMinor(0)))
	d.schedule(t.Now)
	err = d.completeLines()
	if err == nil && seller.Remote {
		// A hosted seller's offers are made from its terms.
		err = cmp.Or(d.checkMinOrders(), d.checkCharges(haggled))
	}
	if err != nil {
		return err
	}
	return d.convert()
}

func (d deal) goods() agora.Money { return d.Total.Sub(*d.Shipping) }

// completeLines gives every line a total, if the offer has one line or prices them all. They must add up.
func (d deal) completeLines() error {
	if d.Shipping.Compare(d.Total) > 0 {
		return invalid("shipping: %s is more than the total, %s, of which it is a part", d.Shipping, d.Total)
	}
	sum, priced := d.stated.Own.FromMinor(0), 0
	for i := range d.Items {
		item := &d.Items[i]
		if err := d.completeLine(item); err != nil {
			return err
		}
		if item.Total != nil {
			sum, priced = sum.Add(*item.Total), priced+1
		}
	}
	switch {
	case priced == 0 && len(d.Items) == 1:
		d.Items[0].Total = new(d.goods())
	case priced == 0:
	case priced < len(d.Items):
		return invalid(`items: give all of them a "unitPrice" or a "total", or none`)
	case !sum.Equal(d.goods()):
		return invalid("total: the items come to %s and shipping to %s, which is not %s", sum, d.Shipping, d.Total)
	}
	return nil
}

func (d deal) completeLine(item *agora.Item) error {
	if item.UnitPrice == nil {
		return nil
	}
	if item.Total != nil && cost.Explains(*item.UnitPrice, item.Quantity, *item.Total) {
		return nil
	}
	line, err := d.stated.Line(item.UnitPrice.Decimal(), item.Quantity)
	if err == nil && item.Total != nil {
		return invalid("items: %s at %s each come to %s, and not to %s", item, item.UnitPrice, line.Own, item.Total)
	}
	item.Total = &line.Own
	return err
}

// schedule takes the lead time of the slowest ware, unless the seller has named a time.
func (d deal) schedule(now time.Time) {
	var lead time.Duration
	for _, ware := range d.wares {
		lead = max(lead, d.own.LeadTimeOf(ware))
	}
	switch {
	case d.DeliveryAt.IsZero():
		d.DeliveryAt = now.Add(lead)
	case d.DeliveryAt.Before(now):
		// A seller dates goods that it has at hand by the question, and time has passed since.
		d.DeliveryAt = now
	}
}

func (d deal) checkMinOrders() error {
	units := map[string]int64{}
	for i, ware := range d.wares {
		units[ware.Key()] += d.Items[i].Quantity
	}
	for _, ware := range d.wares {
		if units[ware.Key()] < ware.MinOrder {
			return invalid("items: %d of %q is below your minOrder of %d",
				units[ware.Key()], ware.Name(), ware.MinOrder)
		}
	}
	return nil
}

// checkCharges holds a remote seller to the shipping and the minTotal that it has registered. Those go by list prices,
// which the market does not know, so it takes the price of a first offer for them. Converting may have cost each line
// a minor unit, and the doubt goes to the seller.
func (d deal) checkCharges(haggled bool) error {
	goods, doubt := d.stated.Exactly(d.goods().Decimal()), decimal.Zero
	fee := d.own.Shipping
	if d.stated.Own.String() != d.own.Own.String() {
		doubt = d.own.Ledger.FromMinor(int64(len(d.Items))).Decimal().Add(
			d.own.Exactly(d.own.Own.FromMinor(int64(len(d.Items))).Decimal()))
	}
	charged, err := d.stated.Convert(*d.Shipping)
	switch least := d.own.MinTotal; {
	case err != nil:
		return err
	case least != nil && !haggled && goods.Add(doubt).LessThan(d.own.Exactly(least.Decimal())):
		return invalid("total: the goods come to %s %s, which is below your minTotal of %s %s",
			d.goods(), d.stated.Own, least, d.own.Own)
	case fee == nil || charged.Minor() == 0:
	case charged.Compare(d.own.Fee()) > 0:
		return invalid("shipping: %s %s is more than your fee of %s %s", d.Shipping, d.stated.Own, fee.Fee, d.own.Own)
	case fee.FreeOver != nil && !goods.Sub(doubt).LessThan(d.own.Exactly(fee.FreeOver.Decimal())):
		return invalid("shipping: it is free from %s %s, and the goods come to %s %s",
			fee.FreeOver, d.own.Own, d.goods(), d.stated.Own)
	}
	return nil
}

// convert rounds the total once. The lines share what shipping leaves of it.
func (d deal) convert() error {
	ledger := d.stated.Ledger
	total, err := d.stated.Convert(d.Total)
	if err != nil {
		return err
	}
	shipping, _ := d.stated.Convert(*d.Shipping) // it is no more than the total
	d.Currency, d.Total, d.Shipping = ledger.String(), total, &shipping
	if d.Items[0].Total == nil {
		return nil
	}
	weights := make([]int64, len(d.Items))
	for i, item := range d.Items {
		weights[i] = item.Total.Minor()
	}
	for i, minor := range allot.Share(d.goods().Minor(), weights) {
		item := &d.Items[i]
		item.Total = new(ledger.FromMinor(minor))
		item.UnitPrice = new(d.stated.UnitPrice(*item))
	}
	return nil
}

// termsFor returns the terms that go with a seller's reply, whose prices are in the currency that it names, if it does.
func (t Sellers) termsFor(seller *roster.Member, reply agora.Message) (agora.Terms, error) {
	terms, ledger := seller.Listing.Terms, t.Rules.Currency.String()
	if own := cmp.Or(terms.Currency, ledger); len(reply.Prices) > 0 && cmp.Or(reply.Currency, own) != own {
		if terms.MinTotal != nil || terms.Shipping != nil {
			return terms, invalid("currency: your terms are in %s, and so must your prices be", own)
		}
		terms.Currency = reply.Currency
	}
	_, err := t.Rules.Rate(terms.Currency)
	return t.Rules.WithRate(terms), err
}

// statesTerms reports whether a seller has put more into an offer than items and a total.
func statesTerms(offer agora.Offer) bool {
	priced := func(item agora.Item) bool { return item.UnitPrice != nil || item.Total != nil }
	return offer.Delivery != agora.Delivery{} || slices.ContainsFunc(offer.Items, priced)
}

func invalid(format string, args ...any) error {
	return agora.Errorf(agora.CodeInvalid, format, args...)
}
