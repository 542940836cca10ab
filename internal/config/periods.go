package config

import (
	"time"

	"github.com/agora/agora/agora"
)

// MaxPeriods is the most that an agora can have.
const MaxPeriods = 10_000

// maxPeriodsSpan keeps the end of the last period well within what a time can hold.
const maxPeriodsSpan = 200 * 365 * 24 * time.Hour

// readPeriods returns nil for a market that is not repeated.
func readPeriods(v value) *agora.Periods {
	o, ok := v.object("count", "length")
	if !ok {
		return nil
	}
	periods := &agora.Periods{Count: o.require("count").positive(1), Length: o.get("length").duration(24 * time.Hour)}
	switch {
	case periods.Count > MaxPeriods:
		o.get("count").fail("%d is too many: the limit is %d", periods.Count, MaxPeriods)
	case periods.Length < time.Second:
		o.get("length").fail("a period lasts at least a second")
	case periods.Length > maxPeriodsSpan/time.Duration(periods.Count):
		o.fail("all periods together may last 200 years at most")
	}
	return periods
}
