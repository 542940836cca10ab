package webhook

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/agora/agora/internal/runtime/duty"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
)

const (
	// A batch is the attempts that share one write. Its limits also bound what a crash has sent again.
	batchSize = 64
	batchTime = 250 * time.Millisecond
	// idleLook is how often a worker looks without a signal, which a commit whose answer was lost does not give.
	idleLook = time.Minute
	// logInterval keeps a dead endpoint from filling the log.
	logInterval = time.Minute
)

// worker sends the deliveries of one webhook.
type worker struct {
	hook
	sender   *Sender
	endpoint *endpoint
	log      *slog.Logger
	// halt ends the worker and waits for that.
	halt func()

	failing bool
	// dropped is the queue's count as last logged, or -1 before the first look.
	dropped int64
	// logged holds when each message was last written.
	logged map[string]time.Time
}

func (s *Sender) startWorker(ctx context.Context, h hook) *worker {
	w := &worker{
		hook: h, sender: s, log: s.options.Logger.With("agora", h.agora, "webhook", h.ID),
		halt: func() {}, dropped: -1, logged: map[string]time.Time{},
	}
	var err error
	w.endpoint, err = newEndpoint(h.Webhook, s.options.Getenv, s.pace.timeout)
	if err != nil {
		w.log.Error("the webhook cannot be sent, and its deliveries wait", "error", err)
		return w
	}
	for _, warning := range w.endpoint.warnings {
		w.log.Warn(warning)
	}
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	w.halt = func() {
		cancel()
		<-ended
	}
	s.running.Go(func() {
		defer close(ended)
		defer w.endpoint.close()
		if h.store.Shared() {
			w.workOnDuty(ctx)
		} else {
			w.work(ctx)
		}
	})
	return w
}

// workOnDuty works whenever no other server does.
func (w *worker) workOnDuty(ctx context.Context) {
	duties := duty.NewRoster(w.store)
	for {
		held, err := duties.Take(ctx, "webhook/"+w.place(), 0)
		w.logDatabaseError(ctx, err)
		if held != nil {
			w.dropped = -1
			w.work(held)
			held.Release()
		}
		if !timing.Sleep(ctx, max(duty.Poll, w.store.Lease/4)) {
			return
		}
	}
}

func (w *worker) work(ctx context.Context) {
	added, stop := w.market.WatchDeliveries(w.Key())
	defer stop()
	for ctx.Err() == nil {
		due, wait, err := w.due(ctx)
		switch {
		case err != nil:
			w.logDatabaseError(ctx, err)
			timing.Sleep(ctx, w.sender.pace.rest)
		case len(due) > 0:
			began := time.Now()
			w.sendBatch(ctx, due)
			if len(due) < batchSize {
				timing.Sleep(ctx, w.sender.pace.gather-time.Since(began))
			}
		default:
			select {
			case <-added:
			case <-time.After(wait):
			case <-ctx.Done():
			}
		}
	}
}

// due returns the deliveries to send now, or else how long to wait for the next.
func (w *worker) due(ctx context.Context) (due []store.WebhookDelivery, wait time.Duration, err error) {
	var dropped int64
	var pause store.WebhookPause
	now := w.store.Now()
	err = w.read(ctx, func(q store.WebhookQueue) {
		dropped, pause = q.State()
		if !pause.Disabled && !pause.Until.After(now) {
			due = q.Next(batchSize)
		}
	})
	if err != nil {
		return nil, 0, err
	}
	w.noteDropped(dropped)
	if pause.Until.After(now) {
		return nil, min(pause.Until.Sub(now), idleLook), nil
	}
	for i, d := range due {
		if d.Due.After(now) {
			return due[:i], min(d.Due.Sub(now), idleLook), nil
		}
	}
	return due, idleLook, nil
}

// sendBatch stops at the first failure, after which the endpoint is left alone for a while.
func (w *worker) sendBatch(ctx context.Context, due []store.WebhookDelivery) {
	var done []store.WebhookDelivery
	var pause store.WebhookPause
	began := time.Now()
	for _, d := range due {
		result := w.send(ctx, d)
		if result.failure != "" && ctx.Err() != nil {
			break // it was cut off here, which is no fault of the receiver's
		}
		d = w.sender.pace.after(d, result, w.store.Now())
		done = append(done, d)
		w.noteAttempt(d)
		if result.failure != "" {
			pause.Until = d.AttemptedAt.Add(max(w.sender.pace.rest, result.retryAfter))
			pause.Disabled = result.status == http.StatusGone
			break
		}
		if time.Since(began) > batchTime {
			break
		}
	}
	w.record(ctx, done, pause)
}

func (w *worker) send(ctx context.Context, d store.WebhookDelivery) attempt {
	var event store.WebhookEvent
	var body []byte
	err := json.Unmarshal(d.Body, &event)
	if err == nil {
		body, err = render(w.Format, event, w.sender.publicURL)
	}
	if err != nil {
		return attempt{failure: "the stored event cannot be read", unsendable: true}
	}
	return w.endpoint.post(ctx, d.ID, body)
}

// record tries until it succeeds, since to go on would send the same deliveries again for as long as a disk is full.
func (w *worker) record(ctx context.Context, done []store.WebhookDelivery, pause store.WebhookPause) {
	for len(done) > 0 {
		// What was sent is also recorded by a server that is stopping.
		writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.ProbeTimeout)
		err := w.write(writing, func(_ *store.Tx, q store.WebhookQueue) {
			for _, d := range done {
				q.Record(d)
			}
			if !pause.Until.IsZero() {
				q.SetPause(pause)
			}
		})
		cancel()
		w.logDatabaseError(ctx, err)
		if err == nil || !timing.Sleep(ctx, w.sender.pace.rest) {
			return
		}
	}
}
