package store

import (
	"crypto/rand"
	"encoding/json"
	"time"
)

const (
	// KeptDeliveries is how many deliveries a webhook keeps. A new one pushes out the oldest.
	KeptDeliveries = 10_000
	// RetryWindow is how long a delivery is tried.
	RetryWindow = 72 * time.Hour
)

// The statuses of a delivery.
const (
	DeliveryPending   = "pending"
	DeliveryDelivered = "delivered"
	DeliveryFailed    = "failed"
)

// WebhookEvent is what a webhook is told.
type WebhookEvent struct {
	Type string `json:"type"`
	// Timestamp is real time.
	Timestamp time.Time `json:"timestamp"`
	// Agora is an id. Buyer and Owner are names.
	Agora    string          `json:"agora"`
	Buyer    string          `json:"buyer,omitempty"`
	Owner    string          `json:"owner,omitempty"`
	Currency string          `json:"currency"`
	Data     json.RawMessage `json:"data"`
}

// WebhookDelivery is one event on its way to one webhook.
type WebhookDelivery struct {
	Seq              int64
	ID, Type, Status string
	Attempts         int
	// Error says why the last attempt failed.
	Error           string
	At, AttemptedAt time.Time
	// Due is zero unless it waits for a retry.
	Due time.Time
	// Ends is when a pending delivery is given up, and when any other came to its end.
	Ends time.Time
	// Body is a WebhookEvent. Only Next fills it in.
	Body []byte
}

// NewDeliveryID returns an id that no other delivery has, even after a restore.
func NewDeliveryID() string { return "msg_" + rand.Text() }

// WebhookQueue holds the deliveries of one webhook.
type WebhookQueue struct {
	tx             *Tx
	agora, webhook string
}

// WebhookQueue returns the queue with a key.
func (tx *Tx) WebhookQueue(agoraID, key string) WebhookQueue { return WebhookQueue{tx, agoraID, key} }

const inQueue = ` WHERE agora = $1 AND webhook = $2`

// Add stores a delivery, in a time that does not grow with the queue.
func (q WebhookQueue) Add(event WebhookEvent) {
	seq := q.tx.Number(`INSERT INTO webhooks (agora, webhook, last_seq, dropped, disabled) VALUES ($1, $2, 1, 0, FALSE)
		ON CONFLICT (agora, webhook) DO UPDATE SET last_seq = webhooks.last_seq + 1 RETURNING last_seq`,
		q.agora, q.webhook)
	q.tx.Exec(`INSERT INTO webhook_deliveries
		(agora, webhook, seq, id, type, status, attempts, error, at, due_at, ends_at, body)
		VALUES ($1, $2, $3, $4, $5, $6, 0, '', $7, 0, $8, $9)`,
		q.agora, q.webhook, seq, NewDeliveryID(), event.Type, DeliveryPending,
		Micros(event.Timestamp), Micros(event.Timestamp.Add(RetryWindow)), q.tx.Encode(event))
	if seq <= KeptDeliveries {
		return
	}
	var status string
	found := q.tx.One([]any{&status}, `DELETE FROM webhook_deliveries`+inQueue+` AND seq = $3 RETURNING status`,
		q.agora, q.webhook, seq-KeptDeliveries)
	if found && status != DeliveryDelivered {
		q.tx.Exec(`UPDATE webhooks SET dropped = dropped + 1`+inQueue, q.agora, q.webhook)
	}
}

// WebhookPause says why nothing is sent to a webhook. The zero value is none.
type WebhookPause struct {
	Disabled bool
	Until    time.Time
}

// State returns how many undelivered events were ever pushed out, and the webhook's pause.
func (q WebhookQueue) State() (dropped int64, pause WebhookPause) {
	q.tx.One([]any{&dropped, &pause.Disabled, Time(&pause.Until)},
		`SELECT dropped, disabled, rest_until FROM webhooks`+inQueue, q.agora, q.webhook)
	return dropped, pause
}

// SetPause stops or resumes the sending.
func (q WebhookQueue) SetPause(pause WebhookPause) {
	q.tx.Exec(`UPDATE webhooks SET disabled = $3, rest_until = $4`+inQueue,
		q.agora, q.webhook, pause.Disabled, Micros(pause.Until))
}

