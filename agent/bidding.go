package agent

import (
	"slices"

	"github.com/agora/agora/agora"
)

// planWithAuctions enters the auctions that serve a goal, and leaves it to the market to bid there. It shops at
// posted prices only for the goals that no auction is for.
func planWithAuctions(v View) Plan {
	if bids := v.entries(); len(bids) > 0 && v.allows(agora.ActionBid) {
		return (&buyer{View: v}).plan(bids...)
	}
	rest := v.withoutAuctionGoals()
	if len(rest.Met) == len(v.Met) {
		return planAroundFailures(v)
	}
	if slices.Contains(rest.Met, false) {
		return planAroundFailures(rest)
	}
	const obstacles = "what is missing is sold only at auction"
	var leave []agora.Message
	// A buyer whose bids stand has nothing to do but wait for them.
	if len(v.Bids) == 0 {
		leave = append(leave, agora.Message{Action: agora.ActionLeave, Topic: obstacles})
	}
	plan := (&buyer{View: v}).plan(leave...)
	plan.Obstacles, plan.Passes = obstacles, len(plan.Actions)+len(v.Bids) == 0
	return plan
}

// entries returns a BID for the first auction of each item in which the buyer has not bid yet.
func (v View) entries() (bids []agora.Message) {
	if !v.bidsNow() {
		return nil
	}
	tried := map[string]bool{}
	for i := range v.Talk {
		if line := &v.Talk[i]; line.Action == agora.ActionBid && !line.Deferred {
			tried[line.AuctionID] = true
		}
	}
	items := map[string]bool{}
	for _, auction := range v.Auctions {
		if key := auction.Lot().Key(); !tried[auction.ID] && !items[key] {
			items[key], bids = true, append(bids, agora.Message{Action: agora.ActionBid, AuctionID: auction.ID})
		}
	}
	return bids
}

// withoutAuctionGoals leaves out the open goals that a standing bid is for, or that only an auction can meet.
func (v View) withoutAuctionGoals() View {
	if len(v.Bids)+len(v.AuctionOnly) == 0 {
		return v
	}
	var bidFor []agora.Item
	for _, bid := range v.Bids {
		bidFor = append(bidFor, bid.Items...)
	}
	hasPostedPrices := func(way agora.Way) bool { return !wantsAny(way.Needs, v.AuctionOnly) }
	rest := v
	rest.Mandate.Goals, rest.Met = nil, nil
	for i, goal := range v.Mandate.Goals {
		if v.Met[i] || !wantsAny(needsOf(goal), bidFor) && slices.ContainsFunc(goal.Ways(), hasPostedPrices) {
			rest.Mandate.Goals, rest.Met = append(rest.Mandate.Goals, goal), append(rest.Met, v.Met[i])
		}
	}
	return rest
}
