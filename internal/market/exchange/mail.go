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
	// Waits says that the sender waits for the replies and fetches its other mail, as over HTTP.
	Waits bool
	// Task is the text of the sender's task, for a message that NeedsTask.
	Task string

	sender  string
	message agora.Message
	err     error
	digest  string
	payload []byte

	prepared *roster.Registration
}

// ReadIncoming reads what the agent with an id has published.
func (m *Market) ReadIncoming(sender string, payload []byte) Incoming {
	in := Incoming{sender: sender, payload: payload}
	// The action is checked against the sender's role once that is known.
	in.message, in.err = m.Config.Rules.DecodeMessage(payload, m.actionsOf(action.AnyRole))
	if in.err == nil && in.message.Action == agora.ActionBuy && in.message.Total == nil {
		in.message, in.err = m.Config.Rules.DecodeMessage(withCeiling(payload), m.actionsOf(action.AnyRole))
	}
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

// withCeiling gives a BUY without a total the ceiling that it names as the MCP tool or the Python method does.
// Ignored like other unknown fields, that would let the buyer pay more than it said.
func withCeiling(buy []byte) []byte {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(buy, &fields) // it has been decoded before
	for _, key := range []string{"maxTotal", "max_total"} {
		if ceiling, given := fields[key]; given {
			fields["total"] = ceiling
			renamed, _ := json.Marshal(fields)
			return renamed
		}
	}
	return buy
}

// ReplyTo returns the id of the question that the message claims to answer, or "".
func (in Incoming) ReplyTo() string {
	if in.message.Action != agora.ActionOffer && in.message.Action != agora.ActionAnswer {
		return ""
	}
	return in.message.ReplyTo
}

// Sender returns the id of the agent that sent the message.
func (in Incoming) Sender() string { return in.sender }

// NeedsTask reports whether the caller must fill in Task.
func (in Incoming) NeedsTask() bool { return in.message.Action == agora.ActionStatus }

// Taken is what has come of a message so far, for a sender that waits.
type Taken struct {
	Sender, ID string
	Replies    []agora.Message
	// Pending says that the first reply is yet to come.
	Pending bool
}

// Receive deals with a remote agent's message once. A repeat gets the answers
// that the first has had. Only an error of the server is returned.
func (t Mail) Receive(in Incoming) (taken Taken, err error) {
	taken = Taken{Sender: in.sender, ID: in.message.ID}
	if !in.Waits {
		t.resend(in.sender, t.Mailboxes.leaveHTTP(in.sender))
	}
	switch handled, repeated := t.books.Inbox.Get(in.sender, taken.ID); {
	case repeated && handled.Digest != in.digest:
		reuse := agora.Errorf(agora.CodeIDReused, "id: %q was used for another message", taken.ID)
		taken.Replies = []agora.Message{t.stamp(in.message.Refusal(reuse), agora.Market)}
		t.post(in.sender, taken.Replies[0])
	case repeated && in.Waits:
		taken.Replies = handled.Answers
	case repeated:
		t.resend(in.sender, handled.Answers)
	default:
		taken.Replies, err = t.receiveNew(in)
	}
	if in.Waits && err == nil {
		t.Mailboxes.sentOverHTTP(in.sender)
		// The market answers a seller at once or never, and a buyer always.
		member := t.Roster.ByID(in.sender)
		taken.Pending = len(taken.Replies) == 0 && member != nil && member.Role == agent.Buyer
	}
	return taken, err
}

// Replies returns those that a message has had by now.
func (t Mail) Replies(taken Taken) ([]agora.Message, error) {
	handled, found := t.books.Inbox.Get(taken.Sender, taken.ID)
	if !found {
		return nil, agora.Errorf(agora.CodeUnavailable,
			"the message %q is older than the retention: look for its reply in the inbox", taken.ID)
	}
	return handled.Answers, nil
}

// receiveNew returns the market's own answer, if there is one. Other replies come out of the sender's conversation.
func (t Mail) receiveNew(in Incoming) (replies []agora.Message, err error) {
	if in.message.ID != "" {
		t.books.Inbox.Add(in.sender, in.message.ID, in.digest, t.Wall)
	}
	var missed []agora.Message
	if !in.Waits {
		missed = t.books.Outbox.TakeParked(in.sender)
	}
	returned := t.Presence.saidOffline(in.sender)
	answer, err := t.handle(in)
	if agora.CodeOf(err) != "" {
		answer = new(in.message.Refusal(err))
	} else if err != nil {
		return nil, err
	}
	switch {
	case answer == nil:
	case answer.ID != "": // it has been posted
		replies = []agora.Message{*answer}
	default:
		answer.ReplyTo = in.message.ID
		replies = []agora.Message{t.stamp(*answer, agora.Market)}
		t.answer(in.sender, in.message.ID, replies[0])
	}
	if returned {
		t.Presence.returned(in.sender, missed)
	}
	return replies, nil
}

// answer posts a reply to the message with an agent's own id, and keeps it for a repeat.
func (t Mail) answer(agentID, ownID string, m agora.Message) {
	m.ReplyTo = ownID
	t.books.Outbox.Answer(agentID, m)
	t.notePosted(agentID, m)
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
	if member == nil {
		if err := t.Orders.checkNameIsFree(in.sender); err != nil {
			return nil, err
		}
	}
	buys := member != nil && member.Role == agent.Buyer
	actions := t.admitToAuctions(&in, t.admitToOrders(&in, buys))
	// The amounts of orders and auctions are in the agora's currency.
	if sent := in.message.Action; !concernsOrders(sent, buys) && sent != agora.ActionAsk && sent != agora.ActionBid {
		t.readInOwnCurrency(&in, member)
	}
	if err := cmp.Or(in.err, checkRole(actions, in, member, buys)); err != nil {
		return nil, err
	}
	switch entry, _ := actions.Find(string(in.message.Action)); {
	case !buys:
		return sell(t.Turn, member, in, entry)
	case entry.Inquirer != nil:
		if err := t.Ownerships.checkCurrent(in.sender); err != nil {
			return nil, err
		}
		r := &inquiry{Turn: t.Turn, buyer: member, message: in.message, task: in.Task}
		err := entry.Inquirer(r)
		return r.answer, err
	}
	return nil, t.remoteBuyers.act(member, in.message)
}

// readInOwnCurrency reads a message again if its sender, who may be nil, prices in another currency than the agora's.
// Who that is was not known before the transaction.
func (t Mail) readInOwnCurrency(in *Incoming, member *roster.Member) {
	if member == nil || in.message.ID == "" || in.message.Currency != "" || in.Registers() {
		return
	}
	rules := t.Rules
	own, err := agora.ParseCurrency(cmp.Or(member.Listing, &member.Shop.Listing).Currency)
	if err == nil && own.String() != rules.Currency.String() {
		rules.Currency = own.OfSeller()
		in.message, in.err = rules.DecodeMessage(in.payload, t.actionsOf(action.AnyRole))
	}
}

func checkRole(actions action.Table, in Incoming, member *roster.Member, buys bool) error {
	allowed := action.Names[agora.Action](actions, action.Seller)
	if buys {
		allowed = action.Names[agora.Action](actions, action.Buyer|action.Inquirer)
	}
	switch sent := in.message.Action; {
	case slices.Contains(allowed, sent):
		return nil
	case member == nil:
		return agora.Errorf(agora.CodeNotAllowed,
			`action: only a buyer can send %s, and %s has no agent file with "remote": true, a budget and goals`,
			sent, in.sender)
	default:
		return agora.Errorf(agora.CodeNotAllowed, "action: a %s cannot send %s; your actions are %s",
			member.Role, sent, agora.ListActions(allowed))
	}
}

func (m *Market) actionsOf(role action.Role) []agora.Action {
	return action.Names[agora.Action](m.Actions, role)
}

// post puts a message in an agent's mailbox.
func (t Mail) post(to string, m agora.Message) {
	t.books.Outbox.Add(agora.ID(to), m)
	t.notePosted(agora.ID(to), m)
}

// notePosted follows each message into a mailbox. A broker keeps it for an absent agent only if that has
// a persistent session, so a receipt or an ORDER is also parked until its next sign of life.
func (t Mail) notePosted(id string, m agora.Message) {
	t.Posted = append(t.Posted, id)
	if m.Action != agora.ActionReceipt && m.Action != agora.ActionOrder {
		return
	}
	_, known := t.books.Presence.Get(id)
	if _, polls := t.books.Pollers.Get(id); known && !polls {
		t.books.Outbox.Park(id, m)
	}
}

// resend has messages that are in an agent's mailbox published again.
func (t Mail) resend(id string, messages []agora.Message) {
	for _, m := range messages {
		t.books.Outbox.Resend(id, m)
		t.Posted = append(t.Posted, id)
	}
}

// Outgoing returns up to limit messages that wait to be published, after the one with a number.
func (t Mail) Outgoing(after int64, limit int) []store.OutgoingMessage {
	return t.books.Outbox.After(after, limit)
}
