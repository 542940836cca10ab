package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// mailBatch is the most messages that one read of a mailbox returns.
const mailBatch = 256

// Receive commits the message of the remote agent with an id. arrival is nil if it has come just now.
func (m *Market) Receive(ctx context.Context, agentID string, payload []byte, arrival *Arrival) error {
	if m.stepper != nil {
		_, err := m.stepper.submit(ctx, &Input{Agent: agentID, Message: payload})
		return err
	}
	if arrival == nil {
		arrival = m.Arrive()
		defer arrival.Done()
	}
	_, err := m.take(ctx, m.Exchange().ReadIncoming(agentID, payload), arrival)
	return err
}

// Post is Receive for an agent that waits for the Replies.
func (m *Market) Post(ctx context.Context, agentID string, payload []byte) (exchange.Taken, error) {
	if m.stepper != nil {
		return m.stepper.submit(ctx, &Input{Agent: agentID, Message: payload, Waits: true})
	}
	arrival := m.Arrive()
	defer arrival.Done()
	incoming := m.Exchange().ReadIncoming(agentID, payload)
	incoming.Waits = true
	return m.take(ctx, incoming, arrival)
}

// SetPresence commits whether the remote agent with an id is online.
func (m *Market) SetPresence(ctx context.Context, agentID string, online bool) error {
	if m.stepper != nil {
		_, err := m.stepper.submit(ctx, &Input{Agent: agentID, Online: &online})
		return err
	}
	return m.For(agentID).Write(ctx, func(t *exchange.Turn) error {
		t.Presence.Set(agentID, online)
		return nil
	})
}

func (m *Market) take(ctx context.Context, in exchange.Incoming, arrival *Arrival) (taken exchange.Taken, err error) {
	in.Arrived = arrival.at
	receive := func(t *exchange.Turn) (err error) {
		taken, err = t.Mail.Receive(in)
		return err
	}
	if question := in.ReplyTo(); question != "" {
		// The replies to a QUERY to "*" are all one buyer's doing, so they have one share between them.
		err = Writer{m, "/replies/" + question}.Write(ctx, receive)
		return taken, err
	}
	arrival.Done()
	if in.NeedsTask() {
		in.Task, err = m.taskOf(ctx, in.Sender())
	} else if in.Registers() {
		err = m.Read(ctx, func(t *exchange.Turn) error {
			t.Mail.Prepare(&in)
			return nil
		})
	}
	if err == nil {
		err = m.For(in.Sender()).Write(ctx, receive)
	}
	return taken, err
}

// taskOf leaves a task that cannot be read empty: the rest of a mission is still worth knowing.
func (m *Market) taskOf(ctx context.Context, agentID string) (string, error) {
	var task agent.Instruction
	var state agent.State
	err := m.Read(ctx, func(t *exchange.Turn) error {
		task, state = t.Views.Task(agentID)
		return nil
	})
	if err != nil {
		return "", err
	}
	text, err := task.Resolve(ctx, state)
	if err != nil && ctx.Err() == nil {
		m.Log.Warn("a task cannot be read, and is left out of a STATUS", "agent", agentID, "error", err)
	}
	return text, ctx.Err()
}

// Replies waits until a message that was taken has a reply, unless it is to get none.
func (m *Market) Replies(ctx context.Context, taken exchange.Taken) (replies []agora.Message, err error) {
	if !taken.Pending {
		return taken.Replies, nil
	}
	err = m.Until(ctx, mailFor(taken.Sender), func(t *exchange.Turn) (_ bool, err error) {
		replies, err = t.Mail.Replies(taken)
		return len(replies) > 0, err
	})
	return replies, err
}

// Fetch returns a batch of an agent's mail and the cursor after it. With onlyOpen it passes over closed questions.
func (m *Market) Fetch(
	ctx context.Context, poll exchange.Poll, onlyOpen bool,
) (mail []store.Sent, next int64, _ error) {
	posted, stop := m.changes.Watch(string(mailFor(poll.Agent)))
	defer stop()
	timeout := time.NewTimer(poll.Wait)
	defer timeout.Stop()
	next = poll.Cursor
	for first := true; ; first = false {
		var skipped, news bool
		err := m.Read(ctx, func(t *exchange.Turn) error {
			// A cursor from before a restore may lie ahead, and would hide the messages to come.
			next = min(next, t.Mailboxes.End())
			poll.Cursor = min(poll.Cursor, next)
			mail = t.Mailboxes.After(poll.Agent, next, mailBatch)
			if len(mail) > 0 {
				next = mail[len(mail)-1].Seq
				mail = slices.DeleteFunc(mail, func(s store.Sent) bool {
					return onlyOpen && t.Mailboxes.IsClosedQuestion(poll.Agent, s.Message)
				})
				skipped = len(mail) == 0
			}
			// Under a stepper nothing but its steps may change the market, and the lab sees for itself who is there.
			news = (first || len(mail) == 0) && m.stepper == nil && t.Mailboxes.IsNews(poll)
			return nil
		})
		if news && err == nil {
			err = m.notePoll(ctx, poll)
		}
		if err != nil || len(mail) > 0 {
			return mail, next, err
		}
		if skipped {
			continue
		}
		select {
		case <-posted:
		case <-timeout.C:
			return nil, next, nil
		case <-ctx.Done():
			return nil, next, ctx.Err()
		case <-m.scheduler.background.Done():
			return nil, next, ErrClosed
		}
	}
}

// notePoll lets an agent read its mail even while the database takes no writes.
func (m *Market) notePoll(ctx context.Context, poll exchange.Poll) error {
	err := m.For(poll.Agent).Write(ctx, func(t *exchange.Turn) error {
		t.Mailboxes.Note(poll)
		return nil
	})
	if errors.Is(err, store.ErrFailed) {
		return nil
	}
	return err
}
