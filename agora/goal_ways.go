package agora

import (
	"slices"
	"time"

	"github.com/agora/agora/internal/measure"
)

// Way is one set of goods that meets a goal.
type Way struct {
	Needs []Need
	// Together says that all must be on one receipt.
	Together bool
}

// Need is an item from a seller with certain tags.
type Need struct {
	Item
	SellerTags []string
	// Amount is empty for a need that counts units. With an amount, Quantity is 1 and means nothing.
	Amount    string
	DeliverBy time.Time
}

// Takes reports whether an item from a seller with the given tags fills the need, if it arrives in time.
func (n Need) Takes(item Item, sellerTags []string) bool {
	if item.Unverified {
		item.SKU, item.GTIN = "", ""
	}
	return item.Is(n.Item) && hasTags(sellerTags, n.SellerTags) &&
		(n.Amount == "" || measure.Of(n.Amount).Dimension() == measure.Of(item.Size).Dimension())
}

// InTime reports whether goods that arrive at a market time count. The zero time stands for one that is not known.
func (n Need) InTime(arrival time.Time) bool {
	return n.DeliverBy.IsZero() || !arrival.After(n.DeliverBy)
}

// Units returns how many units of an item that the need takes would fill it alone.
func (n Need) Units(item Item) int64 {
	if n.Amount == "" {
		return n.Quantity
	}
	packs, ok := measure.Of(n.Amount).Packs(measure.Of(item.Size))
	if !ok {
		return MaxQuantity + 1
	}
	return min(packs, MaxQuantity+1)
}

func (n Need) String() string {
	if n.Amount != "" {
		return n.Amount + " of " + n.Label()
	}
	return n.Item.String()
}

// Ways returns every way to meet the goal, but stops at MaxWays + 1.
func (g Goal) Ways() []Way { return g.ways(nil, time.Time{}) }

func (g Goal) need() Need {
	return Need{Amount: g.Amount, Item: Item{
		Item: g.Item, Variant: g.Variant, Quantity: max(g.Quantity, 1), SKU: g.SKU, GTIN: g.GTIN, Size: g.Size,
	}}
}

func (g Goal) ways(tags []string, by time.Time) (ways []Way) {
	tags, by = slices.Concat(tags, g.SellerTags), Earliest(by, g.DeliverBy)
	for _, alternative := range g.AnyOf {
		ways = append(ways, alternative.ways(tags, by)...)
	}
	if len(g.AllOf) > 0 {
		ways = []Way{{Together: true}}
	}
	for _, part := range g.AllOf {
		ways = combine(ways, part.ways(tags, by))
	}
	if g.NamesGoods() {
		need := g.need()
		need.SellerTags, need.DeliverBy = tags, by
		ways = []Way{{Needs: []Need{need}}}
	}
	return ways[:min(len(ways), MaxWays+1)]
}

func combine(first, second []Way) (ways []Way) {
	for _, a := range first {
		for _, b := range second {
			ways = append(ways, Way{slices.Concat(a.Needs, b.Needs), true})
		}
	}
	return ways[:min(len(ways), MaxWays+1)]
}