// Count returns how many deliveries have a status.
func (q WebhookQueue) Count(status string) int64 {
	return q.tx.Number(`SELECT COUNT(*) FROM webhook_deliveries`+inQueue+` AND status = $3`, q.agora, q.webhook, status)
}

const deliveryColumns = `seq, id, type, status, attempts, error, at, attempted_at, NULLIF(due_at, 0), ends_at`

func (d *WebhookDelivery) targets() []any {
	return []any{
		&d.Seq, &d.ID, &d.Type, &d.Status, &d.Attempts, &d.Error,
		Time(&d.At), Time(&d.AttemptedAt), Time(&d.Due), Time(&d.Ends),
	}
}

// Next returns a Batch of pending deliveries: first the new ones in order, and then the others as they fall due.
func (q WebhookQueue) Next(limit int) (deliveries []WebhookDelivery) {
	var d WebhookDelivery
	q.tx.EachOfBatch(append(d.targets(), &d.Body), limit, func() int {
		deliveries = append(deliveries, d)
		return len(d.Body)
	}, `SELECT `+deliveryColumns+`, body FROM webhook_deliveries`+inQueue+` AND status = $3 ORDER BY due_at, seq`,
		q.agora, q.webhook, DeliveryPending)
	return deliveries
}

// Before returns the deliveries before the one with a number, newest first. An empty status stands for any.
func (q WebhookQueue) Before(seq int64, status string, limit int) (deliveries []WebhookDelivery) {
	var d WebhookDelivery
	q.tx.Each(d.targets(), func() { deliveries = append(deliveries, d) },
		`SELECT `+deliveryColumns+` FROM webhook_deliveries`+inQueue+` AND seq < $3 AND $4 IN ('', status)
		ORDER BY seq DESC LIMIT $5`, q.agora, q.webhook, seq, status, limit)
	return deliveries
}

// Find returns the delivery with an id. It scans the queue, so call it on a snapshot.
func (q WebhookQueue) Find(id string) (d WebhookDelivery, found bool) {
	found = q.tx.One(d.targets(), `SELECT `+deliveryColumns+` FROM webhook_deliveries`+inQueue+` AND id = $3`,
		q.agora, q.webhook, id)
	return d, found
}

// Record stores what came of an attempt.
func (q WebhookQueue) Record(d WebhookDelivery) {
	q.tx.Exec(`UPDATE webhook_deliveries SET status = $4, attempts = $5, error = $6, attempted_at = $7,
		due_at = COALESCE(CAST($8 AS BIGINT), 0), ends_at = $9`+inQueue+` AND seq = $3`,
		q.agora, q.webhook, d.Seq, d.Status, d.Attempts, d.Error, Micros(d.AttemptedAt), Micros(d.Due), Micros(d.Ends))
}

// Requeue makes a delivery due at once, with a new RetryWindow.
func (q WebhookQueue) Requeue(seq int64, now time.Time) {
	q.tx.Exec(`UPDATE webhook_deliveries SET status = $4, due_at = 0, ends_at = $5`+inQueue+` AND seq = $3`,
		q.agora, q.webhook, seq, DeliveryPending, Micros(now.Add(RetryWindow)))
}

// LastError returns why a delivery that waits for a retry, or else one that was given up, has failed.
func (q WebhookQueue) LastError() (text string) {
	const query = `SELECT error FROM webhook_deliveries` + inQueue + ` AND status = $3
		ORDER BY due_at DESC, seq DESC LIMIT 1`
	q.tx.One([]any{&text}, query, q.agora, q.webhook, DeliveryPending)
	if text == "" {
		q.tx.One([]any{&text}, query, q.agora, q.webhook, DeliveryFailed)
	}
	return text
}

// WebhookMark changes whenever a webhook gets a delivery, or its pause is set.
type WebhookMark struct{ lastSeq, restUntil int64 }

// WebhookMarks returns those of an agora's webhooks, by key.
func (tx *Tx) WebhookMarks(agoraID string) map[string]WebhookMark {
	marks := map[string]WebhookMark{}
	var key string
	var mark WebhookMark
	tx.Each([]any{&key, &mark.lastSeq, &mark.restUntil}, func() { marks[key] = mark },
		`SELECT webhook, last_seq, COALESCE(rest_until, 0) FROM webhooks WHERE agora = $1`, agoraID)
	return marks
}
