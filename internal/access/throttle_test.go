package access

import (
	"fmt"
	"testing"
	"time"
)

func TestFailuresWaitTheirTurnByAddress(t *testing.T) {
	slow, now := newThrottle(), time.Unix(1e9, 0)
	expect := func(address string, want time.Duration, flood bool) {
		t.Helper()
		if delay, flooding := slow.fail(address, now); delay != want || flooding != flood {
			t.Fatalf("%s waits %v (flooding: %v), want %v (%v)", address, delay, flooding, want, flood)
		}
	}
	for i := range freeFailures {
		expect(fmt.Sprintf("[2001:db8::%d]:%d", i, 1000+i), 0, false)
	}
	for wait := failureInterval; wait <= MaxPenalty; wait += failureInterval {
		expect("[2001:db8::ff]:1", wait, false)
	}
	for range 1000 {
		expect("[2001:db8::1]:1", MaxPenalty, true)
	}
	// A flood leaves no debt beyond its queue.
	now = now.Add(MaxPenalty + failureInterval)
	expect("[2001:db8::1]:1", 0, false)
}

func TestAClientIsAnAddressOrAnIPv6Network(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"192.0.2.1:1", "[::ffff:192.0.2.1]:2"}:    true,
		{"192.0.2.1:1", "192.0.2.2:1"}:             false,
		{"[2001:db8::1]:1", "[2001:db8:0:1::1]:1"}: false,
		{"@", "pipe"}: true,
	} {
		if got := clientOf(pair[0]) == clientOf(pair[1]); got != same {
			t.Errorf("%q are one client: %v", pair, got)
		}
	}
}
