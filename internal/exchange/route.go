package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// errand is a buyer's message on its way through the market.
type errand struct {
	*Turn
	buyer *engine.Conversation
	engine.Routed
}

// route carries out one action of a buyer's plan. A refusal goes back as an
// ERROR; only a fault of the server is returned.
func (t *Turn) route(buyer *engine.Conversation, action agent.Proposal) (engine.Routed, error) {
	e := &errand{t, buyer, engine.Routed{Message: t.stamp(action.Message, buyer.Agent)}}
	var err error
	switch {
	case action.Fault != nil:
		err = action.Fault
	case action.Action == agora.ActionQuery:
		err = e.query()
	case action.Action == agora.ActionNegotiate:
		err = e.negotiate()
	case action.Action == agora.ActionBuy:
		err = e.buy()
	}
	if agora.CodeOf(err) == "" {
		return e.Routed, err
	}
	return engine.Routed{Message: e.Message, Replies: []agora.Message{t.stamp(e.Message.Refusal(err), agora.Market)}}, nil
}

// listedSeller returns a seller that can be dealt with.
func (t *Turn) listedSeller(name string) (*Member, error) {
	member, err := t.Member(name)
	switch {
	case err != nil:
		return nil, err
	case member.Role != agent.Seller:
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s is not a seller; ask %s who is", member.Name, t.Rules.Directory)
	case member.Listing == nil:
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s is not in the directory now", member.Name)
	}
	return member, nil
}

// ask puts the buyer's question to a seller, wherever that runs. standing is the
// offer that a NEGOTIATE is about.
func (e *errand) ask(seller *Member, standing ...agora.Offer) error {
	question := e.Message
	question.OrderNo, question.ReplyTo, question.TargetAgent = 0, "", seller.Name
	question.Topic, question.Offers = e.withoutMaxPrices(e.withoutBudget(question.Topic)), standing
	awaited := engine.Awaited{Seller: seller.Name, Question: question}
	switch {
	case e.isOffline(seller):
		return agora.Errorf(agora.CodeNoReply, "%s is offline", seller.Name)
	case seller.Remote:
		awaited.ReplyBy = e.Wall.Add(e.Rules.ReplyTimeout)
		e.post(seller.Name, question)
		e.Books.AddQuestion(agora.ID(seller.Name), store.Question{Message: question, Buyer: e.buyer.Agent, Mission: e.buyer.Mission, ReplyBy: awaited.ReplyBy})
	case seller.Model == agent.Builtin && seller.Pricing == nil:
		reply, err := e.accept(e.buyer, seller, question, e.Stall(seller, question).BuiltinReply())
		e.Replies = append(e.Replies, reply)
		return err
	}
	e.Awaited = append(e.Awaited, awaited)
	return nil
}

// Stall returns what a hosted seller knows when it answers a question now.
func (t *Turn) Stall(seller *Member, question agora.Message) agent.Stall {
	question.Now = t.Now
	return agent.Stall{Seller: seller.Definition, Rules: t.Rules, Index: seller.index(), Wares: t.Wares(seller), Question: question}
}
