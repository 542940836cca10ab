package store

import (
	"time"

	"github.com/agora/agora/agora"
)

// Question is a message that a remote seller was sent and may answer.
type Question struct {
	Message agora.Message
	Buyer   string
	Mission int64
	ReplyBy time.Time
	Replies int
}

// Questions are what remote sellers were asked.
type Questions struct{ table }

// Add notes what a seller was asked.
func (t Questions) Add(seller string, q Question) {
	t.Exec(`INSERT INTO questions (agora, seller, id, buyer, mission, reply_by, body) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		t.agora, seller, q.Message.ID, q.Buyer, q.Mission, Micros(q.ReplyBy), t.Encode(q.Message))
}

// Get returns what a seller was asked under an id.
func (t Questions) Get(seller, id string) (q Question, found bool) {
	found = t.One([]any{jsonColumn{&q.Message}, &q.Buyer, &q.Mission, timeColumn{&q.ReplyBy}, &q.Replies},
		`SELECT body, buyer, mission, reply_by, replies FROM questions WHERE agora = $1 AND seller = $2 AND id = $3`, t.agora, seller, id)
	return q, found
}

// CountReply notes that a seller has replied to a question.
func (t Questions) CountReply(seller, id string) {
	t.Exec(`UPDATE questions SET replies = replies + 1 WHERE agora = $1 AND seller = $2 AND id = $3`, t.agora, seller, id)
}

// Handled is a remote agent's message that has taken effect.
type Handled struct {
	Digest  string
	Answers []agora.Message
}

// Inbox remembers remote agents' messages, so that a repeat takes no effect.
type Inbox struct{ table }

// Get returns how an agent's message with an id was dealt with.
func (t Inbox) Get(agent, id string) (h Handled, found bool) {
	found = t.One([]any{&h.Digest, jsonColumn{&h.Answers}}, `SELECT digest, body FROM inbox WHERE agora = $1 AND agent = $2 AND id = $3`, t.agora, agent, id)
	return h, found
}

// Add notes that an agent's message has been taken.
func (t Inbox) Add(agent, id, digest string, at time.Time) {
	t.Exec(`INSERT INTO inbox (agora, agent, id, digest, body, at) VALUES ($1, $2, $3, $4, '[]', $5)`, t.agora, agent, id, digest, Micros(at))
}

// AddAnswer keeps an answer to an agent's message, for when that is repeated.
func (t Inbox) AddAnswer(agent, id string, answer agora.Message) {
	t.Exec(`UPDATE inbox SET body = CASE body WHEN '[]' THEN '[' ELSE substr(body, 1, length(body) - 1) || ',' END || $4
		WHERE agora = $1 AND agent = $2 AND id = $3`, t.agora, agent, id, t.Encode(answer)+"]")
}

// Letter is a message that waits to be published to a remote agent.
type Letter struct {
	Seq     int64
	To      string
	Payload []byte
}

// Outbox holds the messages that have yet to be published.
type Outbox struct{ table }

// Add puts a message in the outbox.
func (t Outbox) Add(to string, m agora.Message) {
	t.books.LastLetter++
	var ageing time.Time
	if m.Action != agora.ActionReceipt {
		ageing = t.store.Now()
	}
	t.Exec(`INSERT INTO outbox (agora, seq, agent, body, at) VALUES ($1, $2, $3, $4, $5)`, t.agora, t.books.LastLetter, to, t.Encode(m), Micros(ageing))
}

// Park keeps the message that was last posted until its agent returns.
func (t Outbox) Park(agent string, m agora.Message) {
	t.Exec(`INSERT INTO parked (agora, agent, seq, body) VALUES ($1, $2, $3, $4)`, t.agora, agent, t.books.LastLetter, t.Encode(m))
}

// TakeParked removes and returns an agent's parked messages.
func (t Outbox) TakeParked(agent string) []agora.Message {
	parked := Bodies[agora.Message](t.Tx, `SELECT body FROM parked WHERE agora = $1 AND agent = $2 ORDER BY seq`, t.agora, agent)
	if len(parked) > 0 {
		t.Exec(`DELETE FROM parked WHERE agora = $1 AND agent = $2`, t.agora, agent)
	}
	return parked
}

// After returns a Batch of the oldest letters in the outbox after one.
func (t Outbox) After(after int64, limit int) (letters []Letter) {
	var l Letter
	t.eachOfBatch([]any{&l.Seq, &l.To, &l.Payload}, limit, func() int {
		letters = append(letters, l)
		return len(l.Payload)
	}, `SELECT seq, agent, body FROM outbox WHERE agora = $1 AND seq > $2 ORDER BY seq`, t.agora, after)
	return letters
}

// Count returns how many letters wait in the outbox.
func (t Outbox) Count() int64 {
	return t.Number(`SELECT COUNT(*) FROM outbox WHERE agora = $1`, t.agora)
}

// DeleteThrough empties the outbox up to and including a letter.
func (t Outbox) DeleteThrough(through int64) {
	t.Exec(`DELETE FROM outbox WHERE agora = $1 AND seq <= $2`, t.agora, through)
}
