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
	named := notice.NamedOffers()
	offers := slices.DeleteFunc(slices.Clone(b.conversation.Offers),
		func(o agora.Offer) bool { return !slices.Contains(named, o.ID) })
	if len(offers) > 0 {
		hold.Offer, hold.Rest = offers[0], offers[1:]
	}
	return hold
}

// awaitDecision repeats a held BUY under its id, so that the decision comes even if it was lost on the way.
func (b *buyer) awaitDecision(ctx context.Context, hold engine.Hold) error {
	buy := b.held[hold.ApprovalID]
	reply, err := b.post.awaitReply(ctx, buy, b.handleUnsolicited)
	if err != nil {
		return err
	}
	delete(b.held, hold.ApprovalID)
	b.clock.set(reply.Now)
	if err := b.checkWelcome(buy, reply); err != nil {
		return err
	}
	return b.step(ctx, eventOf(reply))
}

// eventOf returns the event for a message that came after its round.
func eventOf(m agora.Message) engine.Event {
	if m.Receipt != nil {
		return engine.Decided{Messages: unpack(m)}
	}
	return engine.Heard{Message: m}
}
