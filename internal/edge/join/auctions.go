package join

import (
	"context"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/exchange"
)

// attendAuctions bids by the goals in the buyer's file until no bid stands and none is worth making, and returns
// the mission as it is then. It keeps nothing that STATUS does not tell, so it also goes on after a restart.
func (b *buyer) attendAuctions(ctx context.Context) (*agora.Mission, error) {
	refused := map[string]bool{}
	for {
		mission, err := b.settledMission(ctx)
		if err != nil || mission == nil || mission.Status == string(engine.Finished) {
			return mission, err
		}
		next, found := b.nextBid(mission, refused)
		stands := slices.ContainsFunc(mission.Auctions, func(a agora.Auction) bool { return a.Yours != nil })
		if !found && !stands {
			return mission, nil
		}
		if !found {
			next = agora.Message{Action: agora.ActionWait}
		}
		b.hasBid = true
		// All that it overhears meanwhile is in the next STATUS.
		next.ID = b.post.newID()
		b.Logger.Info("sending", "action", next.Action, "auction", next.AuctionID, "total", next.Total)
		reply, err := b.post.request(ctx, next, func(agora.Message) error { return nil })
		switch {
		case err != nil:
			return nil, err
		case reply.Action != agora.ActionError || reply.Code == agora.CodeBadPrice:
		case found:
			refused[next.AuctionID] = true
		default:
			return b.settledMission(ctx)
		}
	}
}

// nextBid bids what a lot is worth, or in an English auction just enough to lead.
func (b *buyer) nextBid(mission *agora.Mission, refused map[string]bool) (agora.Message, bool) {
	currency := b.Agora.Rules.Currency
	left := mission.Remaining.Remaining(currency.FromMinor(0)).Minor()
	for _, a := range mission.Auctions {
		if a.Yours != nil || refused[a.ID] {
			continue
		}
		low, high, spare := int64(1), left, left
		if len(a.PriceRange) == 2 {
			low, high = a.PriceRange[0].Minor(), min(left, a.PriceRange[1].Minor())
		} else if a.MinBid != nil {
			low = a.MinBid.Minor()
		} else if a.Reserve != nil {
			high = min(left, a.Reserve.Minor())
		}
		if mission.Remaining.Unlimited && high == left {
			spare = 0 // nobody means to bid all the money that there can be
		}
		price := min(auction.Worth(b.Agent.Mandate.Goals, kept(mission), b.lotOf(a), spare), high)
		if price < low {
			continue
		}
		if a.Kind == agora.English {
			price = low
		}
		return agora.Message{Action: agora.ActionBid, AuctionID: a.ID, Total: new(currency.FromMinor(price))}, true
	}
	return agora.Message{}, false
}

// lotOf leaves it to the market to check the seller's tags.
func (b *buyer) lotOf(a agora.Auction) agora.Offer {
	return agora.Offer{Items: []agora.Item{a.Lot()}, SellerTags: auction.WantedTags(b.Agent.Mandate.Goals)}
}

// kept returns the receipts whose money has not all come back.
func kept(mission *agora.Mission) []agora.Receipt {
	return slices.DeleteFunc(slices.Clone(mission.Receipts), func(r agora.Receipt) bool {
		undoes := func(o agora.Order) bool { return o.ID == r.ID && o.Status.Undone() }
		return slices.ContainsFunc(mission.Orders, undoes)
	})
}

// concludeAfterAuctions ends the buyer's own conversation when auctions alone have met its goals.
func (b *buyer) concludeAfterAuctions(ctx context.Context) error {
	if c := b.conversation; c.WantsPlan() {
		if err := b.step(ctx, engine.Evaluated{Attempt: c.Attempt}); err != nil {
			return err
		}
	}
	return errMissionOver
}

// auctionOnly returns the goods for which the agora's files leave nobody to ask.
func (b *buyer) auctionOnly() (lots []agora.Item) {
	for _, terms := range b.Agora.Auctions {
		if terms.Kind == agora.Double || agora.ID(terms.Buyer) == agora.ID(b.Agent.Name) {
			lots = append(lots, terms.Lot)
		}
	}
	return lots
}

// noteAuction has a seller ask once when an auction invites it, and again after each sale in a double auction.
func (s *seller) noteAuction(m agora.Message) {
	if m.Receipt != nil && s.attended[m.Receipt.AuctionID].Kind == agora.Double {
		s.invitations = append(s.invitations, s.attended[m.Receipt.AuctionID])
	}
	a := m.Auction
	if a == nil || a.Status != agora.AuctionOpen || a.Seller != "" || s.attended[a.ID].OpensAt.Equal(a.OpensAt) {
		return
	}
	if s.attended == nil {
		s.attended = map[string]agora.Auction{}
	}
	s.attended[a.ID], s.invitations = *a, append(s.invitations, *a)
}

// askNext asks the least that the seller takes, if it has the lot.
func (s *seller) askNext(ctx context.Context) error {
	a, now, rules := s.invitations[0], s.clock.now(), s.Agora.Rules
	s.invitations = s.invitations[1:]
	nth, missing := s.index.Find(a.Lot())
	least, unpriced := exchange.LeastAsk(rules, s.Agent, a.Lot(), now)
	if missing != nil || unpriced != nil || !s.sales.wares(now)[nth].Has(a.Quantity) {
		s.Logger.Info("staying out of an auction", "auction", a.ID)
		return ctx.Err()
	}
	if len(a.PriceRange) == 2 {
		least = max(least, a.PriceRange[0].Minor())
	}
	total := rules.Currency.FromMinor(max(least, 1))
	s.Logger.Info("sending", "action", agora.ActionAsk, "auction", a.ID, "total", total)
	return s.post.send(ctx, agora.Message{ID: s.post.newID(), Action: agora.ActionAsk, AuctionID: a.ID, Total: &total})
}
