package exchange

import (
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

const (
	// pollGrace is the least time after the end of a poll for which a seller still counts as online.
	pollGrace = time.Minute
	// maxUnread bounds the messages that are looked at for an agent that comes over to MQTT.
	maxUnread = 1000
)

// Mailboxes serves the agents that fetch their mail, and follows them from one transport to the other.
type Mailboxes struct{ *Turn }

// After returns up to limit of the messages that an agent was sent after one, and fewer of large ones.
func (t Mailboxes) After(id string, after int64, limit int) []store.Sent {
	return t.books.Outbox.Mailbox(id, after, limit)
}

// End returns the number of the newest message in any mailbox.
func (t Mailboxes) End() int64 { return t.books.LastOutgoing }

// IsClosedQuestion reports whether a message is a question that its seller has answered, or no longer can.
func (t Mailboxes) IsClosedQuestion(id string, m agora.Message) bool {
	if m.Action != agora.ActionQuery && m.Action != agora.ActionNegotiate {
		return false
	}
	question, found := t.books.Questions.Get(id, m.ID)
	return !found || question.Replies > 0 || t.Wall.After(question.ReplyBy)
}

// Poll is an agent's request for its mail.
type Poll struct {
	Agent  string
	Cursor int64
	Wait   time.Duration
}

// IsNews reports whether Note would learn anything from a poll, so that most polls need no write.
func (t Mailboxes) IsNews(poll Poll) bool {
	member := t.Roster.ByID(poll.Agent)
	if member == nil || !member.Remote {
		return false
	}
	poller, found := t.books.Pollers.Get(poll.Agent)
	if !found || poll.Cursor > poller.ReadThrough {
		return true
	}
	return member.Role == agent.Seller && poller.OnlineUntil.Before(t.Wall.Add(poll.Wait+t.grace()/2))
}

// grace lets a seller poll as seldom as the replyTimeout allows.
func (t Mailboxes) grace() time.Duration { return 2 * max(pollGrace, t.Rules.ReplyTimeout) }

// Note records how far an agent has read and, for a seller, that it is online.
func (t Mailboxes) Note(poll Poll) {
	member := t.Roster.ByID(poll.Agent)
	if member == nil || !member.Remote {
		return
	}
	poller := t.poller(poll.Agent)
	poller.ReadThrough = max(poller.ReadThrough, poll.Cursor)
	if member.Role == agent.Seller {
		if online, _ := t.Presence.Get(poll.Agent); !online {
			t.announceAgent(member.Definition, "online")
		}
		if until := t.Wall.Add(poll.Wait + t.grace()); until.After(poller.OnlineUntil) {
			poller.OnlineUntil = until
		}
	}
	t.books.Pollers.Save(poll.Agent, poller)
}

// poller starts a new one at the end of the outbox: what came before was MQTT's to deliver.
func (t Mailboxes) poller(id string) store.Poller {
	poller, found := t.books.Pollers.Get(id)
	if !found {
		poller.SentAfter, poller.ReadThrough = t.End(), t.End()
	}
	return poller
}

// sentOverHTTP notes a message that has just been taken, and that counts as a sign of life.
func (t Mailboxes) sentOverHTTP(id string) {
	if member := t.Roster.ByID(id); member == nil || !member.Remote {
		return
	}
	poller := t.poller(id)
	poller.Sends, poller.SentAfter = true, t.End()
	if until := t.Wall.Add(t.grace()); !poller.OnlineUntil.IsZero() && until.After(poller.OnlineUntil) {
		poller.OnlineUntil = until
	}
	t.books.Pollers.Save(id, poller)
}

// leaveHTTP is for an agent that is heard over MQTT. It returns what the agent has not fetched, since the
// broker may have had no subscriber for it. The agent has had the replies to the messages before its last.
func (t Mailboxes) leaveHTTP(id string) (unread []agora.Message) {
	poller, found := t.books.Pollers.Get(id)
	if !found {
		return nil
	}
	t.books.Pollers.Delete(id)
	for after, seen := poller.ReadThrough, 0; seen < maxUnread; {
		mail := t.After(id, after, maxUnread-seen)
		if len(mail) == 0 {
			break
		}
		after, seen = mail[len(mail)-1].Seq, seen+len(mail)
		t.work.add(len(mail))
		for _, sent := range slices.DeleteFunc(mail, func(s store.Sent) bool { return t.needsNoCopy(id, poller, s) }) {
			unread = append(unread, sent.Message)
		}
	}
	return unread
}

func (t Mailboxes) needsNoCopy(id string, poller store.Poller, sent store.Sent) bool {
	decision := sent.ApprovalID != "" && sent.Code != agora.CodeHeld
	reply := sent.ReplyTo != "" || sent.Action == agora.ActionError
	return reply && !decision && sent.Seq <= poller.SentAfter || t.IsClosedQuestion(id, sent.Message)
}
