package join

import (
	"context"
	"time"

	"github.com/agora/agora/agora"
)

// enter sees to it that the seller is in the directory. A REGISTER would have the
// market count the stock afresh, so one that is still listed sends none.
func (s *seller) enter(ctx context.Context) error {
	listed, now, err := s.lookUp(ctx)
	if err == nil && s.predatesSales(now) {
		s.Logger.Info("the market's clock was put back, so the stock is as it was at the start")
		err = s.sales.clear()
	}
	if err == nil && (!listed || s.sales.needsStating()) {
		err = s.register(ctx, now)
	} else if err == nil && s.sales.Stated == "" {
		s.Logger.Warn(
			"there is no sales file, so the market's listing and its count of the stock stand; --restock replaces them")
	}
	if err == nil {
		err = s.sales.markStated()
	}
	if err == nil {
		err = s.recallOrders(ctx)
	}
	if err != nil {
		return err
	}
	s.Logger.Info("in the directory", "agora", s.Agora.Name)
	if s.Registered == nil {
		return nil
	}
	return s.Registered()
}

// lookUp learns whether the seller is listed, and the market time.
func (s *seller) lookUp(ctx context.Context) (listed bool, now time.Time, err error) {
	if !s.sales.limited() {
		return false, now, nil
	}
	reply, err := s.post.withdrawNothing(ctx, s.hear)
	if err == nil && reply.Code != agora.CodeUnknownOffer && reply.Code != agora.CodeUnknownAgent {
		err = s.turnedAway(reply)
	}
	return reply.Code == agora.CodeUnknownOffer, reply.Now, err
}

// register lists the wares with the stock that is left. No price goes with them.
func (s *seller) register(ctx context.Context, now time.Time) error {
	shop := s.Agent.Shop
	listing := agora.Message{
		ID: s.post.newID(), Action: agora.ActionRegister, Description: shop.Description, Tags: shop.Tags,
		Catalog: shop.Catalog, Terms: shop.Terms,
	}
	if len(s.sales.Sold) > 0 {
		listing.Catalog = s.sales.wares(now)
	}
	reply, err := s.post.request(ctx, listing, s.hear)
	if err == nil && reply.Action == agora.ActionError {
		return s.turnedAway(reply)
	}
	return err
}

// predatesSales is true of the present only after a reset.
func (s *seller) predatesSales(at time.Time) bool {
	return s.Agora.Rules.Simulated() && !at.IsZero() && at.Before(s.sales.Latest)
}

// renewStock forgets the sales of earlier periods. It registers again, since it may last have listed only what was
// left.
func (s *seller) renewStock(ctx context.Context, period *agora.Period) error {
	if period == nil || len(s.sales.Sold) == 0 || !s.sales.Latest.Before(period.Begins) {
		return nil
	}
	if err := s.sales.clear(); err != nil {
		return err
	}
	if err := s.register(ctx, period.Begins); err != nil {
		return err
	}
	return s.sales.markStated()
}
