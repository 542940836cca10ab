package join

import (
	"context"
	"fmt"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// resume begins the buyer's conversation where the market says that its mission stands. Without that,
// a restarted buyer that has three of four bottles would buy four more.
func (b *buyer) resume(ctx context.Context) error {
	mission, err := b.attendAuctions(ctx)
	if err != nil {
		return err
	}
	if err := b.step(ctx, engine.Call{Drive: engine.ToTheEnd}); err != nil || mission == nil {
		return err
	}
	b.messages = max(b.conversation.Mandate.Limits.Steps-mission.StepsLeft, 0)
	if past := b.pastMessages(mission); len(past) > 0 {
		// They are heard together, so that the flow never sees a part of a basket.
		err = b.step(ctx, engine.Decided{Messages: past})
	}
	if err == nil && len(mission.Orders) > 0 {
		err = b.checkOrders(ctx)
	}
	if err == nil && mission.Status == string(engine.Finished) && b.hasBid && mission.State == engine.Success {
		return b.concludeAfterAuctions(ctx)
	}
	if err == nil && mission.Status == string(engine.Finished) {
		b.closed = fmt.Sprintf("your conversation has finished in the state %s: %s", mission.State, mission.Reason)
		return errMissionOver
	}
	return err
}

// settledMission returns the mission once none of its purchases waits for a person.
func (b *buyer) settledMission(ctx context.Context) (*agora.Mission, error) {
	pending := map[string]agora.Approval{}
	noteRefusal := func(m agora.Message) error {
		if approval, held := pending[m.ApprovalID]; held && m.Action == agora.ActionError {
			b.rememberRefusal(approval, m)
		}
		return nil
	}
	for {
		mission, err := b.status(ctx, noteRefusal)
		if err != nil || mission == nil || len(mission.Approvals) == 0 {
			return mission, err
		}
		for _, approval := range mission.Approvals {
			if _, known := pending[approval.ID]; !known {
				b.Logger.Info("waiting for a person", "approval", approval.ID)
			}
			pending[approval.ID] = approval
		}
		b.awaitAnyDecision(ctx, noteRefusal)
	}
}

// awaitAnyDecision also returns after a while without one, since it may have been lost on the way.
func (b *buyer) awaitAnyDecision(ctx context.Context, meanwhile listener) {
	undecided, decided := context.WithCancel(ctx)
	defer decided()
	// Its only errors are those of the contexts, which the next request reports.
	_, _ = b.post.listen(undecided, b.post.newID(), lastRepeat, func(m agora.Message) error {
		if m.ApprovalID != "" {
			decided()
		}
		return meanwhile(m)
	})
}

// status returns nil for a server from before STATUS.
func (b *buyer) status(ctx context.Context, meanwhile listener) (*agora.Mission, error) {
	reply, err := b.post.request(ctx, agora.Message{ID: b.post.newID(), Action: agora.ActionStatus}, meanwhile)
	b.clock.set(reply.Now)
	switch {
	case err != nil:
		return nil, err
	case reply.Code == agora.CodeUnknownAction:
		b.Logger.Warn("the server is too old to tell of earlier purchases, so none is counted")
	case reply.Action == agora.ActionError:
		return nil, b.turnedAway(reply)
	}
	return reply.Mission, nil
}

// pastMessages returns a mission's receipts and open offers as the messages that once brought them.
func (b *buyer) pastMessages(mission *agora.Mission) (past []agora.Message) {
	for _, receipt := range mission.Receipts {
		m := agora.Message{Action: agora.ActionReceipt, From: agora.Market, Receipt: &receipt, Now: receipt.At}
		if i := slices.IndexFunc(mission.Orders, func(o agora.Order) bool { return o.ID == receipt.ID }); i >= 0 {
			m.Order, b.orders.heard[receipt.ID] = &mission.Orders[i], len(mission.Orders[i].Timeline)
		}
		past = append(past, m)
	}
	for _, offer := range mission.Offers {
		past = append(past, b.offering(offer))
	}
	return past
}

func (b *buyer) offering(offer agora.Offer) agora.Message {
	return agora.Message{Action: agora.ActionOffer, From: offer.Seller, Offers: []agora.Offer{offer}, Now: b.clock.now()}
}

// rememberRefusal puts a refused purchase into the talk, so that the buyer does not ask the person again.
func (b *buyer) rememberRefusal(held agora.Approval, refusal agora.Message) {
	now, offers := b.clock.now(), held.Offers
	if len(offers) == 0 {
		offers = []agora.Offer{{ID: held.OfferID, Seller: held.Seller, Items: held.Items, Total: held.Total, Expires: now}}
	}
	for _, offer := range offers {
		b.talk = append(b.talk, agent.Line{Message: b.offering(offer)})
	}
	buy := agora.Message{
		ID: refusal.ReplyTo, Action: agora.ActionBuy, From: b.Agent.Name, TargetAgent: offers[0].Seller,
		OfferID: held.OfferID, OfferIDs: refusal.OfferIDs, Now: now,
	}
	b.talk = append(b.talk, agent.Line{Message: buy}, agent.Line{Message: refusal})
}
