package agent

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// An offer reserves nothing, so buyers race for scarce goods, and all but one lose a step. Buyers who
// each take the cheapest seller make one sale a step. So one that keeps losing backs off as a network
// does: it draws its seller from a window of the cheapest, which grows with each loss.

const (
	// orderlyLosses is how many races a buyer loses before it stops going for the cheapest seller.
	orderlyLosses = 8
	// largeMarket is the number of sellers beyond which the buyer is pressed from the start.
	largeMarket = 64
)

// window is among how many of the cheapest purchases the buyer draws its own. Each loss makes it four times as wide.
func (b *buyer) window() int64 {
	const mostWidenings = 15
	orderly := min(orderlyLosses, b.raceSteps()/3)
	if b.isPressed() {
		orderly /= 2
	}
	widenings := len(b.lost) + 1 - max(orderly, 1)
	return 1 << (2 * min(max(widenings, 0), mostWidenings))
}

// isPressed reports whether the buyer must back off sooner, because it has far to go or few steps left.
func (b *buyer) isPressed() bool { return len(b.sellers) > largeMarket || b.StepsLeft <= b.raceSteps() }

func (b *buyer) isCrowded() bool { return b.window() > 1 }

// isRacing reports whether steps are too few to ask again, or to haggle again, after each lost race.
func (b *buyer) isRacing() bool {
	return b.isCrowded() || len(b.lost) > 0 && b.isPressed()
}

// contestedGoals returns the needs of each open goal for which a race was lost.
func (b *buyer) contestedGoals() (contested [][]agora.Need) {
	lost := slices.Concat(b.lost...)
	for i, goal := range b.Mandate.Goals {
		if needs := needsOf(goal); !b.Met[i] && wantsAny(needs, lost) {
			contested = append(contested, needs)
		}
	}
	return contested
}

func (b *buyer) isContested(offer agora.Offer) bool {
	return slices.ContainsFunc(b.contested, func(needs []agora.Need) bool { return wantsAny(needs, offer.Items) })
}

// isSoldOut reports whether, in a race, a seller is known to have less than it offered.
func (b *buyer) isSoldOut(offer agora.Offer) bool {
	if !b.isRacing() {
		return false
	}
	return b.doubted[offer.ID] || slices.ContainsFunc(offer.Items, func(item agora.Item) bool {
		line := b.seller(offer.Seller).line(item)
		return line != nil && line.lotsAt(b.Now)*line.Quantity < item.Quantity
	})
}

// putContestedLast keeps the race that was just lost from holding up other purchases, which a refusal defers.
func (b *buyer) putContestedLast(offers []agora.Offer) {
	lastLoss := func(offer agora.Offer) int {
		for i, items := range slices.Backward(b.lost) {
			if slices.ContainsFunc(items, offer.Items[0].Is) {
				return i
			}
		}
		return -1
	}
	slices.SortStableFunc(offers, func(x, y agora.Offer) int { return cmp.Compare(lastLoss(x), lastLoss(y)) })
}

// spreadPlan leaves the cheapest sellers to other buyers, as far as that costs no goal and no wait.
func (b *buyer) spreadPlan(s supplies, until time.Time) purchasePlan {
	cheapest := b.planFrom(s, until)
	for window := b.window(); window > 1; window /= 2 {
		skipped, widest := map[int]bool{}, int64(0)
		for _, needs := range b.contested {
			widest = max(widest, b.skipCheapest(s, needs, window, skipped))
		}
		t := b.planFrom(s.without(func(i int) bool { return skipped[i] }), until)
		if t.goalsMet == cheapest.goalsMet && t.later <= cheapest.later {
			return t
		}
		window = widest
	}
	return cheapest
}

// skipCheapest draws the buyer's place in a queue for a goal's goods, and marks the sources that those
// before it would empty. It returns the length of the queue, which is no more than the stock can serve.
func (b *buyer) skipCheapest(s supplies, needs []agora.Need, window int64, skipped map[int]bool) int64 {
	type stock struct {
		source   int
		buyers   int64
		unitCost float64
	}
	var stocks []stock
	var served int64
	for i, source := range s.sources {
		need := slices.IndexFunc(needs, func(n agora.Need) bool { return n.Takes(source.Lot[0], source.Tags) })
		if need < 0 || source.Lots(b.Now) <= 0 {
			continue
		}
		lots := min(lotsFor(needs[need].Quantity, source.Lot[0].Quantity), source.Lots(b.Now))
		buyers := source.Lots(b.Now) / lots
		stocks = append(stocks, stock{i, buyers, float64(source.Total(lots)) / float64(lots*source.Lot[0].Quantity)})
		served += buyers
	}
	slices.SortStableFunc(stocks, func(x, y stock) int { return cmp.Compare(x.unitCost, y.unitCost) })
	queue := max(min(window, served), 1)
	digest := sha256.Sum256(fmt.Append(nil, b.Name, "/", len(b.lost), "/", needs[0].Name(), "/", queue))
	place := int64(binary.BigEndian.Uint64(digest[:])>>1) % queue
	for _, next := range stocks {
		if place < next.buyers {
			break
		}
		skipped[next.source] = true
		place -= next.buyers
	}
	return queue
}

// stockChecks asks again for the contested offers once the window spans them all,
// and they are too many to try in turn. The answers tell which are still in stock.
func (b *buyer) stockChecks() (queries []agora.Message) {
	if !b.isCrowded() || b.askedSinceLoss || b.StepsLeft <= 2 {
		return nil
	}
	offers := slices.DeleteFunc(slices.Clone(b.Offers), func(o agora.Offer) bool {
		return !b.isOpen(o) || !b.isContested(o)
	})
	tries := b.StepsLeft / 3
	if len(offers) <= tries || b.window()*int64(len(b.contested)) < int64(len(offers)) {
		return nil
	}
	// The new offer is at list price, so a haggled one is given up only if that can be paid.
	for _, offer := range offers {
		seller := b.seller(offer.Seller)
		if offer.Round == 0 || !b.landed && b.canPay(offer, seller.listTotal(offer.Items)) {
			queries = append(queries, order{seller: seller, items: offer.Items}.query())
		}
	}
	return queries
}

// canPay reports whether an offer's goods would still be within reach at another total, which is -1 if unknown.
func (b *buyer) canPay(offer agora.Offer, total int64) bool {
	if total < 0 {
		return false
	}
	offer.Total = b.Rules.Currency.FromMinor(total)
	var s supplies
	s.addOffer(b.seller(offer.Seller), offer)
	return b.planFrom(s, b.Now).goalsMet > agora.CountMet(b.Met)
}
