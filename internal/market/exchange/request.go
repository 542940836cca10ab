package exchange

import (
	"errors"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// request is a buyer's message on its way through the market. Its methods that
// are named after actions are their handlers in the action table.
type request struct {
	*Turn
	buyer *engine.Conversation
	engine.Routed
	// mayYield is false for a cell's QUERY, which is no part of a plan.
	mayYield bool
	// offers are the buyer's open offers from the sellers that are being asked.
	offers map[string][]*agora.Offer
}

// route carries out one action. A refusal goes back as an ERROR; only an error of the server is returned.
func route(t *Turn, buyer *engine.Conversation, proposal agent.Proposal, mayYield bool) (engine.Routed, error) {
	r := &request{Turn: t, buyer: buyer, mayYield: mayYield}
	r.Message = t.stamp(proposal.Message, buyer.Agent)
	t.work.add(actionWork)
	return r.report(r.handle(proposal.Fault))
}

// report tells the engine what has come of the request.
func (r *request) report(err error) (engine.Routed, error) {
	if agora.CodeOf(err) != "" {
		err = r.Auctions.withoutSealed(err, r.buyer)
		refusal := r.stamp(r.Message.Refusal(err), agora.Market)
		if leg, known := errors.AsType[*ledger.LegError](err); known {
			refusal.OfferID = leg.OfferID
		}
		explainLimit(&refusal, err)
		r.Routed, err = engine.Routed{Message: r.Message, Replies: []agora.Message{refusal}}, nil
	}
	if r.Yield == nil && r.mayYield && r.work.exhausted() {
		r.Yield = new(engine.Yield)
	}
	return r.Routed, err
}

func (r *request) handle(malformed *agora.Error) error {
	actions, _ := r.Auctions.actionsOn(r.Actions, r.Message.Action)
	entry, known := actions.Find(string(r.Message.Action))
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
	r.work.add(1)
	question := r.Message
	question.OrderNo, question.ReplyTo, question.TargetAgent = 0, "", seller.Name
	question.Topic, question.Offers = r.withoutMaxPrices(r.withoutBudget(question.Topic)), standing
	if question.Total != nil && seller.Listing.Currency != "" {
		// A bid is in the agora's currency, which this seller may not expect.
		question.Currency = r.Rules.Currency.String()
	}
	awaited := engine.Awaited{Seller: seller.Name, Question: question}
	switch {
	case r.Presence.isOffline(seller):
		return agora.Errorf(agora.CodeNoReply, "%s is offline", seller.Name)
	case seller.Remote:
		awaited.ReplyBy = r.Wall.Add(r.Rules.ReplyTimeout)
		posted := question
		posted.Period = r.Periods.forSeller(seller, question)
		r.Mail.post(seller.Name, posted)
		r.books.Questions.Add(agora.ID(seller.Name),
			store.Question{Message: question, Buyer: r.buyer.Agent, Mission: r.buyer.Mission, ReplyBy: awaited.ReplyBy})
	case seller.Model == agent.Builtin && seller.Pricing == nil:
		reply := r.Sellers.Stall(seller, question).BuiltinReply()
		r.work.addSearch(question)
		r.work.add(len(reply.Offers) + len(reply.Prices)/readsPerUnit)
		reply, err := r.Sellers.acceptAfter(r.offersOf(seller), r.buyer, seller, question, reply)
		r.Replies = append(r.Replies, reply)
		return err
	}
	r.Awaited = append(r.Awaited, awaited)
	return nil
}

// gatherOffers goes through the buyer's offers once, for some sellers that are about to be asked.
func (r *request) gatherOffers(sellers ...string) {
	r.offers = make(map[string][]*agora.Offer, len(sellers))
	for _, name := range sellers {
		r.offers[name] = nil
	}
	for i := range r.buyer.Offers {
		offer := &r.buyer.Offers[i]
		if own, wanted := r.offers[offer.Seller]; wanted {
			r.offers[offer.Seller] = append(own, offer)
		}
	}
}

func (r *request) offersOf(seller *roster.Member) []*agora.Offer {
	if _, gathered := r.offers[seller.Name]; !gathered {
		r.gatherOffers(seller.Name)
	}
	return r.offers[seller.Name]
}
