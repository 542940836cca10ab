package join

import (
	"context"
	"errors"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// seller keeps a stall. One goroutine owns it, but for the responder.
type seller struct {
	Options
	post      *post
	sales     *sales
	index     *agora.Directory
	responder *responder
	// unanswered are the questions that have come and wait for their turn.
	unanswered []agora.Message
	answering  sync.WaitGroup
	// deliveries are those still to make, the earliest first.
	deliveries []delivery
	clock      clock
	// invitations are the auctions in which to ask next, and attended the latest run of each that has invited it.
	invitations []agora.Auction
	attended    map[string]agora.Auction
}

// Sell registers a seller and answers buyers until ctx ends.
func Sell(ctx context.Context, o Options) error {
	shop := o.Agent.Shop
	if len(shop.Prices) == 0 {
		return agora.Errorf(agora.CodeBadConfig,
			`to run here, %s needs a "catalog" with a "price" on every line`, o.Agent.Name)
	}
	if len(shop.Catalog) > agora.MaxWares {
		return agora.Errorf(agora.CodeBadConfig,
			"%s has %d lines, and a REGISTER holds up to %d: let the server host this seller, or shorten its price list",
			o.Agent.Name, len(shop.Catalog), agora.MaxWares)
	}
	sales, err := openSales(o.SalesFile, shop.Listing, o.Restock)
	if err != nil {
		return err
	}
	s := &seller{
		Options: o, sales: sales, index: agora.NewDirectory([]agora.Listing{shop.Listing}), responder: &responder{Options: o},
	}
	s.clock.rules = o.Agora.Rules
	defer s.answering.Wait()
	if err := connect(ctx, o, s.trade); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (s *seller) trade(ctx context.Context, p *post) error {
	s.post = p
	err := s.enter(ctx)
	for err == nil {
		if len(s.unanswered) > 0 {
			err = s.answerNext(ctx)
			continue
		}
		if len(s.invitations) > 0 {
			err = s.askNext(ctx)
			continue
		}
		if s.hasDeliveryDue() {
			err = s.deliverNext(ctx)
			continue
		}
		select {
		case <-s.nextDelivery():
		case delivery := <-p.incoming:
			err = p.handle(delivery, s.hear)
		case <-p.forgotten:
			p.forgetIDs()
			err = s.enter(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (s *seller) hear(m agora.Message) error {
	// A message may have waited, so it can put a real clock forward but not back. A reset puts a simulated one back.
	if s.Agora.Rules.Simulated() || m.Now.After(s.clock.now()) {
		s.clock.set(m.Now)
	}
	if m.Order != nil {
		if err := s.noteOrder(*m.Order); err != nil {
			return err
		}
	}
	s.noteAuction(m)
	switch {
	case m.Action == agora.ActionQuery || m.Action == agora.ActionNegotiate || m.Action == agora.ActionPeriod:
		s.unanswered = append(s.unanswered, m)
	case m.Receipt != nil:
		s.Logger.Info("sold", "items", agora.ListItems(m.Receipt.Items), "buyer", m.Receipt.Buyer, "total", m.Receipt.Total)
		s.responder.remember(m)
		return s.sales.add(*m.Receipt)
	case m.Action == agora.ActionError:
		s.Logger.Warn("the market refused a message", "code", m.Code, "text", m.Text)
	}
	return nil
}

// answerNext does not wait for the answer, so that a slow model holds up nobody else.
func (s *seller) answerNext(ctx context.Context) error {
	question := s.unanswered[0]
	s.unanswered = s.unanswered[1:]
	if s.predatesSales(question.Now) {
		if err := s.enter(ctx); err != nil {
			return err
		}
	}
	if err := s.renewStock(ctx, question.Period); err != nil || question.Action == agora.ActionPeriod {
		return err
	}
	stall := agent.Stall{
		Seller: s.Agent, Rules: s.Agora.Rules, Index: s.index, Wares: s.sales.wares(question.Now), Question: question,
	}
	s.answering.Go(func() {
		// Sending fails only when the seller stops.
		_ = s.post.send(ctx, s.responder.answer(ctx, stall, s.post.newID()))
	})
	return nil
}
