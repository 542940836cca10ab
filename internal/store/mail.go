package store

import (
	"encoding/json"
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
		`SELECT body, buyer, mission, reply_by, replies FROM questions WHERE agora = $1 AND seller = $2 AND id = $3`,
		t.agora, seller, id)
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
	found = t.One([]any{&h.Digest, jsonColumn{&h.Answers}},
		`SELECT digest, body FROM inbox WHERE agora = $1 AND agent = $2 AND id = $3`, t.agora, agent, id)
	return h, found
}

// Unsettled returns the ids of an agent's messages that have had no answer, or only the one that a purchase is held.
func (t Inbox) Unsettled(agent string) (ids []string) {
	var id string
	var body []byte
	t.Each([]any{&id, &body}, func() {
		var answers []struct{ Code agora.Code }
		if json.Unmarshal(body, &answers) == nil && (len(answers) == 0 || answers[len(answers)-1].Code == agora.CodeHeld) {
			ids = append(ids, id)
		}
	}, `SELECT id, body FROM inbox WHERE agora = $1 AND agent = $2 AND (body = '[]' OR body LIKE '%"held"%')
		ORDER BY at, id`, t.agora, agent)
	return ids
}

// inboxRow is a message that has just been taken. answers is their JSON, with commas between.
type inboxRow struct {
	agora, agent, id, digest, answers string
	at                                time.Time
}

// Add notes that an agent's message has been taken. Its row waits, since most are answered in the same write.
func (t Inbox) Add(agent, id, digest string, at time.Time) {
	t.writeReceived()
	t.deferred.received = &inboxRow{agora: t.agora, agent: agent, id: id, digest: digest, at: at}
}

func (tx *Tx) writeReceived() {
	if row := tx.deferred.received; row != nil {
		tx.deferred.received = nil
		tx.execute(`INSERT INTO inbox (agora, agent, id, digest, body, at) VALUES ($1, $2, $3, $4, $5, $6)`,
			row.agora, row.agent, row.id, row.digest, "["+row.answers+"]", Micros(row.at))
	}
}

// addAnswer keeps the JSON of an answer to an agent's message, for when that is repeated.
func (t Inbox) addAnswer(agent, id, body string) {
	if row := t.deferred.received; row != nil && row.agora == t.agora && row.agent == agent && row.id == id {
		answered := *row
		if answered.answers != "" {
			answered.answers += ","
		}
		answered.answers += body
		t.deferred.received = &answered
		return
	}
	t.Exec(`UPDATE inbox SET body = CASE body WHEN '[]' THEN '[' ELSE substr(body, 1, length(body) - 1) || ',' END || $4
		WHERE agora = $1 AND agent = $2 AND id = $3`, t.agora, agent, id, body+"]")
}

// Forget lets an agent use the ids of its earlier messages again.
func (t Inbox) Forget(agent string) {
	t.Exec(`DELETE FROM inbox WHERE agora = $1 AND agent = $2`, t.agora, agent)
}
