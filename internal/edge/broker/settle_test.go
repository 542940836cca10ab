package broker

import (
	"fmt"
	"testing"

	"github.com/agora/agora/internal/testing/mqtttest"
)

// A clean session's subscription that outlives the stop shows that its deletion raced
// the store's stop. Only now and then does that race also purge the backlog.
func TestStopAmidCleanSessionsKeepsBacklogAndDropsThem(t *testing.T) {
	const visitors, messages = 20, 5
	o := options(t)
	b := mustStart(t, o, maxBacklog)
	leaveSession(t, b, "news", "away")
	var visitor *mqtttest.Client
	for range visitors {
		visitor = mqtttest.Subscribe(t, b.Addr(), "other")
	}
	for n := range messages {
		visitor.Publish("news", fmt.Sprint(n))
	}
	b.Close()

	b = mustStart(t, o, maxBacklog)
	if kept := backlogOf(t, b).State; kept.Msgs != messages || kept.Consumers != 1 {
		t.Fatalf("%d messages and %d subscriptions were kept, want %d and the persistent one",
			kept.Msgs, kept.Consumers, messages)
	}
	returned := mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.Persistent("away"))
	for n := range messages {
		expect(t, returned, fmt.Sprint(n))
	}
}
