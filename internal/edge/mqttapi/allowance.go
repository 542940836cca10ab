package mqttapi

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// burstSeconds is how many seconds' worth of its rate an agent may send at once.
	burstSeconds = 5
	// maxOwed keeps a seller from saving up unanswered questions for a flood.
	maxOwed = 2000
	// forgetAfter is how long an idle agent's allowance is kept.
	forgetAfter = 10 * time.Minute
)

// allowance is what one agent may still send, and be told that it may not.
type allowance struct {
	messages, notices *rate.Limiter
	// owed counts the questions that it was asked and has not answered.
	owed int
	used time.Time
}

// allowances has one for each agent that was active of late.
type allowances struct {
	rate  float64
	burst int
	now   func() time.Time

	mu      sync.Mutex
	byAgent map[address]*allowance
	swept   time.Time
}

func newAllowances(perSecond float64, now func() time.Time) *allowances {
	burst := int(min(max(perSecond*burstSeconds, 1), 1e9))
	return &allowances{rate: perSecond, burst: burst, now: now, byAgent: map[address]*allowance{}}
}

// ask lets an agent send one reply that does not count against its rate.
func (all *allowances) ask(agent address) {
	all.use(agent, func(a *allowance) { a.owed = min(a.owed+1, maxOwed) })
}

func (all *allowances) takeReply(agent address) (allowed bool) {
	all.use(agent, func(a *allowance) { allowed, a.owed = a.owed > 0, max(a.owed-1, 0) })
	return allowed
}

func (all *allowances) takeMessage(agent address) (allowed bool) {
	all.use(agent, func(a *allowance) { allowed = a.messages.AllowN(a.used, 1) })
	return allowed
}

func (all *allowances) takeNotice(agent address, cost int) (allowed bool) {
	all.use(agent, func(a *allowance) { allowed = a.notices.AllowN(a.used, cost) })
	return allowed
}

func (all *allowances) use(agent address, change func(*allowance)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	now := all.now()
	if now.Sub(all.swept) > forgetAfter {
		maps.DeleteFunc(all.byAgent, func(_ address, a *allowance) bool { return now.Sub(a.used) > forgetAfter })
		all.swept = now
	}
	a := all.byAgent[agent]
	if a == nil {
		a = &allowance{messages: rate.NewLimiter(rate.Limit(all.rate), all.burst), notices: rate.NewLimiter(noticeRate, noticeBurst)}
		all.byAgent[agent] = a
	}
	a.used = now
	change(a)
}
