package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/httpapi"
	"github.com/agora/agora/internal/edge/mqttapi"
	"github.com/agora/agora/internal/edge/webhook"
)

type serveCommand struct {
	HTTP        string        `name:"http" default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address for the dashboard, REST and MCP (default ${default})."`
	MQTT        string        `name:"mqtt" default:"127.0.0.1:1883" placeholder:"ADDR" help:"The address for the embedded MQTT broker (default ${default})."`
	TLSCert     string        `name:"tls-cert" placeholder:"FILE" help:"A PEM certificate chain. Turns on TLS for HTTP and MQTT."`
	TLSKey      string        `name:"tls-key" placeholder:"FILE" help:"The PEM private key for --tls-cert."`
	PublicURL   string        `name:"public-url" placeholder:"URL" help:"The dashboard's public address, for links in webhooks (default: that of --http)."`
	CORSOrigin  []string      `name:"cors-origin" placeholder:"ORIGIN" help:"A web site whose pages may call the REST API. Repeatable."`
	MessageRate float64       `placeholder:"N" help:"How many messages a second each remote agent may send (default 200)."`
	Lease       time.Duration `default:"20s" placeholder:"TIME" help:"With --database, how long a server may be silent before others take over its work (default ${default})."`
	Retention   time.Duration `default:"168h" placeholder:"TIME" help:"How long message ids, idempotency keys, agents' messages and events are kept (default ${default})."`
	Seed        int64         `placeholder:"N" help:"The random seed for the order in which buyers see sellers and offers (default 0)."`

	RemoteAgents []string `name:"remote" placeholder:"AGORA/NAME" help:"Make this agent remote, whatever its file says, so that it can join. Repeatable."`

	Remote brokerFlags `embed:""`
	Flags  modelFlags  `embed:""`
	Tools  toolFlags   `embed:""`
}

// serveSettings are the flags, checked and with their files read.
type serveSettings struct {
	tls     *tls.Config
	origins []string
	bridge  mqttapi.Options
	metrics *prometheus.Registry
	// publicURL is empty for the listener's address.
	publicURL string
	webhooks  *webhook.Sender
}

func (c *serveCommand) Run(in *invocation) (err error) {
	checked, err := c.check(in)
	if err != nil {
		return err
	}
	hangUps, stop := watchHangUps()
	defer stop()
	e, err := c.open(in, checked)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	// Only now: a second server that is refused must not leave its token behind.
	keeper, err := openKeeper(in)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, keeper.Close()) }()
	go reloadOn(in.ctx, in, e, hangUps)
	return c.serve(in, e, keeper, checked)
}

func (c *serveCommand) check(in *invocation) (checked serveSettings, err error) {
	errs := make([]error, 4)
	checked.tls, errs[0] = c.certificate()
	checked.origins, errs[1] = c.origins()
	checked.bridge, errs[2] = c.bridgeOptions(in)
	checked.publicURL, errs[3] = c.publicURL()
	checked.webhooks = webhook.New(webhook.Options{Logger: in.log})
	checked.metrics = prometheus.NewRegistry()
	checked.metrics.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	checked.bridge.Metrics = checked.metrics
	if c.Lease < time.Second || c.Retention < time.Second {
		errs = append(errs, usagef("--lease and --retention must be at least 1s"))
	}
	errs = append(errs, c.checkExposure(in, "--http", c.HTTP))
	if c.Remote.Broker == "" {
		errs = append(errs, c.checkExposure(in, "--mqtt", c.MQTT))
	}
	return checked, errors.Join(errs...)
}

func (c *serveCommand) serve(in *invocation, e *executor.Executor, keeper *access.Keeper, checked serveSettings) error {
	listener, err := new(net.ListenConfig).Listen(in.ctx, "tcp", c.HTTP)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	defer listener.Close()
	mqtt, err := c.startMQTT(in, e, keeper, checked)
	if err != nil {
		return err
	}
	defer mqtt.close()
	if err := greet(in, e, keeper, urlOf("http", "https", checked.tls, listener.Addr().String()), mqtt.url); err != nil {
		return err
	}
	checked.webhooks.Start(cmp.Or(checked.publicURL, reachableURL(listener, checked.tls)))
	defer checked.webhooks.Close()
	checked.metrics.MustRegister(checked.webhooks)
	handler := httpapi.New(e, httpapi.Options{
		Version: version(), Logger: in.log, Ready: mqtt.bridge.Ready, Access: keeper, Origins: checked.origins,
		Metrics: checked.metrics, Limits: checked.bridge.Limits, Webhooks: checked.webhooks,
		Broker: httpapi.Broker{URL: mqtt.url, Embedded: mqtt.embedded != nil},
	})
	return serveHTTP(in, listener, checked.tls, handler, func() {
		mqtt.bridge.Close()
		checked.webhooks.Close()
		_ = e.Close() // Run reports the error
	})
}

func (c *serveCommand) open(in *invocation, checked serveSettings) (*executor.Executor, error) {
	workspace, err := in.loaded(config.LoadModels(in.dir))
	if err != nil {
		return nil, err
	}
	if len(workspace.ModelProblems) > 0 {
		in.note("%v", workspace.ModelProblems)
	}
	options, err := c.Flags.options(workspace)
	if err != nil {
		return nil, err
	}
	options.Logger, options.Tools, options.Seed = in.log, c.Tools.options(), c.Seed
	options.Database, options.Lease, options.Retention = in.database, c.Lease, c.Retention
	options.Metrics, options.Remote = checked.metrics, c.madeRemote
	loading.Store(true)
	defer loading.Store(false)
	e, err := executor.Open(checked.webhooks.Attach(in.ctx), in.dir, options)
	if err != nil {
		return nil, err
	}
	err = c.checkRemoteAgents(in, e)
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}
