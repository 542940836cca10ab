package broker

import (
	"bufio"
	"context"
	"errors"
	"net"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/agora/agora/internal/access"
)

var errRestarting = errors.New("the broker is restarting or stopping")

// visit is one client's connection to the gate.
type visit struct {
	*gate
	client   net.Conn
	incoming *bufio.Reader
	greeting *packets.ConnectPacket
	// willEnded is nil unless the core keeps the client's will.
	willEnded func()
}

func newVisit(g *gate, client net.Conn) *visit {
	return &visit{gate: g, client: client, incoming: bufio.NewReader(client)}
}

// run returns when the client has gone, or with the reason for which it must.
func (v *visit) run(ctx context.Context) error {
	var tokensChanged <-chan struct{}
	if v.keeper != nil {
		// Watching before the first check misses no revocation.
		changed, stop := v.keeper.Watch()
		defer stop()
		tokensChanged = changed
	}
	inner, err := v.admit(ctx)
	if err != nil {
		return err
	}
	if v.willEnded != nil {
		defer v.willEnded()
	}
	r := startRelay(v.client, v.incoming, inner, v.subscribing)
	defer r.close()
	for err == nil {
		select {
		case <-r.done:
			return nil
		case <-tokensChanged:
			_, err = v.pass(ctx)
		}
	}
	return err
}

func (v *visit) subscribing(body []byte) {
	if !v.greeting.CleanSession {
		v.core.audience.noteLasting(body)
	}
}

func (v *visit) pass(ctx context.Context) (pass, error) {
	return passFor(ctx, v.keeper, v.greeting.Username, string(v.greeting.Password))
}

// admit returns the client's connection to the core, or answers with a refusal.
func (v *visit) admit(ctx context.Context) (inner net.Conn, err error) {
	_ = v.client.SetDeadline(time.Now().Add(greetingTimeout))
	defer func() { _ = v.client.SetDeadline(time.Time{}) }()
	v.greeting, err = readGreeting(v.incoming)
	if err != nil {
		if errors.Is(err, errVersion) {
			refuse(v.client, packets.ErrRefusedBadProtocolVersion)
		}
		return nil, err
	}
	p, err := v.pass(ctx)
	if v.keeper != nil && v.keeper.LocksOut(string(v.greeting.Password), v.client.RemoteAddr().String()) {
		err = access.ErrDenied
	}
	if err == nil {
		inner, err = v.enter(ctx, p)
	}
	switch {
	case errors.Is(err, access.ErrDenied):
		v.keeper.Penalize(ctx, v.client.RemoteAddr().String())
		_ = v.client.SetDeadline(time.Now().Add(greetingTimeout))
		refuse(v.client, packets.ErrRefusedNotAuthorised)
	case errors.Is(err, errWrongUser) || errors.Is(err, errWrongRole):
		refuse(v.client, packets.ErrRefusedNotAuthorised)
	case err != nil:
		refuse(v.client, packets.ErrRefusedServerUnavailable)
	}
	return inner, err
}

// enter repeats the client's CONNECT to the core, under its pass.
func (v *visit) enter(ctx context.Context, p pass) (net.Conn, error) {
	if !v.core.serving.Load() {
		return nil, errRestarting
	}
	inner, err := (&net.Dialer{Timeout: greetingTimeout}).DialContext(ctx, "tcp", v.core.addr)
	if err != nil {
		return nil, err
	}
	greeting := *v.greeting
	greeting.ClientIdentifier = p.session(greeting.ClientIdentifier)
	greeting.UsernameFlag, greeting.Username = true, string(p)
	greeting.PasswordFlag, greeting.Password = true, []byte(v.core.secret)
	if err := greeting.Write(inner); err != nil {
		return nil, errors.Join(err, inner.Close())
	}
	// The client gets no CONNACK before the relay starts, so the will is on file before it can say "online".
	if saysOffline(v.greeting, p) {
		v.willEnded = v.core.keepWill(v.greeting.WillTopic)
	}
	return inner, nil
}
