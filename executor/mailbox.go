package executor

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
)

// CheckMailbox refuses an agora that is not served, and a name that no agent can have.
func (e *Executor) CheckMailbox(agentName, agoraName string) error {
	_, err := e.marketOf(agentName, agoraName)
	return err
}

// Post is Receive for an agent that waits for its replies, and fetches the rest of its mail with Inbox.
// It returns once the message is stored. The function that it returns waits until the message has a reply,
// unless it is to get none, and returns those that it has by then. A refusal is an ERROR among them.
func (e *Executor) Post(
	ctx context.Context, agentName, agoraName string, payload []byte,
) (replies func(context.Context) ([]agora.Message, error), err error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return nil, err
	}
	taken, err := m.Post(ctx, agora.ID(agentName), payload)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) ([]agora.Message, error) { return m.Replies(ctx, taken) }, nil
}

// Poll asks for a remote agent's mail.
type Poll struct {
	// Cursor is the next of an earlier read, or empty for all that is kept.
	Cursor string
	// Wait is how long to wait if there is no message.
	Wait time.Duration
	// Open leaves out the questions that a seller has answered, or no longer can.
	Open bool
}

// Sent is a message in an agent's mailbox.
type Sent struct {
	// Seq grows with each message on the agora.
	Seq int64
	agora.Message
}

// Inbox returns a batch of what a remote agent was sent, oldest first, and the cursor to go on from.
// Reading removes nothing: messages are kept for Options.Retention. A seller that reads counts as online.
func (e *Executor) Inbox(ctx context.Context, agentName, agoraName string, p Poll) (mail []Sent, next string, _ error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return nil, "", err
	}
	after, err := parseMailCursor(p.Cursor)
	if err != nil {
		return nil, "", err
	}
	stored, after, err := m.Fetch(ctx, exchange.Poll{Agent: agora.ID(agentName), Cursor: after, Wait: p.Wait}, p.Open)
	for _, sent := range stored {
		mail = append(mail, Sent{sent.Seq, sent.Message})
	}
	return mail, strconv.FormatInt(after, 10), err
}

func parseMailCursor(cursor string) (int64, error) {
	after, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	if err != nil || after < 0 {
		return 0, agora.Errorf(agora.CodeInvalid, `cursor: %.40q is not the "next" of an earlier read of the inbox`, cursor)
	}
	return after, nil
}
