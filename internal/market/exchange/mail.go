package exchange

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// Mail takes remote agents' messages, each once, and posts messages to them.
type Mail struct{ *Turn }

// Incoming is a remote agent's message, read before the transaction begins.
type Incoming struct {
	// Arrived is the real time at which it reached the server. If it is zero, that of the turn counts.
	Arrived time.Time

	sender  string
	message agora.Message
	err     error
	digest  string

	prepared *roster.Registration
}

// ReadIncoming reads what the agent with an id has published.
func (m *Market) ReadIncoming(sender string, payload []byte) Incoming {
	in := Incoming{sender: sender}
	// The action is checked against the sender's role once that is known.
	in.message, in.err = m.Config.Rules.DecodeMessage(payload, m.actionsOf(action.AnyRole))
	if in.message.ID == "" {
		in.err = cmp.Or(in.err, agora.Errorf(agora.CodeInvalid, "id: every message needs one, chosen by its sender"))
		return in
	}
	// A repeat may come with its keys in another order.
	var content any
	_ = json.Unmarshal(payload, &content)
	canonical, _ := json.Marshal(content)
	in.digest = fmt.Sprintf("%x", sha256.Sum256(canonical))
	return in
}

// ReplyTo returns the id of the question that the message claims to answer, or "".
func (in Incoming) ReplyTo() string { return in.message.ReplyTo }

// Receive deals with a remote agent's message once. A repeat gets the answers
// that the first has had. Only an error of the server is returned.
func (t Mail) Receive(in Incoming) error {
	id := in.message.ID
	switch handled, repeated := t.books.Inbox.Get(in.sender, id); {
	case repeated && handled.Digest != in.digest:
		reuse := agora.Errorf(agora.CodeIDReused, "id: %q was used for another message", id)
		t.post(in.sender, t.stamp(in.message.Refusal(reuse), agora.Market))
	case repeated:
		for _, answer := range handled.Answers {
			t.post(in.sender, answer)
		}
	default:
		return t.receiveNew(in)
	}
	return nil
}

func (t Mail) receiveNew(in Incoming) error {
	if in.message.ID != "" {
		t.books.Inbox.Add(in.sender, in.message.ID, in.digest, t.Wall)
	}
	missed, returned := t.books.Outbox.TakeParked(in.sender), t.Presence.saidOffline(in.sender)
	answer, err := t.handle(in)
	if agora.CodeOf(err) != "" {
		answer = new(in.message.Refusal(err))
	} else if err != nil {
		return err
	}
	if answer != nil {
		t.answer(in.sender, in.message.ID, t.stamp(*answer, agora.Market))
	}
	if returned {
		t.Presence.returned(in.sender, missed)
	}
	return nil
}

// answer posts a reply to the message with an agent's own id, and keeps it for a repeat.
func (t Mail) answer(agentID, ownID string, m agora.Message) {
	if m.ReplyTo = ownID; ownID != "" {
		t.books.Inbox.AddAnswer(agentID, ownID, m)
	}
	t.post(agentID, m)
}

func acknowledge(format string, args ...any) *agora.Message {
	return &agora.Message{Action: agora.ActionAnswer, Text: fmt.Sprintf(format, args...)}
}

// handle returns the market's own answer, if there is one.
func (t Mail) handle(in Incoming) (*agora.Message, error) {
	member := t.Roster.ByID(in.sender)
	if in.sender == agora.Market || in.sender == agora.ID(t.Rules.Directory) || member != nil && !member.Remote {
		return nil, agora.Errorf(agora.CodeNameTaken, "the name %q belongs to an agent that this server runs", in.sender)
	}
	buys := member != nil && member.Role == agent.Buyer
	if err := cmp.Or(in.err, t.checkRole(in, member, buys)); err != nil {
		return nil, err
	}
	if buys {
		return nil, t.remoteBuyers.act(member, in.message)
	}
	return sell(t.Turn, member, in)
}

func (t Mail) checkRole(in Incoming, member *roster.Member, buys bool) error {
	allowed := t.actionsOf(action.Seller)
	if buys {
		allowed = t.actionsOf(action.Buyer)
	}
	switch sent := in.message.Action; {
	case slices.Contains(allowed, sent):
		return nil
	case member == nil:
		return agora.Errorf(agora.CodeNotAllowed, `action: only a buyer can send %s, and %s has no agent file with "remote": true, a budget and goals`, sent, in.sender)
	default:
		return agora.Errorf(agora.CodeNotAllowed, "action: a %s cannot send %s; your actions are %s", member.Role, sent, agora.ListActions(allowed))
	}
}

func (m *Market) actionsOf(role action.Role) []agora.Action {
	return action.Names[agora.Action](m.Actions, role)
}

// post puts a message in the outbox. A broker keeps it for an absent agent only if
// that has a persistent session, so a receipt is also parked until its next sign of life.
func (t Mail) post(to string, m agora.Message) {
	id := agora.ID(to)
	t.books.Outbox.Add(id, m)
	t.Posted = true
	if m.Action == agora.ActionReceipt {
		if _, known := t.books.Presence.Get(id); known {
			t.books.Outbox.Park(id, m)
		}
	}
}

// Outgoing returns up to limit messages that wait to be published, after the one with a number.
func (t Mail) Outgoing(after int64, limit int) []store.Letter {
	return t.books.Outbox.After(after, limit)
}
