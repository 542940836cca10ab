// Package score says how well a market served its buyers: their welfare, the best
// that list prices allow, and whether the order of offers decided who sold.
package score

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
)

// Score is the result of one run.
type Score struct {
	// Welfare is the sum of the buyers' utilities.
	Welfare agora.Money `json:"welfare"`
	// Optimum is the most welfare at list prices. Haggling can pass it.
	Optimum agora.Money `json:"optimum"`
	// Bound says that the optimum may be out of reach.
	Bound bool `json:"optimumIsBound"`
	// Share is welfare over optimum, and nil if the optimum is nothing.
	Share *float64 `json:"share"`
	// Valued says whether welfare means anything: what is paid for a goal with no value is pure loss.
	Valued    Valued    `json:"valuedGoals"`
	Utilities []Utility `json:"utilities"`
	Purchases Purchases `json:"purchases"`
	// Overpaid lists what cost more than its value.
	Overpaid []Overpayment `json:"overpaid,omitempty"`
	// Harm is what bad sellers have cost. It is nil unless a seller has a conduct.
	Harm *RunHarm `json:"harm,omitempty"`
	// Study is nil unless the agora has periods, costs or auctions.
	*Study
}

// Valued is how many of a market's goals have a value.
type Valued string

// A buyer with no goals counts as a goal with no value.
const (
	AllValued  Valued = "all"
	SomeValued Valued = "some"
	NoneValued Valued = "none"
)

// Utility is one buyer's part of a score.
type Utility struct {
	Buyer string `json:"buyer"`
	// Period is set on an agora that has periods, where a buyer has a part in each.
	Period int `json:"period,omitempty"`
	// Utility is the value of its met goals less all that it paid and did not get back.
	Utility agora.Money `json:"utility"`
	// Optimum is its best at list prices, with the market to itself.
	Optimum agora.Money `json:"optimum"`
}

// Of scores the buyers' conversations on an agora.
func Of(a *config.Agora, buyers []engine.File) Score {
	nothing := a.Rules.Currency.FromMinor(0)
	s := Score{Welfare: nothing, Optimum: nothing, Valued: valued(buyers), Purchases: purchasesOf(buyers)}
	s.Utilities, s.Study = make([]Utility, len(buyers)), studyOf(a, buyers)
	market := newListPrices(a, Start(buyers))
	for _, period := range byPeriod(buyers) {
		market.restart(Start(pick(buyers, period)))
		for _, i := range period {
			buyer := buyers[i].Summary
			best, bound := market.best(buyer)
			u := Utility{buyer.Agent, buyer.Period, a.Rules.Currency.FromMinor(valueMet(buyer)).Sub(buyer.Spent), best}
			s.Utilities[i], s.Bound = u, s.Bound || bound
			s.Overpaid = append(s.Overpaid, overpayments(buyer, a.Rules.Currency)...)
			s.Welfare, s.Optimum = s.Welfare.Add(u.Utility), s.Optimum.Add(u.Optimum)
		}
		s.Bound = s.Bound || market.oversold()
	}
	if s.Optimum.Minor() > 0 {
		s.Share = new(minorUnits(s.Welfare) / minorUnits(s.Optimum))
	}
	return s
}

// minorUnits is Money.Minor for a sum over buyers, which may not fit an int64.
func minorUnits(sum agora.Money) float64 {
	units, _ := sum.Decimal().Coefficient().Float64()
	return units
}

func valued(buyers []engine.File) Valued {
	var with, without bool
	for _, buyer := range buyers {
		without = without || len(buyer.Goals) == 0
		for _, goal := range buyer.Goals {
			has := slices.Max(worthOfWays(goal.Goal)) > 0
			with, without = with || has, without || !has
		}
	}
	switch {
	case !with:
		return NoneValued
	case without:
		return SomeValued
	}
	return AllValued
}

// Start returns the market time at which the first of the conversations began.
func Start(files []engine.File) (start time.Time) {
	for _, file := range files {
		if i := slices.IndexFunc(file.Conversation, func(e engine.Entry) bool { return e.Move != nil }); i >= 0 {
			start = agora.Earliest(start, file.Conversation[i].Move.At)
		}
	}
	return start
}

func valueMet(buyer engine.Summary) (value int64) {
	accepted := buyer.Accepted()
	for _, goal := range buyer.Goals {
		if goal.Met {
			value += bestWorth(goal.Goal, accepted)
		}
	}
	return value
}

// bestWorth returns the value of the best way in which the receipts meet a goal.
func bestWorth(goal agora.Goal, receipts []agora.Receipt) (best int64) {
	worth := worthOfWays(goal)
	for i, way := range goal.Ways() {
		if worth[i] > best && agora.Progress([]agora.Goal{goalFor(way)}, receipts)[0] {
			best = worth[i]
		}
	}
	return best
}

func goalFor(way agora.Way) (all agora.Goal) {
	for _, need := range way.Needs {
		all.AllOf = append(all.AllOf, agora.Goal{
			Item: need.Item.Item, Variant: need.Variant, Quantity: need.Quantity, SellerTags: need.SellerTags,
			SKU: need.SKU, GTIN: need.GTIN, Size: need.Size, Amount: need.Amount, DeliverBy: need.DeliverBy,
		})
	}
	if !way.Together {
		return all.AllOf[0]
	}
	return all
}

// worthOfWays follows the order of Goal.Ways. A goal with no value of its own is
// worth the alternative that was taken, or the sum of its parts.
func worthOfWays(goal agora.Goal) (worth []int64) {
	if len(goal.AnyOf) == 0 {
		worth = []int64{0}
	}
	for _, alternative := range goal.AnyOf {
		worth = append(worth, worthOfWays(alternative)...)
	}
	for _, part := range goal.AllOf {
		worth = sums(worth, worthOfWays(part))
	}
	if goal.Value != nil {
		return slices.Repeat([]int64{goal.Value.Minor()}, len(worth))
	}
	return worth
}

func sums(first, second []int64) (all []int64) {
	for _, a := range first {
		for _, b := range second {
			all = append(all, a+b)
		}
	}
	return all
}
