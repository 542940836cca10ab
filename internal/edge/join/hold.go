package join

import (
	"context"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// noteHold returns the hold that the market's notice tells of, and keeps the BUY until a person has decided.
func (b *buyer) noteHold(buy, notice agora.Message) *engine.Hold {
	b.Logger.Info("waiting for a person", "text", notice.Text)
	buy.ID = notice.ReplyTo
	b.held[notice.ApprovalID] = buy
	hold := &engine.Hold{ApprovalID: notice.ApprovalID, Buy: buy.ID}
	offers := b.conversation.Offers
	if i := slices.IndexFunc(offers, func(o agora.Offer) bool { return o.ID == notice.OfferID }); i >= 0 {
		hold.Offer = offers[i]
	}
	return hold
}

// awaitDecision repeats a held BUY under its id, so that the decision comes even if it was lost on the way.
func (b *buyer) awaitDecision(ctx context.Context, hold engine.Hold) error {
	buy := b.held[hold.ApprovalID]
	reply, err := b.post.awaitReply(ctx, buy, b.overhear)
	if err != nil {
		return err
	}
	delete(b.held, hold.ApprovalID)
	b.clock.set(reply.Now)
	if err := b.checkWelcome(ctx, buy, reply); err != nil {
		return err
	}
	return b.step(ctx, engine.Heard{Message: reply})
}
