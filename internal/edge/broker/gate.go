package broker

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/agora/agora/internal/access"
)

// acceptPause keeps a lack of file descriptors from causing a busy loop.
const acceptPause = 100 * time.Millisecond

// gate is the listener that clients know. It hands those that it admits on to the core.
type gate struct {
	listener net.Listener
	core     *core
	keeper   *access.Keeper
	log      *slog.Logger
	stop     context.CancelFunc
	running  sync.WaitGroup
}

func openGate(listener net.Listener, c *core, keeper *access.Keeper, log *slog.Logger) *gate {
	ctx, stop := context.WithCancel(context.Background())
	g := &gate{listener: listener, core: c, keeper: keeper, log: log, stop: stop}
	g.running.Go(func() { g.accept(ctx) })
	return g
}

func (g *gate) close() {
	g.stop()
	_ = g.listener.Close()
	g.running.Wait()
}

func (g *gate) accept(ctx context.Context) {
	for {
		client, err := g.listener.Accept()
		switch {
		case err == nil:
			g.running.Go(func() { g.serve(ctx, client) })
		case ctx.Err() != nil:
			return
		default:
			g.log.Error("cannot accept an MQTT client", "error", err)
			time.Sleep(acceptPause)
		}
	}
}

func (g *gate) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	v := newVisit(g, client)
	// A probe of the port hangs up without a word.
	if err := v.run(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) {
		g.log.Warn("refused an MQTT client", "from", client.RemoteAddr(), "reason", err)
	}
}
