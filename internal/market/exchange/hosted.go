package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/think"
)

// SellerReply is what came of asking a hosted seller's model.
type SellerReply struct {
	// Work holds each time that the model replied or used a tool.
	Work  []engine.Entry
	Reply agora.Message
	// Err says why there is no reply.
	Err error
}

// Replied books a hosted seller's reply in both conversations, unless the
// buyer no longer waits for it.
func (t Sellers) Replied(buyer *engine.Conversation, asked engine.Awaited, result SellerReply) error {
	if _, awaited := buyer.Awaits(asked.Seller, asked.Question.ID); !awaited {
		return nil
	}
	seller, err := t.Roster.HostedSeller(asked.Seller)
	if err != nil {
		return t.decline(buyer, asked)
	}
	if seller.Model == agent.Builtin && len(result.Work) == 0 && result.Err == nil {
		return t.relayReply(buyer, seller, asked, result.Reply)
	}
	own, err := t.Conversations.ongoing(seller)
	if err != nil {
		return t.unanswered(buyer, asked, err.Error())
	}
	before, entries := headlineOf(own), []engine.Entry{engine.Said(asked.Question)}
	entries = append(entries, own.AccountAll(result.Work)...)
	if result.Err != nil {
		t.recorder.save(own, entries[1:], before)
		return t.unanswered(buyer, asked, "the seller "+seller.Name+" could not answer: "+result.Err.Error())
	}
	countAnswer(seller, own, result.Work)
	if asked.Question.AuctionID != "" {
		t.recorder.save(own, append(entries, engine.Said(t.stamp(result.Reply, seller.Name))), before)
		return t.answerAuction(buyer, seller, asked, result.Reply)
	}
	reply, err := t.accept(buyer, seller, asked.Question, result.Reply)
	if err != nil {
		t.recorder.save(own, entries, before)
		return t.decline(buyer, asked)
	}
	t.recorder.save(own, append(entries, engine.Said(reply)), before)
	return t.Conversations.Step(buyer, engine.Heard{Message: reply})
}

// Unheard books the work of a seller's model toward its limits, when the buyer has stopped waiting for the reply.
// The question stays out of the seller's memory, since nothing has come of it.
func (t Sellers) Unheard(name string, work []engine.Entry) {
	seller, err := t.Roster.HostedSeller(name)
	if err != nil || seller.Model == agent.Builtin || len(work) == 0 {
		return
	}
	own, err := t.Conversations.ongoing(seller)
	if err != nil {
		return
	}
	before := headlineOf(own)
	entries := own.AccountAll(work)
	countAnswer(seller, own, work)
	t.recorder.save(own, entries, before)
}

// countAnswer counts an answer toward a seller's limits, and pauses its conversation if one is reached.
func countAnswer(seller *roster.Member, own *engine.Conversation, work []engine.Entry) {
	think.CountAnswer(seller.Definition, &own.Usage, work)
	own.Pause = ""
	if limit := think.SellerLimit(seller.Definition, own.Usage); limit != "" && seller.Model != agent.Builtin {
		own.Pause = limit + " was reached, so it declines until its limits are raised or its conversation is cleared"
	}
}

// relayReply is for a built-in seller, which keeps no record of its quotes.
func (t Sellers) relayReply(
	buyer *engine.Conversation, seller *roster.Member, asked engine.Awaited, reply agora.Message,
) error {
	reply, err := t.accept(buyer, seller, asked.Question, reply)
	if err != nil {
		return t.decline(buyer, asked)
	}
	return t.Conversations.Step(buyer, engine.Heard{Message: reply})
}

// unanswered pauses a hosted buyer, whose next call asks again. A remote one could not end a pause, so it gets an
// answer.
func (t Sellers) unanswered(buyer *engine.Conversation, asked engine.Awaited, reason string) error {
	if buyer.Remote {
		return t.answerFor(buyer, asked, "I cannot answer just now; ask again.")
	}
	return t.Conversations.Step(buyer, engine.Pause{Reason: reason, Fault: true})
}

// decline answers for a seller that was removed or changed while it was being asked.
func (t Sellers) decline(buyer *engine.Conversation, asked engine.Awaited) error {
	return t.answerFor(buyer, asked, "I cannot make that offer any more.")
}

func (t Sellers) answerFor(buyer *engine.Conversation, asked engine.Awaited, text string) error {
	answer := agora.Message{Action: agora.ActionAnswer, TargetAgent: buyer.Agent, ReplyTo: asked.Question.ID, Text: text}
	return t.Conversations.Step(buyer, engine.Heard{Message: t.stamp(answer, asked.Seller)})
}
