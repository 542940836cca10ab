package mqttapi

import (
	"context"
	"errors"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

type publication struct {
	topic   string
	payload []byte
}

// publish sends a batch in order, and returns how many from its start the broker
// has acknowledged. If that is not all of them, the link is dropped.
func (l *link) publish(batch ...publication) (acknowledged int) {
	// Three timeouts, since a whole batch has to cross what may be a slow network.
	ctx, cancel := context.WithTimeoutCause(l.alive, 3*networkTimeout, errors.New("the broker does not acknowledge"))
	defer cancel()
	tokens := make(chan mqtt.Token, len(batch))
	// Publish can block until its timeout on a connection that has just been lost.
	go l.send(batch, tokens)
	for ; acknowledged < len(batch); acknowledged++ {
		if err := l.awaitNext(ctx, tokens); err != nil {
			l.drop(err)
			break
		}
	}
	return acknowledged
}

func (l *link) send(batch []publication, tokens chan<- mqtt.Token) {
	for _, p := range batch {
		if l.alive.Err() != nil {
			return
		}
		tokens <- l.client.Publish(p.topic, atLeastOnce, false, p.payload)
	}
}

func (l *link) awaitNext(ctx context.Context, tokens <-chan mqtt.Token) error {
	select {
	case token := <-tokens:
		return l.await(ctx, token)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
