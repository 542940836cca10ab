package llm

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/internal/timing"
)

// Model is a configured model. It is safe for concurrent use.
type Model struct {
	config     Config
	transport  *http.Transport
	slots      chan struct{} // holds a value for each call in flight
	refused    atomic.Uint32 // the features that the server is known to refuse
	truncation truncationWatch
	sleep      func(context.Context, time.Duration)
}

// New returns the model that c describes, or the error of [Config.Validate]. It contacts nothing and reads no key.
func New(c Config) (*Model, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	c = c.withDefaults()
	return &Model{
		config:    c,
		transport: newTransport(c.MaxInFlight),
		slots:     make(chan struct{}, c.MaxInFlight),
		sleep:     func(ctx context.Context, wait time.Duration) { timing.Sleep(ctx, wait) },
	}, nil
}

// newTransport keeps a connection for each call in flight, where the default would keep two.
func newTransport(connections int) *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: connections,
		MaxConnsPerHost:     connections,
	}
}

// Config returns the model's configuration with the defaults filled in.
func (m *Model) Config() Config { return m.config.withDefaults() }

// Evaluate asks the model for one reply, waiting for its turn if MaxInFlight calls are under way.
//
// Rate limits, server errors, time-outs, lost connections and replies with no message are retried with backoff.
// A parameter that the server refuses is dropped or swapped, at no cost in retries, and stays so for later calls.
// A reply that is blank or cut off is a result, not an error: its tokens were spent.
//
// An error gives the cause and what to fix. It wraps ctx.Err() if ctx ended the call, and no context error otherwise.
func (m *Model) Evaluate(ctx context.Context, r Request) (Result, error) {
	if err := r.validate(); err != nil {
		return Result{}, err
	}
	return m.ask(ctx, question{Request: r, config: m.config}, *m.config.Retries)
}

// Cost prices a number of tokens, with no discount for cached ones. It reports false if there are no prices.
func (m *Model) Cost(promptTokens, responseTokens int) (decimal.Decimal, bool) {
	if m.config.InputPrice.IsZero() && m.config.OutputPrice.IsZero() {
		return decimal.Zero, false
	}
	input := m.config.InputPrice.Mul(decimal.NewFromInt(int64(promptTokens)))
	output := m.config.OutputPrice.Mul(decimal.NewFromInt(int64(responseTokens)))
	return input.Add(output).Shift(-6), true
}

// Close drops idle connections. The model stays usable.
func (m *Model) Close() { m.transport.CloseIdleConnections() }

// errorf says which model an error is about.
func (m *Model) errorf(format string, args ...any) error {
	return fmt.Errorf("model %q at %s: %w", m.config.Model, m.config.BaseURL, fmt.Errorf(format, args...))
}

// Evaluation asks the model that c describes for a free-text reply to the four parts of a prompt.
func Evaluation(ctx context.Context, c Config, system, agora, task, memory string) (Result, error) {
	m, err := New(c)
	if err != nil {
		return Result{}, err
	}
	defer m.Close()
	return m.Evaluate(ctx, Request{Prompt: Prompt{System: system, Agora: agora, Task: task, Memory: memory}})
}
