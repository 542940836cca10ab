package ledger

import (
	"math"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/timing"
)

// Allowance is what an owner may spend in the period of a purchase. Holds and receipts store it as JSON,
// so that they keep their owner, and an audit knows the limit that held at the time.
type Allowance struct {
	Owner string `json:"owner"`
	// Limit is nil for no limit.
	Limit *agora.Money `json:"limit,omitempty"`
	Per   string       `json:"per,omitempty"`
	Period
	// After is the number of the last receipt when the purchase was reserved. The ledger fills it in.
	After int64 `json:"after,omitempty"`
}

// AllowanceOf returns that of an owner at a market time, or nil for the empty name.
func AllowanceOf(rules agora.Rules, owner string, now time.Time) *Allowance {
	if owner == "" {
		return nil
	}
	listed, found := rules.Owners[agora.ID(owner)]
	if found {
		owner = listed.Name
	}
	return &Allowance{Owner: owner, Limit: listed.Limit, Per: listed.Per, Period: periodOf(listed.Per, now.In(rules.Zone))}
}

// ownerID is empty for a nil allowance.
func (a *Allowance) ownerID() string {
	if a == nil {
		return ""
	}
	return agora.ID(a.Owner)
}

// Period is the market time from Start until just before End. A zero time leaves that side open.
type Period struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

// Micros returns the period's ends as they are stored.
func (p Period) Micros() (start, end int64) {
	start, end = math.MinInt64, math.MaxInt64
	if !p.Start.IsZero() {
		start = p.Start.UnixMicro()
	}
	if !p.End.IsZero() {
		end = p.End.UnixMicro()
	}
	return start, end
}

// periodOf returns the calendar day, week or month that a time is in, in that time's zone. Weeks begin on Monday.
func periodOf(per string, now time.Time) Period {
	year, month, day := now.Date()
	var months, days int
	switch per {
	case "day":
		days = 1
	case "week":
		day, days = day-(int(now.Weekday())+6)%7, 7
	case "month":
		day, months = 1, 1
	default:
		return Period{}
	}
	start := func(nth int) time.Time {
		return timing.StartOfDay(year, month+time.Month(nth*months), day+nth*days, now.Location())
	}
	// Clocks that are put back across midnight show the old date again, when the new day has begun.
	if !now.Before(start(1)) {
		return Period{start(1), start(2)}
	}
	return Period{start(0), start(1)}
}
