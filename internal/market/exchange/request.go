package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// request is a buyer's message on its way through the market. Its methods that
// are named after actions are their handlers in the action table.
type request struct {
	*Turn
	buyer *engine.Conversation
	engine.Routed
}

// route carries out one action of a buyer's plan. A refusal goes back as an
// ERROR; only an error of the server is returned.
func route(t *Turn, buyer *engine.Conversation, proposal agent.Proposal) (engine.Routed, error) {
	r := &request{t, buyer, engine.Routed{Message: t.stamp(proposal.Message, buyer.Agent)}}
	err := r.handle(proposal.Fault)
	if agora.CodeOf(err) == "" {
		return r.Routed, err
	}
	return engine.Routed{Message: r.Message, Replies: []agora.Message{t.stamp(r.Message.Refusal(err), agora.Market)}}, nil
}

func (r *request) handle(malformed *agora.Error) error {
	entry, known := r.Actions.Find(string(r.Message.Action))
	switch {
	case malformed != nil:
		return malformed
	case !known || entry.Buyer == nil:
		return agora.Errorf(agora.CodeNotAllowed, "a buyer cannot send %s on this agora", r.Message.Action)
	}
	return entry.Buyer(r)
}

// Wait needs nothing of the market: the engine sets the conversation's timer.
func (*request) Wait() error { return nil }

// Leave needs nothing of the market: the engine ends the mission.
func (*request) Leave() error { return nil }

// ask puts the buyer's question to a seller, wherever that runs. standing is the
// offer that a NEGOTIATE is about.
func (r *request) ask(seller *roster.Member, standing ...agora.Offer) error {
	question := r.Message
	question.OrderNo, question.ReplyTo, question.TargetAgent = 0, "", seller.Name
	question.Topic, question.Offers = r.withoutMaxPrices(r.withoutBudget(question.Topic)), standing
	awaited := engine.Awaited{Seller: seller.Name, Question: question}
	switch {
	case r.Presence.isOffline(seller):
		return agora.Errorf(agora.CodeNoReply, "%s is offline", seller.Name)
	case seller.Remote:
		awaited.ReplyBy = r.Wall.Add(r.Rules.ReplyTimeout)
		r.Mail.post(seller.Name, question)
		r.books.Questions.Add(agora.ID(seller.Name), store.Question{Message: question, Buyer: r.buyer.Agent, Mission: r.buyer.Mission, ReplyBy: awaited.ReplyBy})
	case seller.Model == agent.Builtin && seller.Pricing == nil:
		reply, err := r.Sellers.accept(r.buyer, seller, question, r.Sellers.Stall(seller, question).BuiltinReply())
		r.Replies = append(r.Replies, reply)
		return err
	}
	r.Awaited = append(r.Awaited, awaited)
	return nil
}
