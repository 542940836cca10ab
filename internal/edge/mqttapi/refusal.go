package mqttapi

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mailbox"
)

// refuse answers a sender that can have no outbox. It returns false if the
// answer has to be tried again.
func (b *Bridge) refuse(d delivery, reason error) bool {
	if !d.sender.reachable() {
		return true
	}
	answer := agora.Message{ID: mailbox.FindID(d.Payload())}.Refusal(mailbox.Discreet(d.sender.agora, reason))
	// Nothing is stored, so only its content can give a repeat the same answer.
	answer.ID = fmt.Sprintf("e%.8x", sha256.Sum256(d.Payload()))
	answer.Now = b.marketTime(d.sender.agora)
	return d.link.publish(publication{d.sender.toTopic(), encodeError(answer)}) == 1
}

// encodeError cannot fail, since an ERROR holds only text and a time that was read from JSON.
func encodeError(m agora.Message) []byte {
	payload, _ := json.Marshal(m)
	return payload
}
