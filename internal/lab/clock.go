package lab

import (
	"slices"
	"time"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/auction"
)

// LentStart is where the clock begins that a run gives its agora. It is fixed, so that the run can be repeated.
const LentStart = "2024-01-01 09:00"

// longestRealWait is the longest auction or period that a run sits through in real time.
const longestRealWait = time.Minute

// LendClock returns the override that gives a simulated clock to an agora whose auctions or periods would keep
// a run waiting, and nil for any other.
func LendClock(a *config.Agora) []config.Override {
	isLong := func(terms auction.Terms) bool { return terms.Duration > longestRealWait }
	periods := a.Rules.Periods
	waits := slices.ContainsFunc(a.Auctions, isLong) || periods != nil && periods.Length > longestRealWait
	if !waits || a.Rules.Simulated() || len(a.Problems) > 0 {
		return nil
	}
	return []config.Override{{Path: "clock.start", Value: LentStart}}
}
