package broker

import (
	"testing"

	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestOnlyASubscriptionToEventsIsAnAudience(t *testing.T) {
	for filter, want := range map[string]bool{
		"agora/v1/fair/events":   true,
		"agora/v1/+/events":      true,
		"agora/v1/fair/+":        true,
		"#":                      true,
		"agora/v1/fair/events/#": true,
		"agora/v1/fair/to/moe":   false, "agora/v1/+/+/+": false,
	} {
		t.Run(filter, func(t *testing.T) {
			t.Parallel()
			connected := mustStart(t, options(t), maxBacklog)
			mqtttest.Subscribe(t, connected.Addr(), filter)

			o := options(t)
			left := mustStart(t, o, maxBacklog)
			mqtttest.Subscribe(t, left.Addr(), filter, mqtttest.Persistent("away")).Close()
			left.Close()
			restarted := mustStart(t, o, maxBacklog)

			for when, b := range map[string]*Broker{
				"while connected": connected, "after leaving": left, "after a restart": restarted,
			} {
				if b.Watched("fair") != want {
					t.Errorf("%s, watched is %t", when, !want)
				}
			}
		})
	}
}
