package webhook

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// CodeNotFound refuses a webhook or a delivery that does not exist, or is another owner's.
const CodeNotFound agora.Code = "not_found"

// requeueBatch keeps a transaction short, since the market's steps wait behind it.
const requeueBatch = 100

// Scope is the webhooks that a caller may see: all of an agora's, or with an Owner only that owner's own.
type Scope struct{ Agora, Owner string }

// Status is a webhook without its address.
type Status struct {
	ID        string   `json:"id" doc:"The id of its name, or else a digest of its address, owner and format."`
	Events    []string `json:"events"`
	Owner     string   `json:"owner,omitempty"`
	Format    string   `json:"format" enum:"json,slack"`
	Signed    bool     `json:"signed"`
	Fault     string   `json:"fault,omitempty" doc:"Why this server cannot send it, such as a missing secret."`
	Disabled  bool     `json:"disabled" doc:"Its receiver has answered 410. A retry or a successful test enables it."`
	Pending   int64    `json:"pending"`
	Failed    int64    `json:"failed" doc:"Deliveries that were given up."`
	Dropped   int64    `json:"dropped" doc:"Undelivered events that a full backlog has ever pushed out."`
	LastError string   `json:"lastError,omitempty" doc:"Why a delivery that is pending or was given up has failed."`
}

// Delivery is one event on its way to one webhook.
type Delivery struct {
	ID          string    `json:"id" doc:"The header webhook-id of each of its requests."`
	Type        string    `json:"type" example:"approval.pending"`
	Status      string    `json:"status" enum:"pending,delivered,failed"`
	At          time.Time `json:"at" doc:"When the event happened, in real time."`
	Attempts    int       `json:"attempts"`
	LastAttempt time.Time `json:"lastAttempt,omitzero"`
	NextAttempt time.Time `json:"nextAttempt,omitzero"`
	Error       string    `json:"error,omitempty" doc:"Why the last attempt failed."`
}

func deliveryOf(d store.WebhookDelivery) Delivery {
	return Delivery{
		ID: d.ID, Type: d.Type, Status: d.Status, At: d.At, Attempts: d.Attempts,
		LastAttempt: d.AttemptedAt, NextAttempt: d.Due, Error: d.Error,
	}
}

// TestResult is what came of a test.
type TestResult struct {
	Delivered bool   `json:"delivered"`
	Status    int    `json:"status,omitempty" doc:"The HTTP status of the receiver's answer."`
	Error     string `json:"error,omitempty"`
}

// visible returns none for a nil sender.
func (s *Sender) visible(scope Scope) []hook {
	if s == nil {
		return nil
	}
	m := s.scheduler.Markets()[agora.ID(scope.Agora)]
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(s.hooksOf(m), func(h hook) bool {
		return scope.Owner != "" && agora.ID(scope.Owner) != agora.ID(h.Owner)
	})
}

func (s *Sender) find(scope Scope, id string) (hook, error) {
	for _, h := range s.visible(scope) {
		if h.ID == agora.ID(id) {
			return h, nil
		}
	}
	return hook{}, agora.Errorf(CodeNotFound, "there is no webhook %.80q on the agora %s", id, scope.Agora)
}

// List returns the webhooks in the order of the configuration.
func (s *Sender) List(ctx context.Context, scope Scope) ([]Status, error) {
	all := []Status{}
	for _, h := range s.visible(scope) {
		status, err := s.statusOf(ctx, h)
		if err != nil {
			return nil, err
		}
		all = append(all, status)
	}
	return all, nil
}

func (s *Sender) statusOf(ctx context.Context, h hook) (Status, error) {
	status := Status{ID: h.ID, Events: h.Events, Owner: h.Owner, Format: h.Format, Signed: h.SecretEnv != ""}
	if _, err := Check(h.Webhook, s.options.Getenv); err != nil {
		status.Fault = err.Error()
	}
	err := h.read(ctx, func(q store.WebhookQueue) {
		dropped, pause := q.State()
		status.Dropped, status.Disabled = dropped, pause.Disabled
		status.Pending, status.Failed = q.Count(store.DeliveryPending), q.Count(store.DeliveryFailed)
		status.LastError = q.LastError()
	})
	return status, err
}

