package webhook

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/internal/store"
)

var (
	deliveriesMetric = prometheus.NewDesc("agora_webhook_deliveries",
		"Stored deliveries, by status: pending or failed.", []string{"agora", "webhook", "status"}, nil)
	droppedMetric = prometheus.NewDesc("agora_webhook_dropped_total",
		"Undelivered events that a full backlog has pushed out.", []string{"agora", "webhook"}, nil)
)

func newAttemptCounter() *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "agora_webhook_attempts_total", Help: "Requests of this server, by outcome: delivered, retried or failed.",
	}, []string{"agora", "webhook", "outcome"})
}

// Describe implements [prometheus.Collector].
func (s *Sender) Describe(descriptions chan<- *prometheus.Desc) {
	s.attempts.Describe(descriptions)
	descriptions <- deliveriesMetric
	descriptions <- droppedMetric
}

// Collect implements [prometheus.Collector]. It leaves out what the database cannot tell.
func (s *Sender) Collect(values chan<- prometheus.Metric) {
	s.attempts.Collect(values)
	ctx, cancel := context.WithTimeout(context.Background(), store.ProbeTimeout)
	defer cancel()
	for _, m := range s.scheduler.Markets() {
		for _, h := range s.hooksOf(m) {
			status, err := s.statusOf(ctx, h)
			if err != nil {
				return
			}
			counts := map[string]int64{store.DeliveryPending: status.Pending, store.DeliveryFailed: status.Failed}
			for name, n := range counts {
				values <- prometheus.MustNewConstMetric(deliveriesMetric, prometheus.GaugeValue, float64(n), h.agora, h.ID, name)
			}
			dropped := float64(status.Dropped)
			values <- prometheus.MustNewConstMetric(droppedMetric, prometheus.CounterValue, dropped, h.agora, h.ID)
		}
	}
}
