package exchange

import (
	"cmp"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
)

// exhaustion says which limit a seller's conversation has reached, or returns "".
func exhaustion(seller *roster.Member, c *engine.Conversation) string {
	const remedy = "was reached, so it declines until its limits are raised or its conversation is cleared"
	limits := seller.Mandate.Limits
	if steps := cmp.Or(limits.Steps, agent.DefaultSellerSteps); c.Usage.Steps+c.Usage.ToolCalls >= steps {
		return fmt.Sprintf("the limit of %d steps %s", steps, remedy)
	}
	if tokens := cmp.Or(limits.Tokens, agent.DefaultSellerTokens); c.Usage.Tokens >= tokens {
		return fmt.Sprintf("the limit of %d tokens %s", tokens, remedy)
	}
	return ""
}

// SellerReply is what came of asking a hosted seller's model.
type SellerReply struct {
	// Work holds each time that the model replied or used a tool.
	Work  []engine.Entry
	Reply agora.Message
	// Fault says why there is no reply.
	Fault error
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
	if seller.Model == agent.Builtin && len(result.Work) == 0 && result.Fault == nil {
		return t.relayReply(buyer, seller, asked, result.Reply)
	}
	own, err := t.Conversations.ongoing(seller)
	if err != nil {
		return t.unanswered(buyer, asked, err.Error())
	}
	before, entries := headlineOf(own), []engine.Entry{engine.Said(asked.Question)}
	entries = append(entries, own.AccountAll(result.Work)...)
	if result.Fault != nil {
		t.recorder.save(own, entries[1:], before)
		return t.unanswered(buyer, asked, "the seller "+seller.Name+" could not answer: "+result.Fault.Error())
	}
	// A built-in seller's limits bound only the tokens that its script takes.
	if seller.Model == agent.Builtin {
		own.Usage.ToolCalls = 0
	} else {
		own.Usage.Steps += min(len(result.Work), 1)
		own.Pause = exhaustion(seller, own)
	}
	reply, err := t.accept(buyer, seller, asked.Question, result.Reply)
	if err != nil {
		t.recorder.save(own, entries, before)
		return t.decline(buyer, asked)
	}
	t.recorder.save(own, append(entries, engine.Said(reply)), before)
	return t.Conversations.Step(buyer, engine.Heard{Message: reply})
}

// relayReply is for a built-in seller, which keeps no record of its quotes.
func (t Sellers) relayReply(buyer *engine.Conversation, seller *roster.Member, asked engine.Awaited, reply agora.Message) error {
	reply, err := t.accept(buyer, seller, asked.Question, reply)
	if err != nil {
		return t.decline(buyer, asked)
	}
	return t.Conversations.Step(buyer, engine.Heard{Message: reply})
}

// unanswered pauses a hosted buyer, whose next call asks again. A remote one could not end a pause, so it gets an answer.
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
