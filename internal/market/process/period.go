package process

import (
	"time"

	"github.com/agora/agora/agora"
)

// KindPeriod is the kind of the one process that takes a repeated market through its periods.
const KindPeriod Kind = "period"

// PeriodKey is that process's key.
var PeriodKey = Key{KindPeriod, "current"}

// Phase says how far a period has come.
type Phase string

// The phases, in order. The first two go through all buyers, and so may take several turns.
const (
	// Renewing gives each buyer a new mission.
	Renewing Phase = "renewing"
	// Starting sets the hosted buyers running.
	Starting Phase = "starting"
	Trading  Phase = "trading"
	// Over is the phase after the last period.
	Over Phase = "over"
)

// Period is the one that a market is in.
type Period struct {
	Number int   `json:"number"`
	Phase  Phase `json:"phase"`
	// First is when the first period began.
	First  time.Time `json:"first"`
	Begins time.Time `json:"begins"`
	Ends   time.Time `json:"ends"`
	// Next is the id of the agent with which the phase goes on.
	Next string `json:"next,omitempty"`
	// A simulated clock waits for remote buyers until Patience, in real time. Progress is how far they had come
	// when that was set.
	Patience time.Time `json:"patience,omitzero"`
	Progress int       `json:"progress,omitempty"`
}

// PeriodTimer is Started or TimerFired, with the periods that the agora has now, if any.
type PeriodTimer struct{ Periods *agora.Periods }

// PhaseAdvanced says how far a ContinuePhase has come. Next is empty at the end.
type PhaseAdvanced struct{ Next string }

func (PeriodTimer) isEvent()   {}
func (PhaseAdvanced) isEvent() {}

// ClosePeriod ends what must not outlast a period.
type ClosePeriod struct{}

// OpenPeriod begins what needs the buyers' new missions.
type OpenPeriod struct{}

// ContinuePhase does a turn's share of the phase, and comes back as PhaseAdvanced. It must be a step's last effect.
type ContinuePhase struct{}

func (ClosePeriod) isEffect()   {}
func (OpenPeriod) isEffect()    {}
func (ContinuePhase) isEffect() {}

// Header keeps the timer due for as long as a phase has work left.
func (p Period) Header() Header {
	h := Header{Key: PeriodKey, Number: 1, Open: p.Phase != Over}
	switch p.Phase {
	case Renewing, Starting:
		h.Wake = p.Begins
	case Trading:
		h.Wake, h.Due = p.Ends, p.Patience
	}
	return h
}

// Step takes a PeriodTimer or a PhaseAdvanced. The zero Period becomes the first.
func (p Period) Step(event Event, at Moment) (State, []Effect, error) {
	switch event := event.(type) {
	case PeriodTimer:
		next, effects := p.ring(event.Periods, at.Now)
		return next, effects, nil
	case PhaseAdvanced:
		next, effects := p.advance(event.Next)
		return next, effects, nil
	}
	return p, nil, nil
}

func (p Period) ring(periods *agora.Periods, now time.Time) (Period, []Effect) {
	switch {
	case p.Number == 0:
		// The caller starts the buyers, whose missions are the first.
		return Period{Number: 1, Phase: Trading, First: now, Begins: now, Ends: now.Add(periods.Length)},
			[]Effect{OpenPeriod{}}
	case p.Phase != Trading:
		return p, []Effect{ContinuePhase{}}
	case now.Before(p.Ends):
		p.Patience = time.Time{}
		return p, nil
	case periods == nil || p.Number >= periods.Count:
		p.Phase = Over
		return p, []Effect{ClosePeriod{}}
	}
	// Periods follow each other without a gap, unless the server was down. Then none is skipped or cut short.
	begins := p.Ends
	if now.Sub(begins) > periods.Length/10 {
		begins = now
	}
	next := Period{
		Number: p.Number + 1, Phase: Renewing, First: p.First, Begins: begins, Ends: begins.Add(periods.Length),
	}
	return next, []Effect{ClosePeriod{}, ContinuePhase{}}
}

func (p Period) advance(next string) (Period, []Effect) {
	p.Next = next
	switch {
	case next != "":
		return p, nil
	case p.Phase == Renewing:
		p.Phase = Starting
		return p, []Effect{OpenPeriod{}, ContinuePhase{}}
	}
	p.Phase = Trading
	return p, nil
}

// Renewed returns the deadline of a mission in this period, given that in the first. Missions
// end a moment before their period does, so that their flows can see to that.
func (p Period) Renewed(deadline time.Time) time.Time {
	last := p.Ends.Add(-min(time.Second, p.Ends.Sub(p.Begins)/100))
	return agora.Earliest(p.Shifted(deadline), last)
}

// Shifted moves a time of the first period into this one. The zero time stays.
func (p Period) Shifted(at time.Time) time.Time {
	if at.IsZero() {
		return at
	}
	return at.Add(p.Begins.Sub(p.First))
}
