package mqttapi

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

const (
	atLeastOnce      = 1
	disconnectMillis = 250
)

// link is one connection to the broker. Each has a paho client of its own, because
// one that reconnects reports publishes as done that the broker never acknowledged.
type link struct {
	client mqtt.Client
	began  time.Time
	// alive ends, with the cause, when the link can no longer be used.
	alive context.Context
	drop  context.CancelCauseFunc
	// taken counts the messages that have come.
	taken atomic.Int64
	// presences has the agents whose presence has come over this link for the first time.
	presences map[address]bool
}

// newLink prepares a link that hands every message to take, which must not block.
func newLink(ctx context.Context, options mqtt.ClientOptions, take func(*link, mqtt.Message)) *link {
	l := &link{began: time.Now(), presences: map[address]bool{}}
	l.alive, l.drop = context.WithCancelCause(ctx)
	options.SetConnectionLostHandler(func(_ mqtt.Client, err error) { l.drop(err) })
	// A session's backlog arrives before the subscription is renewed.
	options.SetDefaultPublishHandler(func(_ mqtt.Client, m mqtt.Message) {
		take(l, m)
		l.taken.Add(1)
	})
	l.client = mqtt.NewClient(&options)
	return l
}

func (l *link) connect(ctx context.Context, topics string) error {
	if err := l.await(ctx, l.client.Connect()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, networkTimeout, errors.New("the broker does not answer the subscription"))
	defer cancel()
	token := l.client.Subscribe(topics, atLeastOnce, nil)
	if err := l.await(ctx, token); err != nil {
		return err
	}
	// To paho a refusal is no error.
	for _, granted := range token.(*mqtt.SubscribeToken).Result() {
		if granted != atLeastOnce {
			return fmt.Errorf("%w (return code %d)", errSubscription, granted)
		}
	}
	return nil
}

func (l *link) close() {
	l.drop(errClosed)
	l.client.Disconnect(disconnectMillis)
}

// err returns why the link cannot be used, or nil.
func (l *link) err() error {
	if err := context.Cause(l.alive); err != nil || l.client.IsConnectionOpen() {
		return err
	}
	return mqtt.ErrNotConnected
}

// bound returns a context that also ends with the link.
func (l *link) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.alive, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func (l *link) await(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-l.alive.Done():
		return context.Cause(l.alive)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
