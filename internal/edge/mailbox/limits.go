package mailbox

import (
	"bytes"
	"cmp"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agora/agora/agora"
)

// DefaultRate is how many messages a second an agent may send, unless the operator says otherwise.
const DefaultRate = 200

// What one agent may have waiting to be stored, on each transport.
const (
	MaxQueued      = 1000
	MaxQueuedBytes = 8 << 20
)

// ErrQueueFull refuses a message beyond MaxQueued or MaxQueuedBytes.
var ErrQueueFull = agora.Errorf(agora.CodeRateLimited,
	"too many of your messages are waiting: the limit is %d, and %d bytes; send this one again later",
	MaxQueued, MaxQueuedBytes)

const (
	// burstSeconds is how many seconds' worth of its rate an agent may send at once.
	burstSeconds = 5
	// maxOwed keeps a seller from saving up unanswered questions for a flood.
	maxOwed = 2000
	// noticeRate and noticeBurst limit the refusals that are published for one agent.
	noticeRate  = 200
	noticeBurst = 1000
	// forgetAfter is how long an idle agent's allowance is kept.
	forgetAfter = 10 * time.Minute
)

// Account is an agent as far as limits go, by ids.
type Account struct{ Agora, Agent string }

// allowance is what one agent may still send, and be told that it may not.
type allowance struct {
	messages, notices *rate.Limiter
	// owed counts the questions that it was asked and has not answered, and lastQuestion is the newest one's number.
	owed         int
	lastQuestion int64
	// queued and queuedBytes are what it has in Send and not yet stored.
	queued, queuedBytes int
	used                time.Time
}

// Limits has an allowance for each agent that was active of late. All transports of a server share one.
type Limits struct {
	rate  float64
	burst int
	now   func() time.Time

	mu      sync.Mutex
	byAgent map[Account]*allowance
	swept   time.Time
}

// NewLimits lets each agent send some messages a second, besides its replies. 0 means DefaultRate.
func NewLimits(perSecond float64) *Limits {
	perSecond = cmp.Or(perSecond, DefaultRate)
	burst := int(min(max(perSecond*burstSeconds, 1), 1e9))
	return &Limits{rate: perSecond, burst: burst, now: time.Now, byAgent: map[Account]*allowance{}}
}

// MayBeReply reports whether a message looks like a seller's reply. Only the market can tell a true one.
func MayBeReply(payload []byte) bool { return bytes.Contains(payload, []byte(`"replyTo"`)) }

// Admit counts a message against its sender's limits, or refuses it. owed says that it passed as the reply
// to a question. A false reply uses up the place of a true one.
func (l *Limits) Admit(sender Account, payload []byte) (owed bool, err error) {
	if size := len(payload); size > agora.MaxMessage {
		return false, agora.Errorf(agora.CodeTooLarge, "the message has %d bytes: the limit is %d", size, agora.MaxMessage)
	}
	owed = MayBeReply(payload) && l.takeReply(sender)
	if !owed && !l.TakeMessage(sender) {
		return false, agora.Errorf(agora.CodeRateLimited,
			"too many messages: the limit is %g a second, and %d at once; send this one again later", l.rate, l.burst)
	}
	return owed, nil
}

// Delivered lets an agent that is given a question send one reply that does not count against its rate.
// seq is the message's number in the outbox, by which a question counts once on all transports.
func (l *Limits) Delivered(to Account, seq int64, action agora.Action) {
	if action != agora.ActionQuery && action != agora.ActionNegotiate {
		return
	}
	l.use(to, func(a *allowance) {
		if seq > a.lastQuestion {
			a.owed, a.lastQuestion = min(a.owed+1, maxOwed), seq
		}
	})
}

func (l *Limits) takeReply(sender Account) (allowed bool) {
	l.use(sender, func(a *allowance) { allowed, a.owed = a.owed > 0, max(a.owed-1, 0) })
	return allowed
}

// TakeMessage counts one message against an agent's rate, and reports whether that had room for it.
func (l *Limits) TakeMessage(sender Account) (allowed bool) {
	l.use(sender, func(a *allowance) { allowed = a.messages.AllowN(a.used, 1) })
	return allowed
}

// TakeNotice reports whether one more refusal, which counts as cost, may be published for an agent.
func (l *Limits) TakeNotice(to Account, cost int) (allowed bool) {
	l.use(to, func(a *allowance) { allowed = a.notices.AllowN(a.used, cost) })
	return allowed
}

// enqueue takes a place for a message until it is stored. The caller must then call leave.
func (l *Limits) enqueue(sender Account, size int, owed bool) (leave func(), err error) {
	var holder *allowance
	l.use(sender, func(a *allowance) {
		if a.queuedBytes+size <= MaxQueuedBytes && (owed || a.queued < MaxQueued) {
			holder, a.queued, a.queuedBytes = a, a.queued+1, a.queuedBytes+size
		}
	})
	if holder == nil {
		return nil, ErrQueueFull
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		holder.queued, holder.queuedBytes = holder.queued-1, holder.queuedBytes-size
	}, nil
}

func (l *Limits) use(agent Account, change func(*allowance)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	if now.Sub(l.swept) > forgetAfter {
		maps.DeleteFunc(l.byAgent, func(_ Account, a *allowance) bool { return now.Sub(a.used) > forgetAfter })
		l.swept = now
	}
	a := l.byAgent[agent]
	if a == nil {
		a = &allowance{
			messages: rate.NewLimiter(rate.Limit(l.rate), l.burst), notices: rate.NewLimiter(noticeRate, noticeBurst),
		}
		l.byAgent[agent] = a
	}
	a.used = now
	change(a)
}
