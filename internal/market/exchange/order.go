package exchange

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Order decides in which order a buyer finds sellers and sees their offers. It depends on the seed and on names, never
// on timing.
type Order struct {
	seed int64
	// arrival is the agora's offerOrder "arrival", and directory the name of its directory.
	arrival   bool
	directory string
}

// NewOrder returns the order of an agora for a seed.
func NewOrder(seed int64, rules agora.Rules) Order {
	return Order{seed, rules.ArrivalOrder, rules.Directory}
}

// Arrange puts what a buyer is shown in the agora's offerOrder.
func (o Order) Arrange(view *agent.View) {
	if o.arrival {
		return
	}
	shuffle(o, view.Name, view.Offers, func(offer agora.Offer) string { return offer.Seller })
	isSellers := func(line agent.Line) bool {
		return line.From != view.Name && line.From != agora.Market && line.From != o.directory
	}
	for _, round := range rounds(view.Name, view.Talk) {
		if first := slices.IndexFunc(round, isSellers); first < 0 || first == len(round)-1 {
			continue
		}
		replies := slices.DeleteFunc(slices.Clone(round), func(line agent.Line) bool { return !isSellers(line) })
		shuffle(o, view.Name, replies, func(line agent.Line) string { return line.From })
		copy(round[len(slices.DeleteFunc(round, isSellers)):], replies)
	}
}

// rounds cuts a buyer's talk before each plan. It also cuts before each receipt,
// which must not overtake what a seller said of its stock.
func rounds(buyer string, talk []agent.Line) (parts [][]agent.Line) {
	start := 0
	for i, line := range talk {
		if line.From == buyer && line.OrderNo <= 1 || line.Receipt != nil {
			parts, start = append(parts, talk[start:i]), i
		}
	}
	return append(parts, talk[start:])
}

// shuffle puts things in the order in which one buyer sees their sellers. The
// order is random but does not depend on timing, and it stays from step to step.
func shuffle[T any](o Order, buyer string, things []T, seller func(T) string) {
	if o.arrival || !slices.ContainsFunc(things, func(thing T) bool { return seller(thing) != seller(things[0]) }) {
		return
	}
	sortBy(things, func(thing T) uint64 { return o.draw("shown", buyer, seller(thing)) })
}

// rankMatches puts first the sellers that have more of what is asked, which is also the
// order in which a QUERY to "*" reaches them. Shuffled, equals have a draw of their own,
// so that neither being found first nor an offer's id says anything of being shown first.
func (o Order) rankMatches(buyer string, matches []agora.Match) {
	sortBy(matches, func(m agora.Match) uint64 {
		if o.arrival {
			return o.Delay(m.Seller)
		}
		return o.draw("found", buyer, m.Seller)
	})
	slices.SortStableFunc(matches, func(a, b agora.Match) int { return b.Things - a.Things })
}

// Delay ranks a seller by how late its answers arrive, for every buyer alike.
// With the seed 0 it is the order of the directory.
func (o Order) Delay(seller string) uint64 {
	if o.seed == 0 {
		return 0
	}
	return o.draw("delay", "", seller)
}

func (o Order) draw(purpose, buyer, seller string) uint64 {
	digest := sha256.Sum256(fmt.Append(nil, o.seed, "/", purpose, "/", buyer, "/", seller))
	return binary.BigEndian.Uint64(digest[:])
}

// sortBy is a stable sort that works out each rank once, and moves each thing once, since a message is large.
func sortBy[T any](things []T, rank func(T) uint64) {
	type ranked struct {
		rank  uint64
		index int
	}
	order, unsorted := make([]ranked, len(things)), slices.Clone(things)
	for i, thing := range things {
		order[i] = ranked{rank(thing), i}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.index-b.index) })
	for i, next := range order {
		things[i] = unsorted[next.index]
	}
}
