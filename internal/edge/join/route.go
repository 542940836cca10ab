package join

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/timing"
)

// whilePaused is how often a paused buyer asks whether it may go on.
const whilePaused = 2 * time.Second

var errMissionOver = errors.New("the market has ended the mission")

// remoteRouter gives the server's step loop a market that is reached by messages. It lives for one event.
type remoteRouter struct {
	ctx   context.Context
	buyer *buyer
	at    engine.Moment
}

func (r *remoteRouter) Moment() engine.Moment { return r.at }

func (r *remoteRouter) Keep(effects engine.Effects) error {
	r.buyer.record(effects.Entries)
	return nil
}

func (r *remoteRouter) Route(action agent.Proposal) (engine.Routed, error) {
	routed, err := r.buyer.route(r.ctx, action)
	// The engine must see a WAIT begin before it sees its end.
	if action.Action != agora.ActionWait {
		r.at = r.buyer.clock.moment()
	}
	return routed, err
}

// route has the market carry out one action of a plan.
func (b *buyer) route(ctx context.Context, action agent.Proposal) (engine.Routed, error) {
	sent := action.Message
	sent.From, sent.Now = b.Agent.Name, b.clock.now()
	if action.Fault != nil {
		sent.ID = b.post.newID()
		return engine.Routed{Message: sent, Replies: []agora.Message{sent.Refusal(action.Fault)}}, nil
	}
	if action.Action == agora.ActionLeave {
		b.orders.owesLeave = b.hasOpenOrders()
	}
	// With goods on their way, the engine waits for them first, and awaitGoods tells the market of a WAIT.
	if b.hasOpenOrders() && (action.Action == agora.ActionLeave || action.Action == agora.ActionWait) {
		sent.ID = b.post.newID()
		return engine.Routed{Message: sent}, nil
	}
	reply, err := b.exchange(ctx, action.Message)
	sent.ID = reply.ReplyTo
	if reply.Code == agora.CodeHeld {
		return engine.Routed{Message: sent, Replies: []agora.Message{reply}, Hold: b.noteHold(action.Message, reply)}, err
	}
	return engine.Routed{Message: sent, Replies: unpack(reply)}, err
}

// exchange sends a message and returns its reply. It sits out a pause.
func (b *buyer) exchange(ctx context.Context, m agora.Message) (agora.Message, error) {
	b.messages++
	b.Logger.Info("sending", "action", m.Action, "to", m.TargetAgent, "topic", m.Topic)
	for paused := false; ; paused = true {
		m.ID = b.post.newID()
		reply, err := b.post.request(ctx, m, b.handleUnsolicited)
		if err != nil {
			return reply, err
		}
		b.clock.set(reply.Now)
		if reply.Code != agora.CodePaused {
			return reply, b.checkWelcome(m, reply)
		}
		if !paused {
			b.Logger.Info("waiting to be run again", "text", reply.Text)
		}
		if !timing.Sleep(ctx, whilePaused) {
			return reply, ctx.Err()
		}
	}
}

// checkWelcome tells a refusal of the buyer from that of one action, which it can plan around.
func (b *buyer) checkWelcome(sent, reply agora.Message) error {
	switch reply.Code {
	case agora.CodeFinished:
		if sent.Action != agora.ActionLeave || !b.conversation.Finished {
			b.closed = reply.Text
		}
		return errMissionOver
	case agora.CodeNameTaken, agora.CodeUnknownAgora, agora.CodeBadConfig, agora.CodeCleared, agora.CodeForeignFile:
		return b.turnedAway(reply)
	}
	return nil
}

// handleUnsolicited takes a message that is not the reply to the current request.
func (b *buyer) handleUnsolicited(m agora.Message) error {
	_, decides := b.held[m.ApprovalID]
	// A seller's further reply to a question comes without a replyTo.
	corrects := m.ReplyTo == "" && m.From != agora.Market
	switch {
	case m.OrderID != "" && m.Receipt == nil:
		return b.overhearOrder(m)
	case decides:
		delete(b.held, m.ApprovalID)
		b.notices = append(b.notices, m)
	case corrects || m.Action == agora.ActionWithdraw:
		b.notices = append(b.notices, m)
	}
	return nil
}

// unpack returns a reply as a hosted buyer hears it: each seller by itself, and
// no acknowledgement from the market.
func unpack(reply agora.Message) []agora.Message {
	if len(reply.Replies) == 0 && (reply.From != agora.Market || reply.Action != agora.ActionAnswer) {
		return []agora.Message{reply}
	}
	for i := range reply.Replies {
		part := &reply.Replies[i]
		part.ReplyTo, part.Now = reply.ReplyTo, cmp.Or(part.Now, reply.Now)
		part.Offers = slices.DeleteFunc(slices.Clone(reply.Offers), func(o agora.Offer) bool { return o.Seller != part.From })
	}
	return reply.Replies
}
