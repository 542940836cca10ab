package exchange

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
)

// remoteBuyers runs remote buyers' messages through their conversations, and sends them what comes of that.
type remoteBuyers struct{ *Turn }

// act runs a remote buyer's message as a plan of one action. relay sends the replies.
func (t remoteBuyers) act(buyer *roster.Member, m agora.Message) error {
	c, err := t.Conversations.ongoing(buyer)
	if err != nil {
		return err
	}
	if c.Yielded() {
		return &PlanUnfinished{c.Agent}
	}
	// The initial state, or a timer that is due, may end the conversation first.
	if err := t.Conversations.Step(c, engine.Tick{}); err != nil {
		return err
	}
	if err := c.CanAct(); err != nil {
		return err
	}
	return t.Conversations.Step(c, engine.Acted{Message: m})
}

func requestFor(own, stamped agora.Message) engine.Request {
	gathers := own.Action == agora.ActionQuery && own.TargetAgent == agora.Everyone
	return engine.Request{ID: stamped.ID, OwnID: own.ID, Action: own.Action, Gathers: gathers}
}

// relay sends a remote buyer what it has been told in a step, and closes the
// requests that have no more replies to come.
func (t remoteBuyers) relay(c *engine.Conversation, entries []engine.Entry) {
	id, answered := agora.ID(c.Agent), map[string]bool{}
	for _, entry := range entries {
		m := entry.Message
		if m == nil || m.From == c.Agent || answersBuyer(*m) {
			continue
		}
		if c.Mandate.ScoreOnly {
			m = new(hiddenGoals(t).message(*m))
		}
		switch i := slices.IndexFunc(c.Requests, func(r engine.Request) bool { return r.ID == m.ReplyTo }); {
		case i < 0:
			t.Mail.answer(id, "", *m)
		case c.Requests[i].Gathers:
			c.Requests[i].Replies = append(c.Requests[i].Replies, *m)
		default:
			t.Mail.answer(id, c.Requests[i].OwnID, t.withListings(*m))
			answered[m.ReplyTo] = true
		}
	}
	var open []engine.Request
	for i, request := range c.Requests {
		if c.Outstanding(request, i == len(c.Requests)-1) {
			open = append(open, request)
		} else if !answered[request.ID] {
			t.Mail.answer(id, request.OwnID, t.lastReply(c, request))
		}
	}
	c.Requests = open
}

// lastReply answers a request that nobody else has answered.
func (t remoteBuyers) lastReply(c *engine.Conversation, request engine.Request) agora.Message {
	var reply agora.Message
	switch ended := c.CanAct(); {
	case len(request.Replies) > 0:
		return t.gathered(c.Agent, request.Replies)
	case request.Action == agora.ActionLeave && len(c.Bids) > 0:
		reply = *acknowledge("You have left. Your bids stand, and your mission ends once they are decided.")
	case request.Action == agora.ActionLeave && c.Mandate.ScoreOnly:
		reply = *acknowledge("You have left, in the state %s.", c.State)
	case request.Action == agora.ActionLeave:
		reply = *acknowledge("You have left, in the state %s. %s", c.State, c.Reason)
	case request.Action == agora.ActionWait && boughtWhileWaiting(c) && c.State == engine.Success:
		reply = *acknowledge("The wait is over, and your mission has ended in success.")
	case ended != nil:
		reply = reply.Refusal(ended)
	case request.Action == agora.ActionWait:
		reply = *acknowledge("The wait is over.")
	default:
		reply = reply.Refusal(agora.Errorf(agora.CodeNoReply, "the conversation moved on before the answer came"))
	}
	return t.stamp(reply, agora.Market)
}

// boughtWhileWaiting reports whether orders or auctions can have met a goal with no action of the buyer's.
func boughtWhileWaiting(c *engine.Conversation) bool {
	return len(c.Orders) > 0 || slices.ContainsFunc(c.Receipts, func(r agora.Receipt) bool { return r.AuctionID != "" })
}

// gathered makes one message of the replies to a QUERY to "*".
func (t remoteBuyers) gathered(buyer string, replies []agora.Message) agora.Message {
	// A refusal of the QUERY itself, or the directory's word that nobody sells this.
	if only := replies[0]; len(replies) == 1 &&
		(only.From == t.Rules.Directory || only.From == agora.Market && len(only.Agents) == 0) {
		return only
	}
	replies = slices.Clone(replies) // a snapshot may share them
	shuffle(t.Order, buyer, replies, func(m agora.Message) string { return m.From })
	all := agora.Message{Action: agora.ActionAnswer}
	for _, reply := range withinShares(replies) {
		all.Offers = append(all.Offers, reply.Offers...)
		all.AvailableAt = agora.Earliest(all.AvailableAt, reply.AvailableAt)
		reply.Offers, reply.ReplyTo = nil, ""
		all.Replies = append(all.Replies, reply)
	}
	all.Text = fmt.Sprintf("Sellers asked: %d. Offers: %d.", len(replies), len(all.Offers))
	if len(all.Offers) > 0 {
		all.Action = agora.ActionOffer
	}
	return t.stamp(all, agora.Market)
}

// maxGathered is what the replies in one message may weigh, so that a broker takes it.
const maxGathered = 3 * agora.MaxMessage

// withinShares shortens the replies that take more than an equal share of the
// room left by shorter ones, so that no seller can crowd out another.
func withinShares(replies []agora.Message) []agora.Message {
	sizes, order := make([]int, len(replies)), make([]int, len(replies))
	for i, reply := range replies {
		sizes[i], order[i] = weigh(reply), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[a] - sizes[b] })
	room := maxGathered
	for done, i := range order {
		reply, share := &replies[i], room/(len(order)-done)
		if sizes[i] > share {
			reply.Prices, reply.Tags, reply.Text = nil, nil, "This reply was too long, and is shortened: ask its seller by name."
			for sizes[i] = weigh(*reply); sizes[i] > share && len(reply.Offers) > 0; sizes[i] = weigh(*reply) {
				reply.Offers = reply.Offers[:len(reply.Offers)/2]
			}
		}
		room -= sizes[i]
	}
	return replies
}

func weigh(m agora.Message) int {
	data, _ := json.Marshal(m) // it has been stored as JSON
	return len(data)
}

// dismiss tells a remote buyer that its open requests will get no other reply.
func (t remoteBuyers) dismiss(c *engine.Conversation) {
	for _, request := range c.Requests {
		notice := agora.Message{}.Refusal(agora.Errorf(agora.CodeCleared, "your conversation was cleared"))
		t.Mail.answer(agora.ID(c.Agent), request.OwnID, t.stamp(notice, agora.Market))
	}
}

// dismissDamaged is dismiss for a conversation that cannot be read. Its open requests are then known
// only by the answers that they have had: none, or that a purchase is held.
func (t remoteBuyers) dismissDamaged(id string) {
	buyer := t.Roster.ByID(id)
	if buyer == nil || !buyer.Remote || buyer.Role != agent.Buyer {
		return
	}
	notice := agora.Message{}.Refusal(agora.Errorf(agora.CodeConflict,
		"your conversation is damaged, and is set aside until the operator clears it"))
	for _, ownID := range t.books.Inbox.Unsettled(id) {
		t.Mail.answer(id, ownID, t.stamp(notice, agora.Market))
	}
}
