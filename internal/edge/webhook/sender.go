// Package webhook tells the addresses in agora.JSON of what happens on the market, after the Standard Webhooks
// specification.
//
// A turn stores a delivery with the change that causes it, and that is all that the market does. Each webhook has a
// worker of its own here, which reads its queue on snapshots, sends one request at a time, and stores what came of
// several in one write. On a shared database a worker first takes a duty. A request may be sent again after a crash,
// with the same id.
//
// A URL can be a secret. It is never stored, and no text from the network, which could repeat it, leaves this package.
package webhook

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"reflect"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// Options may all be left zero.
type Options struct {
	// Logger gets the failures. Nil means slog.Default().
	Logger *slog.Logger
	// Getenv reads secrets and URLs. Nil means os.Getenv.
	Getenv func(string) string
}

// Sender sends the webhooks of one executor's agoras. It is safe for concurrent use once it has been started.
type Sender struct {
	options   Options
	pace      pace
	attempts  *prometheus.CounterVec
	scheduler *scheduler.Scheduler
	publicURL string

	stop    context.CancelFunc
	running sync.WaitGroup
	tests   keyed.Mutex
}

// New returns a sender that has no executor yet.
func New(o Options) *Sender {
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	return &Sender{options: o, pace: defaultPace, attempts: newAttemptCounter(), stop: func() {}}
}

// Attach returns the context with which to open the executor.
func (s *Sender) Attach(ctx context.Context) context.Context {
	return scheduler.Observe(ctx, func(made *scheduler.Scheduler) { s.scheduler = made })
}

// Start begins to send, and follows reloads. publicURL is where people reach the dashboard, or empty for no links.
func (s *Sender) Start(publicURL string) {
	s.publicURL = publicURL
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	changed, unwatch := s.scheduler.WatchConfigurations()
	workers := map[string]*worker{}
	s.reconcile(ctx, workers)
	s.running.Go(func() {
		defer unwatch()
		for {
			select {
			case <-changed:
				s.reconcile(ctx, workers)
			case <-ctx.Done():
				return
			}
		}
	})
}

// Close cuts off the requests in flight, which are sent again after the next start. Close the executor after it.
func (s *Sender) Close() {
	s.stop()
	s.running.Wait()
}

// reconcile gives each configured webhook a worker, and leaves those that have not changed at work.
func (s *Sender) reconcile(ctx context.Context, workers map[string]*worker) {
	wanted := map[string]hook{}
	for _, m := range s.scheduler.Markets() {
		for _, h := range s.hooksOf(m) {
			wanted[h.place()] = h
		}
	}
	maps.DeleteFunc(workers, func(place string, w *worker) bool {
		h, stays := wanted[place]
		if stays && reflect.DeepEqual(h.Webhook, w.Webhook) {
			return false
		}
		w.halt()
		if !stays {
			w.log.Info("the webhook is no longer configured: its deliveries are kept, and not sent")
		}
		return true
	})
	for place, h := range wanted {
		if workers[place] == nil {
			workers[place] = s.startWorker(ctx, h)
		}
	}
}

func (s *Sender) hooksOf(m *scheduler.Market) (hooks []hook) {
	a := m.Config()
	for _, w := range a.Webhooks {
		hooks = append(hooks, hook{Webhook: w, agora: agora.ID(a.Name), market: m, store: s.scheduler.Store()})
	}
	return hooks
}
