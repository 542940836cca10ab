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
	rest, left := v.withoutAuctionGoals()
	if len(left) == 0 {
		return planAroundFailures(v)
	}
	if slices.Contains(rest.Met, false) {
		return planAroundFailures(rest)
	}
	obstacles := agora.ListItems(left) + " can be had only at auction"
	plan := (&buyer{View: v}).plan(agora.Message{Action: agora.ActionLeave, Topic: obstacles})
	plan.Obstacles, plan.Passes = obstacles, len(plan.Actions) == 0
	return plan
}

// entries returns a BID for the first auction of each item in which the buyer has not bid yet.
func (v View) entries() (bids []agora.Message) {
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

// withoutAuctionGoals leaves out the open goals that a standing bid is for, or that only an auction can meet,
// and returns the first thing that each of those needs.
func (v View) withoutAuctionGoals() (rest View, left []agora.Item) {
	var bidFor []agora.Item
	for _, bid := range v.Bids {
		bidFor = append(bidFor, bid.Items...)
	}
	hasPostedPrices := func(way agora.Way) bool { return !wantsAny(way.Needs, v.AuctionOnly) }
	rest = v
	rest.Mandate.Goals, rest.Met = nil, nil
	for i, goal := range v.Mandate.Goals {
		needs := needsOf(goal)
		if !v.Met[i] && (wantsAny(needs, bidFor) || !slices.ContainsFunc(goal.Ways(), hasPostedPrices)) {
			left = append(left, needs[0].Item)
		} else {
			rest.Mandate.Goals, rest.Met = append(rest.Mandate.Goals, goal), append(rest.Met, v.Met[i])
		}
	}
	return rest, left
}
