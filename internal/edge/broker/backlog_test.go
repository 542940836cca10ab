package broker

import (
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/agora/agora/internal/testing/mqtttest"
)

func backlogOf(t *testing.T, b *Broker) server.StreamDetail {
	t.Helper()
	account, err := b.core.server.JszAccount(&server.JSzOptions{
		Account: server.DEFAULT_GLOBAL_ACCOUNT, Streams: true, Consumer: true,
	})
	must(t, err)
	at := slices.IndexFunc(account.Streams, func(s server.StreamDetail) bool { return s.Name == backlogStream })
	if at < 0 {
		t.Fatal("there is no backlog")
	}
	return account.Streams[at]
}

// leaveSession makes a broker's only subscription, and returns once the broker knows that
// its client has gone. A message sent before that would wait for ackWait, and lose its place.
func leaveSession(t *testing.T, b *Broker, topic, clientID string) {
	t.Helper()
	client := mqtttest.Subscribe(t, b.Addr(), topic, mqtttest.Persistent(clientID))
	awaitBound(t, b, true)
	client.Close()
	awaitBound(t, b, false)
}

func awaitBound(t *testing.T, b *Broker, want bool) {
	t.Helper()
	deadline := time.Now().Add(mqtttest.Timeout)
	for backlogOf(t, b).Consumer[0].PushBound != want {
		if time.Now().After(deadline) {
			t.Fatalf("the subscription has a client: %t, want %t", !want, want)
		}
		time.Sleep(time.Millisecond)
	}
}
