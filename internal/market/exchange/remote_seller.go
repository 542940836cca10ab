package exchange

import (
	"cmp"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/roster"
)

// maxReplies lets a seller correct its answer to a question, but not flood the buyer.
const maxReplies = 3

// sellerRequest is a remote seller's message. Its methods that are named after actions are their handlers in the action
// table.
type sellerRequest struct {
	*Turn
	id string
	// seller is nil if the id is free.
	seller  *roster.Member
	message agora.Message
	arrived time.Time
	// prepared is what a snapshot made of a REGISTER, or nil.
	prepared *roster.Registration
	// answer is the market's own, if there is one.
	answer *agora.Message
}

// sell deals with a message whose action the caller has found to be a seller's.
func sell(t *Turn, seller *roster.Member, in Incoming, entry action.Entry) (*agora.Message, error) {
	id, m := in.sender, in.message
	// One that has left the directory still has its orders.
	needsListing := m.Action != agora.ActionRegister && !concernsOrders(m.Action, false)
	if needsListing && (seller == nil || seller.Listing == nil) {
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s is not in the directory: send REGISTER first", id)
	}
	r := &sellerRequest{
		Turn: t, id: id, seller: seller, message: m, arrived: cmp.Or(in.Arrived, t.Wall), prepared: in.prepared,
	}
	err := entry.Seller(r)
	return r.answer, err
}

// Leave takes a seller out of the directory.
func (r *sellerRequest) Leave() error {
	r.Roster.Unlist(r.seller)
	r.announceAgent(r.seller.Definition, "left")
	r.answer = acknowledge("You have left the directory.")
	return nil
}

// Withdraw closes one of the seller's open offers, and tells its buyer.
func (r *sellerRequest) Withdraw() error {
	id := r.message.OfferID
	record, found := r.Ledger.Offers.Get(id)
	switch {
	case !found || agora.ID(record.Seller) != r.id:
		return agora.Errorf(agora.CodeUnknownOffer, "offerId: you made no offer %q", id)
	case record.Status != ledger.OfferOpen:
		return agora.Errorf(agora.CodeOfferClosed, "the offer %s was %s already", id, record.Status)
	}
	r.Ledger.Offers.Close(id, ledger.OfferWithdrawn)
	r.answer = acknowledge("The offer %s is withdrawn.", id)
	buyer := r.Conversations.Mission(record.Buyer, record.Mission)
	if buyer == nil {
		return nil
	}
	notice := agora.Message{Action: agora.ActionWithdraw, TargetAgent: buyer.Agent, OfferID: id}
	return r.Conversations.Step(buyer, engine.Heard{Message: r.stamp(notice, r.seller.Name)})
}

// Reply passes an OFFER or ANSWER to the buyer who asked. An OFFER is
// acknowledged with its offers' ids, which a WITHDRAW needs.
func (r *sellerRequest) Reply() error {
	seller, m := r.seller, r.message
	question, found := r.books.Questions.Get(agora.ID(seller.Name), m.ReplyTo)
	if !found {
		return agora.Errorf(agora.CodeInvalid,
			"replyTo: %q is not the id of a QUERY or NEGOTIATE that was sent to you", m.ReplyTo)
	}
	buyer := r.Conversations.Mission(question.Buyer, question.Mission)
	switch {
	case r.arrived.After(question.ReplyBy):
		return agora.Errorf(agora.CodeLate, "the reply to %s is too late: the replyTimeout is %s",
			m.ReplyTo, r.Rules.ReplyTimeout)
	case buyer == nil || buyer.Finished:
		return agora.Errorf(agora.CodeLate, "the reply to %s is too late: the conversation of %s has ended or was cleared",
			m.ReplyTo, question.Buyer)
	case question.Replies >= maxReplies:
		return agora.Errorf(agora.CodeTooLarge, "replyTo: %s has had its limit of %d replies", m.ReplyTo, maxReplies)
	}
	reply, err := r.Sellers.accept(buyer, seller, question.Message, m)
	if err != nil {
		return err
	}
	r.books.Questions.CountReply(agora.ID(seller.Name), m.ReplyTo)
	if len(reply.Offers) > 0 {
		r.answer = acknowledge("%s has your offers.", buyer.Agent)
		r.answer.Offers = reply.Offers
	}
	return r.Conversations.Step(buyer, engine.Heard{Message: reply})
}
