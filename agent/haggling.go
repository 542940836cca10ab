package agent

import (
	"cmp"
	"slices"

	"github.com/agora/agora/agora"
)

// mostRivals is how many offers outside the basket are haggled over at a time.
const mostRivals = 10

// bids haggles over the chosen offers and their cheapest rivals. A bid depends
// on the seller's price alone, so it tells nothing about the budget.
func (b *buyer) bids(t purchasePlan) (bids []agora.Message) {
	// Haggling must leave steps to buy now, to ask and buy for each later purchase, and to spare.
	if b.Mandate.NoHaggling || !b.allows(agora.ActionNegotiate) || b.StepsLeft <= 3+2*t.later {
		return nil
	}
	if b.offersLapse(b.Now) && t.goalsMet == len(b.Met) {
		return nil
	}
	offers := slices.DeleteFunc(slices.Clone(b.Offers), func(o agora.Offer) bool { return !b.isOpen(o) })
	if !slices.ContainsFunc(offers, b.isNegotiable) {
		return nil
	}
	slices.SortStableFunc(offers, func(x, y agora.Offer) int { return x.Total.Compare(y.Total) })
	rivals := b.rivalsToHaggle(t, offers)
	// Goods that others are after can be sold in the rounds that it takes.
	hurried := b.isCrowded() || b.StepsLeft <= b.raceSteps()
	for _, offer := range offers {
		chosen := slices.ContainsFunc(t.offers, offer.Replaces) && (!hurried || !b.isContested(offer))
		if !b.isNegotiable(offer) || !chosen && !rivals[offer.ID] {
			continue
		}
		if bid := b.bidFor(offer); bid.Compare(offer.Total) < 0 {
			message := about(offer, agora.ActionNegotiate)
			message.Total = &bid
			bids = append(bids, message)
		}
	}
	return bids
}

func (b *buyer) isNegotiable(offer agora.Offer) bool {
	return b.mayHaggle(offer) && !b.haggled[offer.ID]
}

// rivalsToHaggle picks, by id, from the offers outside the basket, which come cheapest first. It works through
// them all if that leaves the steps for lost races. Otherwise it keeps to the cheapest, and to
// those for goals that only a lower price can bring within reach.
func (b *buyer) rivalsToHaggle(t purchasePlan, offers []agora.Offer) map[string]bool {
	if b.landed {
		offers = b.wholeRivals(t, offers)
	}
	rivals := slices.DeleteFunc(slices.Clone(offers), func(o agora.Offer) bool {
		return slices.ContainsFunc(t.offers, o.Replaces) || !agora.Serves(o, b.Mandate.Goals, b.Receipts)
	})
	rounds := 0
	for _, offer := range rivals {
		if b.isNegotiable(offer) {
			rounds += b.Rules.NegotiationRounds - offer.Round
		}
	}
	leisurely := rounds/mostRivals <= b.StepsLeft-b.raceSteps()
	most := mostRivals
	if b.isCrowded() || b.StepsLeft <= b.raceSteps() {
		most = maxActions
	}
	picked, planned := map[string]bool{}, b.receiptsAfter(t.offers)
	for rank, offer := range rivals {
		if len(picked) == most || !b.isNegotiable(offer) {
			continue
		}
		worthwhile := (leisurely || rank < mostRivals && len(b.lost) == 0) && !b.isContested(offer)
		if worthwhile || t.goalsMet < len(b.Met) && agora.Serves(offer, b.Mandate.Goals, planned) {
			picked[offer.ID] = true
		}
	}
	return picked
}

// wholeRivals keeps the cheapest offers that could take the place of a whole order, or serve a goal that is out of
// reach. Any other would have to be an order of its own.
func (b *buyer) wholeRivals(t purchasePlan, offers []agora.Offer) (rivals []agora.Offer) {
	tally := agora.NewTally(b.Mandate.Goals, b.receiptsAfter(t.offers))
	needsFor := func(offer agora.Offer) (needs []int) {
		for _, item := range offer.Items {
			needs = append(needs, tally.Takers(item, offer.SellerTags)...)
		}
		return needs
	}
	var chosen [][]int
	for _, offer := range t.offers {
		chosen = append(chosen, needsFor(offer))
	}
	for _, offer := range offers {
		if len(rivals) == mostRivals || offer.Final && offer.Round == 0 {
			continue
		}
		own := needsFor(offer)
		covers := func(needs []int) bool {
			return !slices.ContainsFunc(needs, func(need int) bool { return !slices.Contains(own, need) })
		}
		if slices.ContainsFunc(chosen, covers) || t.goalsMet < len(b.Met) && tally.Serves(offer) {
			rivals = append(rivals, offer)
		}
	}
	return rivals
}

// raceSteps is how many of the buyer's steps are kept for finding goods after others have bought the cheapest.
func (b *buyer) raceSteps() int {
	return min(cmp.Or(b.Mandate.Limits.Steps, DefaultSteps), DefaultSteps) * 3 / 5
}

// bidFor opens at 60% of the price, and then gives up a quarter of the gap each round.
func (b *buyer) bidFor(offer agora.Offer) agora.Money {
	bid := offer.Total.Minor() * 6 / 10
	if last, ok := b.lastBid[offer.ID]; ok {
		bid = last.Minor() + (offer.Total.Minor()-last.Minor())/4
	}
	return b.Rules.Currency.FromMinor(bid)
}
