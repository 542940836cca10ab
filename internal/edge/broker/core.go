package broker

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/agora/agora/agora"
)

const (
	coreHost = "127.0.0.1"
	// maxPacket is well over the market's limit, so that an oversized message gets
	// an ERROR. Beyond it, all that MQTT 3.1.1 allows is to disconnect the sender.
	maxPacket = 8 * agora.MaxMessage
	// ackWait is how long an unacknowledged message waits to be sent again.
	ackWait = 5 * time.Second
	// window is how many messages a client may leave unacknowledged. It has to be
	// well over what the server lets one agent queue.
	window = 4096
	// syncInterval bounds what a power cut can take. NATS would wait two minutes.
	syncInterval = time.Second
)

// core is the NATS server. Whoever knows its secret gets the pass named as the user.
type core struct {
	storeDir string
	backlog  int64
	log      *slog.Logger
	addr     string
	secret   string
	audience audience
	// serving is false from the start of a shutdown until the next run has published the wills.
	serving atomic.Bool

	// Once the core has started, only repair changes these.
	server    *server.Server
	serverLog serverLog

	stop      context.CancelFunc
	repairing sync.WaitGroup
}

func startCore(storeDir string, backlog int64, log *slog.Logger) (*core, error) {
	c := &core{storeDir: storeDir, backlog: backlog, log: log, secret: rand.Text()}
	port, err := c.run(server.RANDOM_PORT)
	if err != nil {
		return nil, err
	}
	c.addr = coreAddr(port)
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	c.repairing.Go(func() { c.repair(ctx, port) })
	return c, nil
}

// run starts a NATS server, and returns the port that it got.
func (c *core) run(port int) (int, error) {
	settings := c.settings(port)
	fresh, err := server.NewServer(settings)
	if err != nil {
		return 0, err
	}
	c.server, c.serverLog = fresh, newServerLog(c.log)
	c.server.SetLogger(c.serverLog, false, false)
	// With no NATS listener to serve, Start returns when it has succeeded or failed.
	c.server.Start()
	err = c.serverLog.fatalError()
	if err == nil {
		err = errors.Join(c.prepareStreams(), c.audience.survey(fresh))
	}
	if err != nil {
		c.shutDown()
		return 0, err
	}
	// The wills stay on disk if this fails, and the broker is of more use running.
	if err := c.publishWills(coreAddr(settings.MQTT.Port)); err != nil {
		c.log.Error("cannot publish the last wills of the broker's last run", "error", err)
	}
	c.serving.Store(true)
	return settings.MQTT.Port, nil
}

func coreAddr(port int) string { return net.JoinHostPort(coreHost, strconv.Itoa(port)) }

func (c *core) settings(port int) *server.Options {
	return &server.Options{
		ServerName: "agora", DontListen: true, NoSigs: true, MaxPayload: maxPacket,
		CustomClientAuthentication: c, AuthTimeout: greetingTimeout.Seconds(),
		JetStream: true, StoreDir: c.storeDir, SyncInterval: syncInterval,
		// The other half is for sessions and retained messages.
		JetStreamMaxStore: 2 * c.backlog,
		// ConsumerInactiveThreshold stays off: it leaves an agent that returns deaf.
		MQTT: server.MQTTOpts{Host: coreHost, Port: port, AckWait: ackWait, MaxAckPending: window},
	}
}

// Check is NATS's hook for logins.
func (c *core) Check(client server.ClientAuthentication) bool {
	login := client.GetOpts()
	if subtle.ConstantTimeCompare([]byte(login.Password), []byte(c.secret)) != 1 {
		return false
	}
	client.RegisterUser(&server.User{Permissions: pass(login.Username).permissions()})
	return true
}

func (c *core) close() {
	c.stop()
	c.repairing.Wait()
	c.shutDown()
}

func (c *core) shutDown() {
	c.serving.Store(false)
	c.server.SetLogger(settlingLog{c.serverLog, c.server}, false, false)
	c.server.Shutdown()
	c.server.WaitForShutdown()
}
