package exchange

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

// leastPatience is how long, in real time, a simulated period waits for remote buyers that have gone silent.
const leastPatience = time.Minute

// Periods takes a repeated market from one period to the next.
type Periods struct{ *Turn }

// periodMemo is what a turn has read of its period.
type periodMemo struct {
	// state is nil until it is read.
	state *process.Period
	// public has the last period's prices. It is nil until they are read.
	public *agora.Period
	// released says that the movers are done with this period.
	released bool
}

// state returns the zero Period before the first, and on an agora without periods.
func (t Periods) state() process.Period {
	if t.period.state == nil && t.Rules.Periods != nil {
		row, _ := t.processes.table.Get(process.PeriodKey)
		stored, _ := row.State() // one that cannot be read is abandoned when its timer comes
		period, _ := stored.(process.Period)
		t.period.state = &period
	}
	if t.period.state == nil {
		return process.Period{}
	}
	return *t.period.state
}

// Number returns that of the period, or 0 on an agora without any. What happens before the start belongs to the first.
func (t Periods) Number() int {
	if t.Rules.Periods == nil {
		return 0
	}
	return max(t.state().Number, 1)
}

// Running reports whether the first period has begun and the last has not ended.
func (t Periods) Running() bool { return t.state().Number > 0 && t.state().Phase != process.Over }

// isOpen reports whether a period is under way, and all missions are its own.
func (t Periods) isOpen() bool { return t.Running() && t.state().Phase != process.Renewing }

// remain reports whether a period has yet to begin.
func (t Periods) remain() bool {
	p := t.state()
	return t.Running() && (p.Phase != process.Trading || t.Rules.Periods != nil && p.Number < t.Rules.Periods.Count)
}

// start begins the first period, unless there has been one.
func (t Periods) start() error {
	if t.Rules.Periods == nil {
		return nil
	}
	if _, begun := t.processes.table.Get(process.PeriodKey); begun {
		return nil
	}
	return t.step(process.Period{}, process.Started{})
}

func (t Periods) step(p process.Period, event process.Event) error {
	if event == (process.Started{}) || event == (process.TimerFired{}) {
		event = process.PeriodTimer{Periods: t.Rules.Periods}
	}
	next, effects, _ := p.Step(event, process.Moment{Now: t.Now, Wall: t.Wall}) // it refuses nothing
	// What ends with a period is booked to it.
	if slices.Contains(effects, process.Effect(process.ClosePeriod{})) {
		if err := t.Auctions.CloseAll(); err != nil {
			return err
		}
	}
	t.save(next.(process.Period))
	for _, effect := range effects {
		if err := t.carryOut(effect); err != nil {
			return err
		}
	}
	return nil
}

func (t Periods) save(p process.Period) {
	if t.period.state == nil || t.period.state.Number != p.Number {
		t.period = periodMemo{}
	}
	t.period.state = &p
	t.processes.save(p)
}

func (t Periods) carryOut(effect process.Effect) error {
	switch effect.(type) {
	case process.OpenPeriod:
		t.books.PeriodPrices.Forget(t.state().Number - 2)
		t.announceTo(store.AllOwners, store.Event{Type: store.EventPeriod, Period: t.brief()})
		return t.Auctions.OpenPeriod(t.Number())
	case process.ContinuePhase:
		next, err := renewal(t).proceed()
		if err != nil {
			return err
		}
		return t.step(t.state(), process.PhaseAdvanced{Next: next})
	}
	return nil
}

// brief returns the period without prices, or nil before the first.
func (t Periods) brief() *agora.Period {
	p := t.state()
	if p.Number == 0 || t.Rules.Periods == nil {
		return nil
	}
	return &agora.Period{
		Number: p.Number, Count: max(t.Rules.Periods.Count, p.Number),
		Begins: p.Begins.In(t.Rules.Zone), Ends: p.Ends.In(t.Rules.Zone),
	}
}

func (t Periods) notice() agora.Message {
	period := t.brief()
	return t.stamp(agora.Message{
		Action: agora.ActionPeriod, Period: period,
		Text: fmt.Sprintf("Period %d of %d has begun. Missions and stock are renewed.", period.Number, period.Count),
	}, agora.Market)
}

// Release lets a simulated clock leave the period. With Movers it does not do that by itself, since
// the last words of an agent whose mission is over would reach the next one.
func (t Periods) Release() {
	t.state()
	t.period.released = true
}

// awaitEnd reports whether a simulated clock should move on to the period's end.
func (t Periods) awaitEnd() bool {
	switch {
	case !t.Running() || t.books.Schedule.AnyBusy():
		return false
	case len(t.Movers) > 0:
		return t.period.released
	case t.Lockstep:
		return true
	}
	return !t.awaitRemoteBuyers()
}

// awaitRemoteBuyers reports whether one is still to move, and they have not all been silent for too long.
func (t Periods) awaitRemoteBuyers() bool {
	progress := 0
	for _, member := range t.Roster.Members() {
		id := agora.ID(member.Name)
		if member.Role != agent.Buyer || !member.Remote || member.Err != nil || !t.Conversations.ToMove(id) {
			continue
		}
		progress++
		if c := t.Conversations.Stored(id); c != nil {
			progress += c.Usage.Steps
		}
	}
	p := t.state()
	if progress > 0 && progress != p.Progress {
		p.Progress, p.Patience = progress, t.Wall.Add(max(t.Rules.ReplyTimeout, leastPatience))
		t.save(p)
	}
	return progress > 0 && !p.Patience.IsZero()
}
