package join

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/mind/think"
)

// view is a hosted buyer's, but what it says of sellers comes from their messages and not from the directory.
func (b *buyer) view(at engine.Moment) agent.View {
	c := b.conversation
	view := think.View(b.Agent, b.Agora.Flow, c, at)
	view.Talk = slices.Clone(b.recent(b.talk))
	// The market counts each message as a step, so its limit may come before that of the plans.
	view.StepsLeft = max(min(c.Mandate.Limits.Steps-b.messages, view.StepsLeft), 1)
	view.AuctionOnly = b.auctionOnly()
	if c.Mandate.Strict {
		view.Lots = lotsByOffer(view.Offers, b.talk)
	}
	if b.Model != nil {
		view.Forgotten = b.Bench.Forgotten(c.Kernels)
	}
	// The server's seed is not known here. Any seed keeps the seller that was asked first from being read first.
	exchange.NewOrder(0, b.Agora.Rules).Arrange(&view)
	return view
}

// lotsByOffer reads the lot sizes of offers from their sellers' price lists.
func lotsByOffer(offers []agora.Offer, talk []agent.Line) map[string][]int64 {
	type ware struct{ seller, key string }
	listed := map[ware]agora.Ware{}
	for _, line := range talk {
		for _, quote := range line.Prices {
			listed[ware{line.From, quote.Key()}] = quote.Ware
		}
	}
	lots := map[string][]int64{}
	for _, offer := range offers {
		for _, item := range offer.Items {
			lots[offer.ID] = append(lots[offer.ID], listed[ware{offer.Seller, item.Key()}].Step(item.Quantity))
		}
	}
	return lots
}
