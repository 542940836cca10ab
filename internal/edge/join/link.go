package join

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/timing"
)

const (
	atLeastOnce = 1
	// backlog is how many messages may wait to be handled.
	backlog = 4096

	firstRedial = 250 * time.Millisecond
	lastRedial  = 5 * time.Second
	// brokerTimeout is how long the broker may take to acknowledge.
	brokerTimeout = 10 * time.Second
	farewell      = time.Second
)

var errSubscription = errors.New("the broker refuses the subscription")

// link keeps an agent connected. Each connection has a paho client of its own, because
// one that reconnects reports publishes as done that the broker never acknowledged.
type link struct {
	options            mqtt.ClientOptions
	log                *slog.Logger
	from, to, presence string

	incoming chan mqtt.Message
	outgoing chan []byte
	// unconfirmed has been taken from outgoing, and the broker may not have it.
	unconfirmed []byte
	// forgotten signals that the broker has lost the MQTT session since the last connection.
	forgotten chan struct{}
}

func newLink(o Options) *link {
	topic := func(channel string) string {
		return "agora/v1/" + agora.ID(o.Agora.Name) + "/" + channel + "/" + agora.ID(o.Agent.Name)
	}
	l := &link{
		options: *o.Client, log: o.Logger, from: topic("from"), to: topic("to"), presence: topic("presence"),
		incoming: make(chan mqtt.Message, backlog), outgoing: make(chan []byte), forgotten: make(chan struct{}, 1),
	}
	l.options.SetCleanSession(false).SetAutoAckDisabled(true).SetAutoReconnect(false).
		SetWill(l.presence, "offline", atLeastOnce, true)
	return l
}

// run returns when ctx ends, or when the broker will not have this agent at all.
func (l *link) run(ctx context.Context) error {
	pause, welcomed, lastError := firstRedial, false, ""
	for {
		err := l.connection(ctx, func(resumed bool) {
			if welcomed && !resumed && len(l.forgotten) == 0 {
				l.forgotten <- struct{}{}
			}
			pause, welcomed, lastError = firstRedial, true, ""
			l.log.Info("connected to the broker")
		})
		switch {
		case ctx.Err() != nil:
			return nil
		case !welcomed && isRefusal(err):
			return fmt.Errorf("the broker refuses the user %q (%w): check --broker-user and the password",
				l.options.Username, err)
		case err.Error() != lastError:
			lastError = err.Error()
			l.log.Warn("no connection to the broker; trying again", "error", err)
		}
		if !timing.Sleep(ctx, pause) {
			return nil
		}
		pause = min(2*pause, lastRedial)
	}
}

func isRefusal(err error) bool {
	return errors.Is(err, packets.ErrorRefusedNotAuthorised) ||
		errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword) || errors.Is(err, errSubscription)
}

// connection lasts until it is lost or ctx ends.
func (l *link) connection(ctx context.Context, connected func(resumed bool)) error {
	alive, drop := context.WithCancelCause(ctx)
	client := l.newClient(alive, drop)
	defer l.hangUp(client)
	defer drop(nil)
	connecting := client.Connect()
	if err := await(alive, connecting); err != nil {
		return err
	}
	if err := l.announce(alive, client); err != nil {
		return err
	}
	connected(connecting.(*mqtt.ConnectToken).SessionPresent())
	return l.publishAll(alive, client)
}

func (l *link) newClient(alive context.Context, drop context.CancelCauseFunc) mqtt.Client {
	options := l.options
	options.SetConnectionLostHandler(func(_ mqtt.Client, err error) { drop(err) })
	// An MQTT session's backlog arrives before the subscription is renewed.
	options.SetDefaultPublishHandler(func(_ mqtt.Client, m mqtt.Message) {
		select {
		case l.incoming <- m:
		case <-alive.Done():
		}
	})
	return mqtt.NewClient(&options)
}

func (l *link) announce(alive context.Context, client mqtt.Client) error {
	subscribing := client.Subscribe(l.to, atLeastOnce, nil)
	if err := await(alive, subscribing); err != nil {
		return err
	}
	// To paho a refusal is no error.
	if subscribing.(*mqtt.SubscribeToken).Result()[l.to] > atLeastOnce {
		return fmt.Errorf("%w to %s", errSubscription, l.to)
	}
	return await(alive, client.Publish(l.presence, atLeastOnce, true, "online"))
}

func (l *link) publishAll(alive context.Context, client mqtt.Client) error {
	for {
		if l.unconfirmed == nil {
			select {
			case l.unconfirmed = <-l.outgoing:
			case <-alive.Done():
				return context.Cause(alive)
			}
		}
		if err := await(alive, client.Publish(l.from, atLeastOnce, false, l.unconfirmed)); err != nil {
			return err
		}
		l.unconfirmed = nil
	}
}

// hangUp says "offline" itself, since an orderly disconnect discards the will.
func (l *link) hangUp(client mqtt.Client) {
	if client.IsConnectionOpen() {
		client.Publish(l.presence, atLeastOnce, true, "offline").WaitTimeout(farewell)
	}
	client.Disconnect(uint(farewell.Milliseconds()))
}

func await(alive context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-alive.Done():
		return context.Cause(alive)
	case <-time.After(brokerTimeout):
		return errors.New("the broker does not answer")
	}
}
