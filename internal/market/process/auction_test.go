package process

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
)

// timersOf starts an auction, applies some events ten minutes before its close, and then follows its timers.
func timersOf(t *testing.T, kind agora.AuctionKind, events ...Event) string {
	opening := time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
	var state State = Auction{Terms: auction.Terms{Kind: kind, Duration: time.Hour, Extension: 15 * time.Minute}}
	var story []string
	step := func(event Event, now time.Time) {
		next, effects, err := state.Step(event, Moment{Now: now, Wall: opening})
		if err != nil {
			t.Fatal(err)
		}
		state = next
		for _, effect := range effects {
			story = append(story, now.Format("15:04:05 ")+strings.TrimPrefix(fmt.Sprintf("%T", effect), "process."))
			if effect == (RunTraders{}) {
				state, _, _ = state.Step(TradersActed{}, Moment{Now: now})
			}
		}
	}
	step(Started{}, opening)
	for _, event := range events {
		step(event, opening.Add(50*time.Minute))
	}
	for state.(Auction).Phase == AuctionOpen {
		step(TimerFired{}, state.Header().Wake)
	}
	return strings.Join(story[:len(story)-1], ", ")
}

func TestAnAuctionsTimers(t *testing.T) {
	bid, proxy := Quoted{Side: auction.Bid}, Quoted{Side: auction.Bid, Proxy: true}
	for want, got := range map[string]string{
		"10:00:00 Award":                      timersOf(t, agora.SecondPrice, bid, proxy),
		"10:05:00 Award":                      timersOf(t, agora.English, bid),
		"09:50:01 RunTraders, 10:00:00 Award": timersOf(t, agora.Double, proxy),
		"09:50:00 RunTraders, 09:50:00 Award": timersOf(t, agora.English, proxy, Called{}, Raised{}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASellerCannotKeepASimulatedClockStill(t *testing.T) {
	start := time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
	var state State = Auction{Terms: auction.Terms{Kind: agora.Double, Duration: time.Hour}, ReplyTimeout: time.Minute}
	for second, event := range []Event{
		Started{}, Invited{Remote: []string{"ann", "bo"}}, Quoted{Agent: "ann", Side: auction.Ask},
		Quoted{Agent: "ann", Side: auction.Ask},
	} {
		state, _, _ = state.Step(event, Moment{Now: start, Wall: start.Add(time.Duration(second) * time.Second)})
	}
	if waits := state.Header().Due.Sub(start); waits != 61*time.Second {
		t.Errorf("the clock stands still for %s", waits)
	}
	state, _, _ = state.Step(Quoted{Agent: "bo", Side: auction.Ask}, Moment{Now: start, Wall: start})
	if due := state.Header().Due; !due.IsZero() {
		t.Errorf("all have quoted, and the clock stands still until %s", due)
	}
}
