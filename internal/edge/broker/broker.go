// Package broker is the embedded MQTT broker: a NATS server on a private loopback
// port, behind a gate that does TLS, checks tokens and keeps clients' sessions apart.
package broker

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/dirlock"
)

// Options say where a broker listens, where it keeps its data and whom it lets in.
type Options struct {
	// Addr is host:port. Port 0 picks a free one.
	Addr string
	// StoreDir holds sessions and undelivered messages. It is created if need be.
	// While another broker has it, this one uses StoreDir-2, and so on.
	StoreDir string
	// Logger gets warnings and errors. Nil means slog.Default().
	Logger *slog.Logger
	// TLS, unless nil, is required of every client.
	TLS *tls.Config
	// Access checks tokens, and must outlast the broker. With nil the broker is open to all.
	Access *access.Keeper
}

// Broker is a running broker.
type Broker struct {
	core  *core
	gate  *gate
	addr  string
	store *dirlock.Claim
}

// Start returns once the broker accepts connections.
func Start(o Options) (*Broker, error) { return start(o, maxBacklog) }

func start(o Options, backlog int64) (*Broker, error) {
	host, err := hostOf(o.Addr)
	if err != nil {
		return nil, fmt.Errorf("the MQTT address %q is not host:port: %w", o.Addr, err)
	}
	listener, err := net.Listen("tcp", o.Addr)
	if err != nil {
		return nil, fmt.Errorf("the MQTT broker cannot start on %s: %w", o.Addr, err)
	}
	store, err := claimStore(o)
	if err != nil {
		err = errors.Join(err, listener.Close())
		return nil, fmt.Errorf("the MQTT broker cannot keep its store in %q: %w", o.StoreDir, err)
	}
	log := limitWarnings(cmp.Or(o.Logger, slog.Default()).With("part", "broker"))
	c, err := startCore(store.Dir, backlog, log)
	if err != nil {
		store.Release()
		return nil, fmt.Errorf("the MQTT broker cannot start: %w", errors.Join(err, listener.Close()))
	}
	addr := net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	if o.TLS != nil {
		listener = tls.NewListener(listener, withoutALPN(o.TLS))
	}
	return &Broker{c, openGate(listener, c, o.Access, log), addr, store}, nil
}

// claimStore goes by the address first, since that is where clients look for their sessions.
// The host name tells apart containers that all listen on the same.
func claimStore(o Options) (*dirlock.Claim, error) {
	host, _ := os.Hostname() // without one, the address decides alone
	store, err := dirlock.ClaimOne(o.StoreDir, o.Addr, host)
	if err != nil {
		return nil, err
	}
	if err := checkWritable(store.Dir); err != nil {
		store.Release()
		return nil, err
	}
	return store, nil
}

// Addr returns the host:port that the broker listens on.
func (b *Broker) Addr() string { return b.addr }

// Client returns how the server itself connects, with all rights, until Close. It
// goes over loopback and not through the gate, so it needs no TLS and no token.
func (b *Broker) Client() (url, username, password string, tls *tls.Config) {
	return "tcp://" + b.core.addr, string(unrestricted), b.core.secret, nil
}

// Close disconnects all clients and releases the ports and the store.
func (b *Broker) Close() {
	b.core.close()
	b.gate.close()
	b.store.Release()
}

// withoutALPN lets in clients that ask for "mqtt" when the configuration is also the HTTP server's.
func withoutALPN(config *tls.Config) *tls.Config {
	config = config.Clone()
	config.NextProtos = nil
	return config
}

func hostOf(addr string) (string, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return "", err
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errors.New("a port is a number from 0 to 65535")
	}
	return cmp.Or(host, "0.0.0.0"), nil
}

func checkWritable(dir string) error {
	const probeSize = 64 << 10 // an empty file fits on a full disk
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return err
	}
	_, err = probe.Write(make([]byte, probeSize))
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}
