package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/broker"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/edge/mqttapi"
	"github.com/agora/agora/internal/store"
)

// bridgeOptions leaves Broker empty for the embedded one.
func (c *serveCommand) bridgeOptions(in *invocation) (mqttapi.Options, error) {
	o, err := c.Remote.options()
	if err != nil {
		return o, err
	}
	if !(c.MessageRate >= 0) || math.IsInf(c.MessageRate, 0) {
		return o, usagef("--message-rate: %v is not a number of messages a second", c.MessageRate)
	}
	if o.Username == "" && o.Password != "" {
		return o, usagef("the broker's password needs a --broker-user")
	}
	// Another's broker may well start later than the server.
	o.Logger, o.Limits, o.Patient = in.log, mailbox.NewLimits(c.MessageRate), o.Broker != ""
	return o, nil
}

// mqttEdge is the bridge, and the embedded broker unless another is used.
type mqttEdge struct {
	// url is where agents connect. It holds no secret.
	url      string
	bridge   *mqttapi.Bridge
	embedded *broker.Broker
	duties   *store.Store
}

func (c *serveCommand) startMQTT(
	in *invocation, e *executor.Executor, keeper *access.Keeper, checked serveSettings,
) (_ *mqttEdge, err error) {
	edge, o := new(mqttEdge), checked.bridge
	edge.url, _, _ = strings.Cut(o.Broker, "?")
	if in.database != "" && o.Broker != "" {
		edge.duties, err = store.OpenAsGuest(in.ctx, store.Place{Database: in.database, Lease: c.Lease})
		if err != nil {
			return nil, err
		}
		o.Shared = edge.duties
	} else if in.database != "" {
		in.warn("the embedded broker reaches only this server. If several servers share the database, " +
			"give them all the same --broker.")
	}
	// On PostgreSQL an agent may be connected to another server's broker, so only the stored wills count there.
	if o.Broker == "" && in.database == "" {
		if err := mqttapi.MarkAllOffline(in.ctx, e); err != nil {
			return nil, err
		}
	}
	if o.Broker == "" {
		edge.embedded, err = broker.Start(broker.Options{
			Addr: c.MQTT, StoreDir: filepath.Join(store.DataDir(in.dir), "broker"), Logger: in.log, TLS: checked.tls.Clone(),
			Access: keeper,
		})
		if err != nil {
			return nil, fmt.Errorf("--mqtt: %w", err)
		}
		edge.url = urlOf("tcp", "mqtts", checked.tls, edge.embedded.Addr())
		o.Broker, o.Username, o.Password, o.TLS = edge.embedded.Client()
		o.Watched = edge.embedded.Watched
	}
	edge.bridge, err = mqttapi.Connect(in.ctx, e, o)
	if err != nil {
		edge.close()
		return nil, err
	}
	return edge, nil
}

func (m *mqttEdge) close() {
	if m.bridge != nil {
		m.bridge.Close()
	}
	if m.embedded != nil {
		m.embedded.Close()
	}
	if m.duties != nil {
		_ = m.duties.Close() // it holds no data
	}
}
