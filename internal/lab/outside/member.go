package outside

import (
	"bytes"
	"fmt"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/runtime/scheduler"
)

const (
	// inTransit is how long the last message of a command that has ended may take through the broker.
	inTransit = time.Second
	// farewell is how long a buyer whose mission is over may be silent before it is stopped, through no fault.
	farewell = 5 * time.Second
	// leave is sent for a buyer whose command has ended well in the middle of its mission.
	leave = `{"id":"lab/leave","action":"LEAVE","topic":"its command has ended"}`
)

// member is an outside agent during a run.
type member struct {
	Agent
	id, token string
	limits    Limits
	// program is nil until it is started.
	program *program
	exited  bool
	standing

	// queue has what waits for a step, oldest first.
	queue    []*scheduler.Input
	messages int
	overHTTP bool
	// quiet is how long the market has waited for it since it was last heard, and used how long in all.
	quiet, used time.Duration
	// registered stays true after a LEAVE. unanswered says that it was asked, and has said nothing since.
	registered, unanswered bool

	// verdict is empty until the run is done with it.
	verdict report.Outcome
	reason  string
}

// standing is what the market says of an agent.
type standing struct {
	// A buyer is toMove, or waits for the market, or its mission is over. One that is holding waits for a person.
	toMove, over, holding bool
	// asleep is for a buyer in a WAIT that takes real time, which counts toward its total.
	asleep bool
	// owes is for a seller with an open question, or with goods that are due.
	owes bool
}

func (m *member) isBuyer() bool { return m.Role == agent.Buyer }
func (m *member) isDone() bool  { return m.verdict != "" }

// hear queues an input. A token must not reach the conversations, which are shared as freely as a report.
func (m *member) hear(in *scheduler.Input) {
	if m.isDone() {
		return
	}
	if in.Online == nil {
		in.Message = bytes.ReplaceAll(in.Message, []byte(m.token), []byte(withheld))
		m.messages++
		m.overHTTP, m.quiet, m.unanswered = in.Waits, 0, false
	}
	m.queue = append(m.queue, in)
}

// noteExit ignores the end of a command that the run has stopped itself.
func (m *member) noteExit() {
	if !m.isDone() {
		m.exited, m.quiet = true, 0
	}
}

func (m *member) next() *scheduler.Input {
	in := m.queue[0]
	m.queue = m.queue[1:]
	return in
}

// isAwaited reports whether the market must hear from the agent, or see it end, before it goes on.
func (m *member) isAwaited() bool {
	switch {
	case m.program == nil || m.isDone() || len(m.queue) > 0:
		return false
	case m.isBuyer():
		return m.exited || m.toMove || m.over
	}
	return m.exited || m.owes || !m.registered
}

// patience returns how much longer the market waits for it.
func (m *member) patience() time.Duration {
	silence := m.limits.Silence
	switch {
	case m.exited && (m.overHTTP || m.over):
		silence = 0
	case m.exited:
		silence = inTransit
	case m.over:
		silence = min(silence, farewell)
	}
	return min(silence-m.quiet, m.limits.Total-m.used)
}

// judge gives the verdict on an agent that the market will not wait for any longer.
func (m *member) judge() {
	if !m.isDone() && (m.used >= m.limits.Total || m.isAwaited() && m.patience() <= 0) {
		m.conclude(m.assess())
	}
	// The clock would wait for ever for a buyer that is gone.
	if m.isDone() && m.isBuyer() && !m.over && len(m.queue) == 0 {
		m.queue = append(m.queue, &scheduler.Input{Agent: m.id, Pause: m.reason})
	}
}

func (m *member) assess() (report.Outcome, string) {
	switch {
	case m.exited && m.program.status != 0:
		return report.Crashed, fmt.Sprintf("its command ended with the exit status %d", m.program.status)
	case m.exited && m.messages == 0:
		return report.Silent, "its command ended without sending a message"
	case m.exited && !m.isBuyer() && !m.registered:
		return report.Silent, "its command ended before it had registered"
	case m.holding:
		return report.OK, "it has stopped while a purchase waits for approval"
	case m.exited:
		return report.OK, "its command has ended"
	case m.over:
		return report.OK, "its command was stopped after its mission"
	case m.messages == 0:
		return report.Silent, fmt.Sprintf("it sent no message within %s", min(m.limits.Silence, m.limits.Total))
	case m.used >= m.limits.Total:
		return report.Hung, fmt.Sprintf("it kept the market waiting for %s in all", m.limits.Total)
	case !m.isBuyer() && !m.registered:
		return report.Hung, fmt.Sprintf("it had not registered, and sent nothing more for %s", m.limits.Silence)
	}
	return report.Hung, fmt.Sprintf("it sent nothing for %s while the market waited for it", m.limits.Silence)
}

// conclude stops the command, and tells the market that the agent is gone.
func (m *member) conclude(verdict report.Outcome, reason string) {
	m.verdict, m.reason, m.queue = verdict, reason, nil
	m.program.Stop()
	switch {
	case !m.isBuyer():
		m.queue = append(m.queue, &scheduler.Input{Agent: m.id, Online: new(false)})
	case verdict == report.OK && !m.over && !m.holding:
		m.queue = append(m.queue, &scheduler.Input{Agent: m.id, Message: []byte(leave)})
	}
}

// concludeAtEnd gives the verdict on an agent that has lasted until the market came to rest.
func (m *member) concludeAtEnd(replyTimeout time.Duration) {
	switch {
	case m.isDone():
	case m.exited:
		m.conclude(m.assess())
	case m.unanswered:
		m.conclude(report.Hung,
			fmt.Sprintf("it left a question unanswered for the replyTimeout of %s, and said nothing after", replyTimeout))
	default:
		m.conclude(report.OK, "its command was stopped at the end of the run")
	}
}

// report must follow the end of the program, if there is one.
func (m *member) report() report.Agent {
	r := report.Agent{Name: m.Name, Role: m.Role, Outcome: m.verdict, Reason: m.reason, Messages: m.messages}
	if !m.isDone() {
		r.Outcome, r.Reason = report.Pending, "the run was halted"
	}
	if m.program != nil {
		r.Stderr = logOf(m.Agent, "stderr")
	}
	if m.exited {
		r.ExitStatus = &m.program.status
	}
	if r.Failed() {
		r.LastError = m.program.lastLine
	}
	return r
}
