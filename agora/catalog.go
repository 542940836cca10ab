package agora

import (
	"cmp"
	"slices"
	"time"
)

// Limits on what a seller lists.
const (
	MaxWares      = 1000
	MaxLabels     = 100 // tags of a seller, or aliases of a ware
	MaxLabel      = 200 // characters in an item, variant, alias or tag
	MaxText       = 4000
	MaxOrderLines = 200 // in one query or offer
	MaxOffers     = 50  // in one message
	MaxQuotes     = 500 // lines of a price list in one message
	maxOffered    = 200 // items in all the offers of one message
	MaxMessage    = 256 << 10
)

// MaxItems is the number of items in one query or offer that every release takes.
//
// Deprecated: The limit is [MaxOrderLines].
const MaxItems = 50

// Listing is a seller as the directory knows it.
type Listing struct {
	Seller      string   `json:"seller"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Catalog     []Ware   `json:"catalog,omitempty"`
	Terms
	// Reputation is only on a listing in the directory's answer, on an agora that shows it.
	Reputation *Reputation `json:"reputation,omitempty" fingerprint:"omitzero"`
}

// Ware is one line of a catalog. Its quantity is the size of a lot.
type Ware struct {
	Item
	// Stock counts units; nil is unlimited.
	Stock    *int64    `json:"stock,omitempty"`
	Restocks []Restock `json:"restock,omitempty"`
	// MinOrder is the fewest units in one order.
	MinOrder int64 `json:"minOrder,omitempty"`
	// Tiers are in the order of their From, and their prices in the seller's currency.
	Tiers []Tier `json:"tiers,omitempty"`
	// LeadTime is nil for that of the seller.
	LeadTime *LeadTime `json:"leadTime,omitempty"`
}

// Orderable returns the fewest units that can be ordered and are at least so many: whole lots, and the minimum order.
func (w Ware) Orderable(units int64) int64 {
	lot := max(w.Quantity, 1)
	return (max(units, w.MinOrder, 1) + lot - 1) / lot * lot
}

// Step returns by how many units a line could be smaller: by one lot, or by all of it if it is the smallest order.
func (w Ware) Step(units int64) int64 {
	if w.MinOrder > 0 && units <= w.Orderable(1) {
		return units
	}
	return max(w.Quantity, 1)
}

// TierFor returns the tier of a line with some units, if it reaches one.
func (w Ware) TierFor(units int64) (Tier, bool) {
	for _, tier := range slices.Backward(w.Tiers) {
		if units >= tier.From {
			return tier, true
		}
	}
	return Tier{}, false
}

// SortTiers puts tiers in order, and refuses two that begin at the same number of units.
func SortTiers(tiers []Tier) error {
	slices.SortStableFunc(tiers, func(a, b Tier) int { return cmp.Compare(a.From, b.From) })
	for i := 1; i < len(tiers); i++ {
		if tiers[i].From == tiers[i-1].From {
			return invalid("two tiers are from %d units", tiers[i].From)
		}
	}
	return nil
}

// Detailed reports whether a listing has terms, or a ware with details.
func (l Listing) Detailed() bool {
	return l.Terms != Terms{} || slices.ContainsFunc(l.Catalog, Ware.Detailed)
}

// Detailed reports whether a ware has a code, size, minimum order, tier or lead time.
func (w Ware) Detailed() bool {
	return w.isDetailed() || w.MinOrder > 0 || len(w.Tiers) > 0 || w.LeadTime != nil
}

// Restock is a delivery that adds to the stock at a market time.
type Restock struct {
	At    time.Time `json:"at"`
	Stock int64     `json:"stock"`
}

// Supply returns how many units there have been by a time, sold or not.
func (w Ware) Supply(at time.Time) (units int64, limited bool) {
	if w.Stock == nil {
		return 0, false
	}
	units = *w.Stock
	for _, restock := range w.Restocks {
		if !restock.At.After(at) {
			units += restock.Stock
		}
	}
	return units, true
}

// After returns the ware as it stands at a time after some units were sold:
// with the stock that is left and the restocks still to come.
func (w Ware) After(sold int64, now time.Time) Ware {
	supply, limited := w.Supply(now)
	if !limited {
		return w
	}
	w.Stock = new(max(supply-sold, 0))
	w.Restocks = slices.DeleteFunc(slices.Clone(w.Restocks), func(r Restock) bool { return !r.At.After(now) })
	return w
}

// Has reports whether a number of units is in stock.
func (w Ware) Has(units int64) bool { return w.Stock == nil || *w.Stock >= units }

// NextRestock returns the time of the earliest restock, or the zero time.
func (w Ware) NextRestock() (at time.Time) {
	for _, restock := range w.Restocks {
		at = Earliest(at, restock.At)
	}
	return at
}

// Earliest returns the first of the times that are not zero.
func Earliest(times ...time.Time) (first time.Time) {
	for _, at := range times {
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}
