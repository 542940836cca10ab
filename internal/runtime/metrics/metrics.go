// Package metrics holds what an executor tells Prometheus. Every label comes from
// the configuration or from a fixed list, so no agent can multiply the series.
package metrics

import (
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/llm"
)

// Metrics are one executor's. They count what this server did, since it started.
type Metrics struct {
	Steps, Refusals, Receipts, Damaged *prometheus.CounterVec
	DatabaseFailures                   prometheus.Counter

	modelSeconds *prometheus.HistogramVec
	modelTokens  *prometheus.CounterVec
}

// New returns metrics that nobody collects yet.
func New() *Metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &Metrics{
		Steps:    counter("agora_steps_total", "Evaluation steps that were stored.", "agora"),
		Refusals: counter("agora_refusals_total", "ERROR messages of the market, by code.", "agora", "code"),
		Receipts: counter("agora_receipts_total", "Purchases that were settled.", "agora"),
		Damaged:  counter("agora_damaged_conversations_total", "Conversations that were set aside.", "agora"),
		DatabaseFailures: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "agora_database_failures_total", Help: "Writes that the database failed.",
		}),
		modelTokens: counter("agora_model_tokens_total", "Tokens of model calls, by kind: prompt or response.",
			"model", "kind"),
		modelSeconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "agora_model_seconds",
			Help:    "Time of a model call with its retries and its wait for a turn, by outcome: ok or fault.",
			Buckets: prometheus.ExponentialBuckets(0.025, 2, 14),
		}, []string{"model", "outcome"}),
	}
}

// Register has the metrics collected, with the backlogs as they are at each scrape.
func (m *Metrics) Register(r prometheus.Registerer, read ReadBacklogs) error {
	var errs []error
	for _, c := range []prometheus.Collector{
		m.Steps, m.Refusals, m.Receipts, m.Damaged, m.DatabaseFailures, m.modelSeconds, m.modelTokens, read,
	} {
		errs = append(errs, r.Register(c))
	}
	return errors.Join(errs...)
}

// ModelCall notes a call that has ended.
func (m *Metrics) ModelCall(model string, took time.Duration, result llm.Result, err error) {
	outcome := "ok"
	if err != nil {
		outcome = "fault"
	}
	m.modelSeconds.WithLabelValues(model, outcome).Observe(took.Seconds())
	m.modelTokens.WithLabelValues(model, "prompt").Add(float64(max(result.PromptTokens, 0)))
	m.modelTokens.WithLabelValues(model, "response").Add(float64(max(result.ResponseTokens, 0)))
}