// Deliveries returns a page of a webhook's deliveries, newest first, and the cursor of the next, if there is one.
// An empty status stands for any.
func (s *Sender) Deliveries(
	ctx context.Context, scope Scope, id, status, cursor string, limit int,
) (page []Delivery, next *string, _ error) {
	h, err := s.find(scope, id)
	if err != nil {
		return nil, nil, err
	}
	before := int64(math.MaxInt64)
	if cursor != "" {
		before, err = strconv.ParseInt(cursor, 10, 64)
	}
	if err != nil {
		return nil, nil, agora.Errorf(agora.CodeInvalid, `cursor: %.40q is not the "next" of an earlier page`, cursor)
	}
	var stored []store.WebhookDelivery
	err = h.read(ctx, func(q store.WebhookQueue) { stored = q.Before(before, status, limit+1) })
	if len(stored) > limit {
		stored, next = stored[:limit], new(strconv.FormatInt(stored[limit-1].Seq, 10))
	}
	page = make([]Delivery, len(stored))
	for i, d := range stored {
		page[i] = deliveryOf(d)
	}
	return page, next, err
}

// Retry has a delivery sent again at once, with the same id, whatever its status.
func (s *Sender) Retry(ctx context.Context, scope Scope, id, deliveryID string) (Delivery, error) {
	h, err := s.find(scope, id)
	if err != nil {
		return Delivery{}, err
	}
	var d store.WebhookDelivery
	var found bool
	err = h.read(ctx, func(q store.WebhookQueue) { d, found = q.Find(deliveryID) })
	if err != nil {
		return Delivery{}, err
	}
	if !found {
		return Delivery{}, agora.Errorf(CodeNotFound, "the webhook %s has no delivery %.80q", h.ID, deliveryID)
	}
	d.Status, d.Due = store.DeliveryPending, time.Time{}
	return deliveryOf(d), h.resume(ctx, d)
}

// RetryAll has all that is not delivered sent at once, and returns how many deliveries that are.
func (s *Sender) RetryAll(ctx context.Context, scope Scope, id string) (int, error) {
	h, err := s.find(scope, id)
	if err != nil {
		return 0, err
	}
	var undelivered []store.WebhookDelivery
	err = h.read(ctx, func(q store.WebhookQueue) { undelivered = q.Before(math.MaxInt64, "", store.KeptDeliveries) })
	if err != nil {
		return 0, err
	}
	undelivered = slices.DeleteFunc(undelivered, func(d store.WebhookDelivery) bool {
		return d.Status == store.DeliveryDelivered
	})
	if len(undelivered) == 0 {
		return 0, h.resume(ctx)
	}
	slices.Reverse(undelivered)
	for batch := range slices.Chunk(undelivered, requeueBatch) {
		if err := h.resume(ctx, batch...); err != nil {
			return 0, err
		}
	}
	return len(undelivered), nil
}

// Test sends the event webhook.test once, from this server, and waits for the answer. It is not stored.
// A webhook takes one test at a time.
func (s *Sender) Test(ctx context.Context, scope Scope, id string) (TestResult, error) {
	h, err := s.find(scope, id)
	if err != nil {
		return TestResult{}, err
	}
	unlock, err := s.tests.Lock(ctx, h.place())
	if err != nil {
		return TestResult{}, err
	}
	defer unlock()
	e, err := newEndpoint(h.Webhook, s.options.Getenv, s.pace.timeout)
	if err != nil {
		return TestResult{Error: err.Error()}, nil
	}
	defer e.close()
	data, _ := json.Marshal(map[string]string{"webhook": h.ID}) // it holds only text
	body, err := render(h.Format, store.WebhookEvent{
		Type: testEvent, Timestamp: h.store.Now().UTC(), Agora: h.agora, Owner: h.Owner,
		Currency: h.market.Config().Rules.Currency.String(), Data: data,
	}, s.publicURL)
	if err != nil {
		return TestResult{}, err
	}
	result := e.post(ctx, store.NewDeliveryID(), body)
	if result.failure != "" {
		return TestResult{Status: result.status, Error: result.failure}, ctx.Err()
	}
	return TestResult{Delivered: true, Status: result.status}, h.resume(ctx)
}
