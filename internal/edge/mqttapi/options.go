package mqttapi

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/store"
)

const (
	mqtt311 = 4

	keepAlive      = 10 * time.Second
	networkTimeout = 10 * time.Second
)

// Options say how to reach the broker, and how much to take from it.
type Options struct {
	// Broker is a URL such as tcp://127.0.0.1:1883. Its scheme is tcp or mqtt; ssl, tls or mqtts; ws or wss.
	Broker string
	// Username and Password each take the place of their part of a user:password in the URL.
	// With Shared, the user name may hold SeatPlaceholder.
	Username, Password string
	// TLS is for a scheme with TLS. Nil trusts the system's authorities.
	TLS *tls.Config
	// Logger gets lost connections and errors that are retried. Nil means slog.Default().
	Logger *slog.Logger
	// Limits are those that the server's other transports have too. Nil means the default ones.
	Limits *mailbox.Limits
	// Patient has Connect succeed and keep trying while the broker is unreachable.
	// A refused login or an untrusted certificate is still an error.
	Patient bool
	// Shared is the database through which servers on one broker divide its work. Nil means that there is one server.
	Shared *store.Store
	// Watched says whether anybody would get an agora's events. Nil means that the broker cannot tell.
	Watched func(agoraID string) bool
	// Metrics, if set, gets the bridge's own.
	Metrics prometheus.Registerer
}

var schemes = map[string]struct {
	port   string
	secure bool
}{
	"tcp": {"1883", false}, "mqtt": {"1883", false},
	"ssl": {"8883", true}, "tls": {"8883", true}, "mqtts": {"8883", true},
	"ws": {"80", false}, "wss": {"443", true},
}

// ClientOptions returns paho's options for an MQTT 3.1.1 client of the broker: its
// address, login, TLS and timeouts. Sessions and reconnecting keep paho's defaults.
func (o Options) ClientOptions(clientID string) (*mqtt.ClientOptions, error) {
	broker, err := o.brokerURL()
	if err != nil {
		return nil, err
	}
	password, _ := broker.User.Password()
	options := mqtt.NewClientOptions().SetProtocolVersion(mqtt311).SetClientID(clientID).SetTLSConfig(o.TLS).
		SetUsername(cmp.Or(o.Username, broker.User.Username())).SetPassword(cmp.Or(o.Password, password)).
		SetKeepAlive(keepAlive).SetConnectTimeout(networkTimeout).SetWriteTimeout(networkTimeout)
	if options.Username == "" && options.Password != "" {
		return nil, errors.New("the broker's password needs a user name")
	}
	broker.User = nil
	options.Servers = []*url.URL{broker}
	options.SetLogger(slog.New(slog.DiscardHandler))
	return options, nil
}

// brokerURL never repeats the URL in an error, since it may hold a password.
func (o Options) brokerURL() (*url.URL, error) {
	broker, err := url.Parse(o.Broker)
	if err != nil || broker.Hostname() == "" {
		return nil, errors.New("the broker's address must be a URL such as tcp://127.0.0.1:1883")
	}
	scheme, known := schemes[broker.Scheme]
	switch {
	case !known:
		return nil, fmt.Errorf("the broker's address must be a URL with tcp, mqtt, ssl, tls, mqtts, ws or wss, not %s",
			broker.Scheme)
	case strings.Contains(broker.Path+broker.RawQuery+broker.Fragment, "@"):
		// Part of the password would be taken for the host, and end up in the log.
		return nil, errors.New("the broker's address must be a URL with any /, ? or # in its password percent-encoded")
	case !scheme.secure && o.TLS != nil && o.TLS.RootCAs != nil:
		return nil, fmt.Errorf(
			"a certificate authority is given for the broker, but %s:// has no TLS: use mqtts:// or wss://", broker.Scheme)
	}
	broker.Host = net.JoinHostPort(broker.Hostname(), cmp.Or(broker.Port(), scheme.port))
	return broker, nil
}
