package mqttapi

import (
	"bytes"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/timing"
)

const (
	// excessPause paces the presences of an agent that is over its rate.
	excessPause = 100 * time.Millisecond
	maxPresence = 64
)

// handle returns true once a message is stored or refused for good.
func (b *Bridge) handle(d delivery) bool {
	if d.excess {
		timing.Sleep(b.open, excessPause)
	}
	var refusal error
	settled := b.retry(b.working, "store a message", func() error {
		err := b.store(d)
		if code := agora.CodeOf(err); code == "" || code == agora.CodeUnavailable {
			return err
		}
		refusal = err
		return nil
	})
	if refusal != nil && d.channel == fromChannel {
		return b.refuse(d, refusal)
	}
	return settled
}

func (b *Bridge) store(d delivery) error {
	if d.channel == fromChannel {
		return b.executor.ReceiveQueued(b.working, d.sender.agent, d.sender.agora, d.Payload(), d.arrival)
	}
	online, _ := readPresence(d.Payload())
	return b.executor.SetPresence(b.working, d.sender.agent, d.sender.agora, online)
}

func readPresence(payload []byte) (online, ok bool) {
	if len(payload) > maxPresence {
		return false, false
	}
	switch string(bytes.TrimSpace(payload)) {
	case `online`, `"online"`:
		return true, true
	case `offline`, `"offline"`:
		return false, true
	}
	return false, false
}
