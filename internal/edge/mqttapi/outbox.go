package mqttapi

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

// maxOutgoing must stay below what the broker takes. It would disconnect at a
// larger message, which would then be sent again on every new connection.
const maxOutgoing = 4 * agora.MaxMessage

// outgoingHead is what the bridge needs to know of an outgoing message.
type outgoingHead struct {
	ID, ReplyTo string
	Action      agora.Action
	Now         time.Time
}

// sendOutbox publishes messages until the link is lost. Those that the broker
// has not acknowledged stay in the outbox, for the next link.
func (b *Bridge) sendOutbox(ctx context.Context, l *link, agoraID string) error {
	// One batch is marked as published while the next is being sent.
	var emptying sync.WaitGroup
	defer emptying.Wait()
	for after := int64(0); ; {
		messages, err := b.executor.Outbox(ctx, agoraID, after)
		if err != nil {
			return err
		}
		batch := make([]publication, len(messages))
		for i, message := range messages {
			batch[i] = b.prepare(agoraID, message)
		}
		sent := l.publish(batch...)
		emptying.Wait()
		if sent == 0 {
			return nil
		}
		after = messages[sent-1].Seq
		// Retrying here keeps a failing database from having the messages sent over and over.
		emptying.Go(func() {
			b.retry(b.working, "empty the outbox", func() error {
				return b.executor.Delivered(b.working, agoraID, messages[sent-1])
			})
		})
	}
}

// prepare also makes room for the reply to a question.
func (b *Bridge) prepare(agoraID string, outgoing executor.Letter) publication {
	to, message := address{agoraID, outgoing.To}, outgoing.Payload
	var head outgoingHead
	_ = json.Unmarshal(message, &head) // the market wrote it
	b.limits.Delivered(to.account(), outgoing.Seq, head.Action)
	if len(message) > maxOutgoing {
		message = head.tooLarge(len(message))
	}
	return publication{to.toTopic(), message}
}

// tooLarge returns the ERROR that takes the place of an outgoing message.
func (h outgoingHead) tooLarge(size int) []byte {
	reason := agora.Errorf(agora.CodeTooLarge, "the market's %s to you has %d bytes and cannot be sent: the limit is %d",
		h.Action, size, maxOutgoing)
	refusal := agora.Message{ID: h.ReplyTo}.Refusal(reason)
	refusal.ID, refusal.Now = h.ID, h.Now
	return encodeError(refusal)
}
