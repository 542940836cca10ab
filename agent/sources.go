package agent

import (
	"cmp"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
)

// supplies are the sources that a basket is chosen from, and what each stands for.
type supplies struct {
	sources []basket.Source
	origins []origin
}

// origin is a line of a seller's price list, or else a whole offer.
type origin struct {
	seller *knownSeller
	line   *listedWare
	offer  agora.Offer
	// vetoed says that a person did not approve buying these goods there, or that their seller is avoided.
	vetoed bool
}

func (s *supplies) add(source basket.Source, from origin) {
	from.vetoed = from.seller != nil && (from.seller.avoided || slices.ContainsFunc(source.Lot, from.seller.isVetoed))
	s.sources, s.origins = append(s.sources, source), append(s.origins, from)
}

// without returns a copy that lacks the sources at some indices.
func (s *supplies) without(dropped func(i int) bool) supplies {
	kept := supplies{make([]basket.Source, 0, len(s.sources)), make([]origin, 0, len(s.sources))}
	for i := range s.sources {
		if !dropped(i) {
			kept.sources, kept.origins = append(kept.sources, s.sources[i]), append(kept.origins, s.origins[i])
		}
	}
	return kept
}

func once(time.Time) int64 { return 1 }

func (s *supplies) addOwned(receipts []agora.Receipt) {
	for _, r := range receipts {
		source := basket.Source{Lot: r.Items, Venue: "receipt " + r.ID, Tags: r.SellerTags, Lots: once, Owned: true}
		source.Arrives = cmp.Or(r.DeliveryAt, r.At)
		s.add(source, origin{})
	}
}

func (s *supplies) addOffer(seller *knownSeller, o agora.Offer) {
	source := basket.Source{Lot: o.Items, Venue: "offer " + o.ID, Tags: o.SellerTags, Lots: once, Price: o.Total.Minor()}
	source.Arrives = o.DeliveryAt
	s.add(source, origin{seller: seller, offer: o})
}

// addSeller adds a seller's price list, and the offers that the list does not account for.
func (s *supplies) addSeller(seller *knownSeller, b *buyer, varying map[string]bool) {
	if b.landed {
		s.addSellerWithTerms(seller, b)
		return
	}
	totals := map[*listedWare]map[int64]int64{}
	for _, line := range seller.prices {
		totals[line] = line.quotedTotals()
	}
	for _, offer := range seller.offers {
		item, listed := offer.Items[0], seller.listTotal(offer.Items)
		switch {
		case b.refused[offer.ID] || !b.isOpen(offer) && (listed >= 0 || !offer.ExpiredAt(b.Now)):
		case listed >= 0 && len(offer.Items) == 1:
			line := seller.line(item)
			totals[line][item.Quantity/line.Quantity] = offer.Total.Minor()
		case listed != offer.Total.Minor():
			s.addOffer(seller, offer)
		}
	}
	for _, line := range seller.prices {
		s.add(line.source(seller, totals[line], varying[line.key]), origin{seller: seller, line: line})
	}
}

// listTotal returns what items cost by the price list, or -1 if it does not say.
func (a *knownSeller) listTotal(items []agora.Item) (total int64) {
	for _, item := range items {
		line := a.line(item)
		if line == nil || item.Quantity%line.Quantity != 0 {
			return -1
		}
		quoted, ok := line.listTotal(item.Quantity / line.Quantity)
		if !ok {
			return -1
		}
		total += quoted
	}
	return total
}

func (l *listedWare) source(seller *knownSeller, totals map[int64]int64, varies bool) basket.Source {
	source := basket.Source{
		Lot: []agora.Item{l.Item}, Venue: "seller " + seller.name, Tags: seller.tags, Totals: totals, Lots: l.lotsAt,
	}
	l.estimate(&source, varies)
	for _, restock := range l.Restocks {
		source.Restocks = append(source.Restocks, restock.At)
	}
	return source
}

// order is what a batch buys from one seller on one receipt.
type order struct {
	seller *knownSeller
	items  []agora.Item
	// quoted says that the seller has named its price for just these quantities.
	quoted bool
}

func (s *supplies) order(purchases []basket.Purchase) order {
	first := s.origins[purchases[0].Source]
	if first.line == nil {
		return order{first.seller, first.offer.Items, true}
	}
	o := order{seller: first.seller, quoted: true}
	for _, purchase := range purchases {
		line := s.origins[purchase.Source].line
		item := line.Item
		item.Quantity *= purchase.Lots
		_, quoted := line.rates[purchase.Lots]
		// Asking again would tell nothing new of a price that has tiers.
		o.items, o.quoted = append(o.items, item), o.quoted && (quoted || len(line.Tiers) > 0)
	}
	return o
}

func (o order) query() agora.Message {
	items := slices.Clone(o.items)
	for i := range items {
		items[i] = bare(items[i])
	}
	return addressed(queryFor(items, nil), o.seller.name)
}
