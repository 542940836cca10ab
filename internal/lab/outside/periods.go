package outside

import (
	"fmt"
	"time"

	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/market/exchange"
)

// periods is what a director knows of a repeated market.
type periods struct {
	// number is that of the period, and launched that of the one for which the buyers' commands were started.
	number, launched int
	// waits says that a simulated clock waits to be let out of the period.
	waits bool
	// now is market time, and releasedAt what that was when the clock was last let go.
	now, releasedAt time.Time
}

func (p *periods) survey(t *exchange.Turn) {
	p.number, p.now, p.waits = t.Periods.Number(), t.Now, t.Rules.Simulated() && t.Periods.Running()
}

// mayEnd is false if the clock was let go and has not moved, as when a purchase waits for a person.
func (p *periods) mayEnd() bool { return p.waits && !p.now.Equal(p.releasedAt) }

// relaunch starts the buyers' commands again for a new period, so that one which knows
// only of a single mission can take part. One that has failed or is paused stays out.
func (d *director) relaunch() (err error) {
	if d.periods.number <= max(d.periods.launched, 1) {
		return nil
	}
	d.periods.launched = d.periods.number
	for i, old := range d.members {
		if !old.isBuyer() || old.verdict != report.OK || old.over {
			continue
		}
		<-old.program.gone
		m := &member{
			Agent: old.Agent, id: old.id, token: old.token, limits: old.limits, standing: old.standing,
			messages: old.messages, used: old.used, overHTTP: old.overHTTP,
		}
		d.members[i], d.byID[m.id] = m, m
		m.program, err = startProgram(m.Agent, d.ports, func() { d.exits <- m })
		if err != nil {
			return fmt.Errorf("the command of %s cannot be started: %w", m.Name, err)
		}
	}
	return nil
}
