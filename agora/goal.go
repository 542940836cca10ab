package agora

import (
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/internal/gtin"
)

// Limits on a buyer's goals.
const (
	MaxGoals = 100
	MaxWays  = 100 // alternatives in one goal
)

// Goal is something that a buyer must get: an item, one of several
// alternatives, or several things from one seller on one receipt.
type Goal struct {
	Item     string `json:"item,omitempty"`
	Variant  string `json:"variant,omitempty"`
	Quantity int64  `json:"quantity,omitempty"`
	// SKU and GTIN name the goods in place of Item, or narrow it, as Size does.
	SKU  string `json:"sku,omitempty"`
	GTIN string `json:"gtin,omitempty"`
	Size string `json:"size,omitempty"`
	// Amount, such as "2.5 kg", stands in place of Quantity. Units of any size add up to it.
	Amount string `json:"amount,omitempty"`
	// DeliverBy is the last market time at which goods that count may arrive.
	DeliverBy time.Time `json:"deliverBy,omitzero"`
	AnyOf     []Goal    `json:"anyOf,omitempty"`
	AllOf     []Goal    `json:"allOf,omitempty"`
	// SellerTags must all be among the seller's tags.
	SellerTags []string `json:"sellerTags,omitempty"`
	// Value is the goal's worth to the buyer, for scoring.
	Value *Money `json:"value,omitempty"`
	// MaxPrice is the most that may be paid toward the goal in all.
	MaxPrice *Money `json:"maxPrice,omitempty"`
}

// WantedTags returns the tags that any of the needs asks for.
func WantedTags(tags []string, needs []Need) []string {
	return wanted(tags, needs, func(tag string, n Need) bool { return hasTags(n.SellerTags, []string{tag}) })
}

// WantedAliases returns the aliases that any of the needs names.
func WantedAliases(aliases []string, needs []Need) []string {
	return wanted(aliases, needs, func(alias string, n Need) bool {
		return SameName(alias, n.Item.Item) || sameSKU(alias, n.SKU) || gtin.Same(alias, n.GTIN)
	})
}

func wanted(labels []string, needs []Need, fits func(string, Need) bool) (kept []string) {
	for _, label := range labels {
		if slices.ContainsFunc(needs, func(n Need) bool { return fits(label, n) }) && !hasTags(kept, []string{label}) {
			kept = append(kept, label)
		}
	}
	return kept
}

func hasTags(tags, wanted []string) bool {
	for _, tag := range wanted {
		if !slices.ContainsFunc(tags, func(have string) bool { return lower(have) == lower(tag) }) {
			return false
		}
	}
	return true
}

// NamesGoods reports whether the goal is for one item, and not made of other goals.
func (g Goal) NamesGoods() bool { return g.Item != "" || g.SKU != "" || g.GTIN != "" }

// Detailed reports whether the goal or a part of it has a code, size, amount or time of delivery.
func (g Goal) Detailed() bool {
	return g.need().isDetailed() || g.Amount != "" || !g.DeliverBy.IsZero() ||
		slices.ContainsFunc(g.AnyOf, Goal.Detailed) || slices.ContainsFunc(g.AllOf, Goal.Detailed)
}

// MaxPrices returns the most that each of the goal's Ways may cost, which is nil for a way without a limit.
func (g Goal) MaxPrices() (prices []*Money) {
	for _, ceilings := range g.ceilings() {
		prices = append(prices, lowest(ceilings))
	}
	return prices
}

// ceilings returns, for each of the goal's Ways, the maximum prices that apply to it. Ways that are under the same
// maximum get the same pointer.
func (g Goal) ceilings() (ways [][]*Money) {
	for _, alternative := range g.AnyOf {
		ways = append(ways, alternative.ceilings()...)
	}
	if len(g.AllOf) > 0 {
		ways = [][]*Money{nil}
	}
	for _, part := range g.AllOf {
		ways = addCeilings(ways, part.ceilings())
	}
	if g.NamesGoods() {
		ways = [][]*Money{nil}
	}
	if g.MaxPrice != nil {
		own := new(*g.MaxPrice)
		for i := range ways {
			ways[i] = append(ways[i], own)
		}
	}
	return ways[:min(len(ways), MaxWays+1)]
}

// addCeilings follows combine. The parts of an allOf have one total, so it may be the sum of their maximum prices, and
// a part without one adds nothing.
func addCeilings(first, second [][]*Money) (ways [][]*Money) {
	for _, a := range first {
		for _, b := range second {
			both := slices.Concat(a, b)
			if len(a) > 0 && len(b) > 0 {
				both = []*Money{new(lowest(a).Add(*lowest(b)))}
			}
			ways = append(ways, both)
		}
	}
	return ways[:min(len(ways), MaxWays+1)]
}

func lowest(amounts []*Money) *Money {
	if len(amounts) == 0 {
		return nil
	}
	return slices.MinFunc(amounts, func(a, b *Money) int { return a.Compare(*b) })
}

func (g Goal) String() string {
	text := g.need().String()
	switch {
	case len(g.AnyOf) > 0:
		text = listGoals(g.AnyOf, " or ")
	case len(g.AllOf) > 0:
		text = listGoals(g.AllOf, " + ") + " on one receipt"
	}
	if len(g.SellerTags) > 0 {
		text += " from a seller tagged " + strings.Join(g.SellerTags, ", ")
	}
	if !g.DeliverBy.IsZero() {
		text += " delivered by " + deadlineText(g.DeliverBy)
	}
	switch {
	case g.MaxPrice == nil:
	case g.NamesGoods():
		text += " (at most " + g.MaxPrice.String() + ")"
	default:
		text += ", at most " + g.MaxPrice.String() + " in all"
	}
	return text
}

func listGoals(goals []Goal, separator string) string {
	parts := make([]string, len(goals))
	for i, goal := range goals {
		parts[i] = goal.String()
		if !goal.NamesGoods() {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, separator)
}
