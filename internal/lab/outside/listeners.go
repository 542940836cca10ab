package outside

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/broker"
	"github.com/agora/agora/internal/edge/httpapi"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/edge/mqttapi"
	"github.com/agora/agora/internal/store"
)

const (
	anyLoopbackPort = "127.0.0.1:0"
	headerTimeout   = 10 * time.Second
)

// listeners are one run's HTTP server and broker. Only that run's agents have a token for them.
type listeners struct {
	run             Run
	httpURL, broker string
	// tokens are by agent name.
	tokens map[string]string
	// closers are called last to first.
	closers []func() error
}

func listen(ctx context.Context, e *executor.Executor, r Run) (*listeners, error) {
	l := &listeners{run: r, tokens: map[string]string{}}
	if err := l.open(ctx, e); err != nil {
		return nil, errors.Join(err, l.close())
	}
	return l, nil
}

func (l *listeners) open(ctx context.Context, e *executor.Executor) error {
	// The tokens are kept apart from the run's data, so that a server on that folder does not ask for one.
	scratch := filepath.Join(store.DataDir(l.run.Dir), "listeners")
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return err
	}
	l.closers = append(l.closers, func() error { return os.RemoveAll(scratch) })
	keeper, err := access.Open(ctx, store.Place{Workspace: scratch}, "")
	if err != nil {
		return err
	}
	l.closers = append(l.closers, keeper.Close)
	for _, a := range l.run.Agents {
		l.tokens[a.Name], err = keeper.Create(ctx, access.Agent, l.run.Agora, a.Name)
		if err != nil {
			return err
		}
	}
	options := httpapi.Options{Logger: l.run.Logger, Access: keeper, Limits: mailbox.NewLimits(0)}
	if err := l.openMQTT(ctx, e, filepath.Join(scratch, "broker"), options); err != nil {
		return err
	}
	return l.openHTTP(ctx, httpapi.New(e, options))
}

func (l *listeners) openMQTT(ctx context.Context, e *executor.Executor, dir string, like httpapi.Options) error {
	b, err := broker.Start(broker.Options{Addr: anyLoopbackPort, StoreDir: dir, Logger: like.Logger, Access: like.Access})
	if err != nil {
		return err
	}
	l.broker, l.closers = "tcp://"+b.Addr(), append(l.closers, infallible(b.Close))
	options := mqttapi.Options{Logger: like.Logger, Limits: like.Limits, Watched: b.Watched}
	options.Broker, options.Username, options.Password, options.TLS = b.Client()
	bridge, err := mqttapi.Connect(ctx, e, options)
	if err != nil {
		return err
	}
	l.closers = append(l.closers, infallible(bridge.Close))
	return nil
}

func (l *listeners) openHTTP(ctx context.Context, handler http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", anyLoopbackPort)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout,
		ErrorLog: slog.NewLogLogger(l.run.Logger.Handler(), slog.LevelWarn),
	}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	l.httpURL, l.closers = "http://"+listener.Addr().String(), append(l.closers, server.Close)
	return nil
}

func infallible(do func()) func() error {
	return func() error {
		do()
		return nil
	}
}

func (l *listeners) close() (err error) {
	for _, closer := range slices.Backward(l.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// environment is this process's, with the variables that tell an agent where and who it is. They hold
// ids, which serve in topics as well as in routes.
func (l *listeners) environment(a Agent) []string {
	agoraID, agentID := agora.ID(l.run.Agora), agora.ID(a.Name)
	return append(os.Environ(),
		fmt.Sprintf("AGORA_AGENT_URL=%s/v1/agoras/%s/agents/%s", l.httpURL, url.PathEscape(agoraID), url.PathEscape(agentID)),
		"AGORA_AGENT_TOKEN="+l.tokens[a.Name],
		"AGORA_BROKER="+l.broker,
		"AGORA_AGORA="+agoraID,
		"AGORA_AGENT="+agentID,
		"AGORA_SEED="+strconv.FormatInt(l.run.Seed, 10),
	)
}
