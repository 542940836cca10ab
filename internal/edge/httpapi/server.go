// Package httpapi serves an executor over REST. It holds no rules of the market:
// it reads requests, calls the executor and writes what that returns.
package httpapi

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/edge/webhook"
)

// Options are what the handler needs besides an executor. All may be left zero.
type Options struct {
	// Version is shown in the index and the OpenAPI document.
	Version string
	// Logger gets the server's errors. Nil means slog.Default().
	Logger *slog.Logger
	// Ready says why MQTT is not ready.
	Ready func() error
	// Broker is where agents are told to connect over MQTT.
	Broker Broker
	// Access has the tokens. Nil means that none has ever existed.
	Access *access.Keeper
	// Metrics are served at /metrics. Nil means none.
	Metrics prometheus.Gatherer
	// Origins are the other sites whose pages may call, as ParseOrigin returns them.
	Origins []string
	// Limits are those on agents' messages, which the MQTT bridge has too. Nil means the default ones.
	Limits *mailbox.Limits
	// Webhooks is the sender of the executor's webhooks. Nil means that none is sent, or shown.
	Webhooks *webhook.Sender
}

type server struct {
	Options
	executor  *executor.Executor
	mailboxes *mailbox.Mailboxes
	router    *chi.Mux
	api       huma.API
	// verbs holds the verb of each route, by method and path pattern.
	verbs map[string]access.Verb
	feeds feeds

	bodyTimeout  time.Duration
	keepAlive    time.Duration
	stallTimeout time.Duration
}

// New returns the handler of all routes. Event streams and waiting calls end with
// their request's context, or when the executor is closed.
func New(e *executor.Executor, o Options) http.Handler { return newServer(e, o).router }

func newServer(e *executor.Executor, o Options) *server {
	o.Version, o.Logger = cmp.Or(o.Version, "dev"), cmp.Or(o.Logger, slog.Default())
	s := &server{
		Options: o, executor: e, mailboxes: mailbox.New(e, o.Limits), router: chi.NewRouter(),
		feeds:       feeds{byAgora: map[string]*feed{}},
		bodyTimeout: 30 * time.Second, keepAlive: 15 * time.Second, stallTimeout: 30 * time.Second,
	}
	s.router.Use(noSniff, s.recoverPanics, s.limitBodyTime)
	s.router.Use(s.keepPagesOut, s.shareWithListedOrigins, s.authenticate)
	s.router.Use(s.bufferBody, guardPrivilegedKeys, speakJSON, middleware.GetHead)
	s.router.NotFound(noRoute)
	s.router.MethodNotAllowed(s.wrongMethod)
	s.api = humachi.New(s.router, apiConfig(o.Version))
	s.api.UseMiddleware(checkQuery)

	s.addProbes()
	s.addMetrics()
	s.addAgoras()
	s.addConversations()
	s.addAgents()
	s.addTokens()
	s.addReadings()
	s.addSettings()
	s.addMailboxes()
	s.addMCP()
	s.addReload()
	s.addReceipts()
	s.addApprovals()
	s.addOwners()
	s.addWebhooks()
	s.addOrders()
	s.addAuctions()
	s.addPriceLists()
	s.addBroker()
	s.addScore()
	s.addEvents()
	s.addEvaluations()
	s.addExpressions()
	s.addCode()
	s.addSchemaFiles()
	s.addDashboard()
	s.addOpenAPI()
	s.verbs = verbsByRoute(s.api.OpenAPI())
	return s
}

// body is a response that is only a JSON value.
type body[T any] struct{ Body T }

// noContent is a response without a body.
type noContent struct{}

func reply[T any](value T, err error) (*body[T], error) { return &body[T]{value}, err }

// route adds an operation whose errors become problems and which, if it is a
// POST, takes an Idempotency-Key.
func route[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (*O, error)) {
	if op.Method == http.MethodPost {
		op.Parameters = append(op.Parameters, idempotencyParameter())
		op.Middlewares = append(op.Middlewares, s.idempotent)
	}
	register(s, op, handle)
}

func register[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (*O, error)) {
	// bufferBody has read the body already, within limits of its own.
	op.MaxBodyBytes, op.BodyReadTimeout = -1, -1
	huma.Register(s.api, op, func(ctx context.Context, input *I) (*O, error) {
		output, err := handle(ctx, input)
		if err != nil {
			return nil, s.problemOf(ctx, op.OperationID, err)
		}
		return output, nil
	})
}
