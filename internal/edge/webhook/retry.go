package webhook

import (
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/agora/agora/internal/store"
)

// pace holds the times of sending.
type pace struct {
	// timeout is for a whole request and its answer.
	timeout time.Duration
	// first and longest are the waits before a retry, which double from the one to the other.
	first, longest time.Duration
	// rest follows every failed request, so that a dead endpoint costs little however much waits for it.
	rest time.Duration
	// gather is the least time between batches that are not full. Without it a fast receiver would add
	// a commit, and its sync, to each of the market's.
	gather time.Duration
}

var defaultPace = pace{
	timeout: 15 * time.Second, first: time.Second, longest: 15 * time.Minute,
	rest: time.Second, gather: 200 * time.Millisecond,
}

// longestRetryAfter is the most of a receiver's Retry-After that is honoured.
const longestRetryAfter = time.Hour

// backoff returns the wait after a number of attempts, give or take a fifth.
func (p pace) backoff(attempts int) time.Duration {
	wait := p.first
	for doubled := 1; doubled < attempts && wait < p.longest; doubled++ {
		wait *= 2
	}
	return time.Duration(float64(min(wait, p.longest)) * (0.8 + 0.4*rand.Float64()))
}

// after returns a delivery as an attempt has left it.
func (p pace) after(d store.WebhookDelivery, result attempt, now time.Time) store.WebhookDelivery {
	d.Attempts, d.AttemptedAt, d.Error, d.Body = d.Attempts+1, now, result.failure, nil
	d.Due = now.Add(max(p.backoff(d.Attempts), result.retryAfter))
	switch {
	case result.failure == "":
		d.Status, d.Due, d.Ends = store.DeliveryDelivered, time.Time{}, now
	case result.status == http.StatusGone || result.unsendable || d.Due.After(d.Ends):
		d.Status, d.Due, d.Ends = store.DeliveryFailed, time.Time{}, now
	}
	return d
}
