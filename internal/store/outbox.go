package store

import (
	"time"

	"github.com/agora/agora/agora"
)

// OutgoingMessage is a message to a remote agent.
type OutgoingMessage = Letter

// Letter is the name by which the executor's released API knows an [OutgoingMessage].
type Letter struct {
	Seq     int64
	To      string
	Payload []byte
}

// Outbox holds what remote agents were sent, until it is pruned. The MQTT bridge reads all of it through
// one stored cursor, and an agent reads its own part, its mailbox, through a cursor that it keeps itself.
type Outbox struct{ table }

// lastPublished is the bridge's cursor, in a query whose first argument is the agora.
const lastPublished = `(SELECT published FROM agoras WHERE id = $1)`

// Add puts a message in an agent's mailbox.
func (t Outbox) Add(to string, m agora.Message) { t.add(to, m.Action, t.Encode(&m), false) }

// Answer is like Add, and also keeps the message in the inbox, as an answer to the one that its ReplyTo names.
func (t Outbox) Answer(to string, m agora.Message) {
	body := t.Encode(&m)
	if m.ReplyTo != "" {
		t.books.Inbox.addAnswer(to, m.ReplyTo, body)
	}
	t.add(to, m.Action, body, false)
}

// Resend has a message published again. Its mailbox shows it only once.
func (t Outbox) Resend(to string, m agora.Message) { t.add(to, m.Action, t.Encode(&m), true) }

func (t Outbox) add(to string, action agora.Action, body string, resent bool) {
	t.books.LastOutgoing++
	// A receipt begins to age only once it is published.
	var ageing time.Time
	if action != agora.ActionReceipt {
		ageing = t.store.Now()
	}
	t.Exec(`INSERT INTO outbox (agora, seq, agent, body, at, resent) VALUES ($1, $2, $3, $4, $5, $6)`,
		t.agora, t.books.LastOutgoing, to, body, Micros(ageing), resent)
}

// Park keeps the message that was last posted until its agent returns.
func (t Outbox) Park(agent string, m agora.Message) {
	t.Exec(`INSERT INTO parked (agora, agent, seq, body) VALUES ($1, $2, $3, $4)`,
		t.agora, agent, t.books.LastOutgoing, t.Encode(m))
}

// TakeParked removes and returns an agent's parked messages.
func (t Outbox) TakeParked(agent string) []agora.Message {
	if t.knownEmpty("parked") {
		return nil
	}
	parked := Bodies[agora.Message](t.Tx,
		`SELECT body FROM parked WHERE agora = $1 AND agent = $2 ORDER BY seq`, t.agora, agent)
	if len(parked) > 0 {
		t.Exec(`DELETE FROM parked WHERE agora = $1 AND agent = $2`, t.agora, agent)
	}
	return parked
}

// After returns a Batch of the oldest messages after one that are not yet published.
func (t Outbox) After(after int64, limit int) (messages []OutgoingMessage) {
	var l OutgoingMessage
	t.EachOfBatch([]any{&l.Seq, &l.To, &l.Payload}, limit, func() int {
		messages = append(messages, l)
		return len(l.Payload)
	}, `SELECT seq, agent, body FROM outbox WHERE agora = $1 AND seq > $2 ORDER BY seq`,
		t.agora, max(after, t.published()))
	return messages
}

func (t Outbox) published() int64 {
	return t.Number(`SELECT published FROM agoras WHERE id = $1`, t.agora)
}

// Count returns how many messages are not yet published.
func (t Outbox) Count() int64 {
	return t.Number(`SELECT COUNT(*) FROM outbox WHERE agora = $1 AND seq > `+lastPublished, t.agora)
}

// MarkPublished notes that the broker has taken a message and all earlier ones.
func (t Outbox) MarkPublished(through int64) {
	after := t.published()
	if through <= after {
		return
	}
	const newlyPublished = `agora = $1 AND seq > $2 AND seq <= $3`
	t.Exec(`DELETE FROM outbox WHERE `+newlyPublished+` AND resent`, t.agora, after, through)
	t.Exec(`UPDATE outbox SET at = $4 WHERE `+newlyPublished+` AND at IS NULL`,
		t.agora, after, through, Micros(t.store.Now()))
	t.Exec(`UPDATE agoras SET published = $2 WHERE id = $1`, t.agora, min(through, t.books.LastOutgoing))
}

// Sent is a message in a mailbox.
type Sent struct {
	Seq int64
	agora.Message
}

// Mailbox returns a Batch of the oldest messages that an agent was sent after one.
func (t Outbox) Mailbox(agent string, after int64, limit int) (mail []Sent) {
	var seq int64
	var body []byte
	t.EachOfBatch([]any{&seq, &body}, limit, func() int {
		sent := Sent{Seq: seq}
		t.fail(jsonColumn{&sent.Message}.Scan(body))
		mail = append(mail, sent)
		return len(body)
	}, `SELECT seq, body FROM outbox WHERE agora = $1 AND agent = $2 AND seq > $3 AND NOT resent ORDER BY seq`,
		t.agora, agent, after)
	return mail
}

// Addressees returns the agents that were sent anything after a message.
func (t Outbox) Addressees(after int64) []string {
	return t.agents(`SELECT agent FROM outbox WHERE agora = $1 AND seq > $2`, t.agora, after)
}
