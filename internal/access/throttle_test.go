package access

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/time/rate"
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

func TestAFloodLocksOutOnlyAShortAdminTokenAndOnlyAtItsAddress(t *testing.T) {
	const flooder, other = "192.0.2.1:1", "192.0.2.2:1"
	for token, want := range map[string]bool{"hush": true, strings.Repeat("x", SafeLength): false} {
		k := open(t, t.TempDir(), token)
		// So slow a refill keeps the address flooding for as long as the test takes.
		k.throttle.failuresOf(flooder).SetLimit(rate.Every(time.Hour))
		for range 2 * freeFailures {
			k.throttle.fail(flooder, time.Now())
		}
		sharesSlot := k.throttle.failuresOf(other) == k.throttle.failuresOf(flooder)
		hitsOthers := k.LocksOut("another", flooder) || k.LocksOut(token, other) && !sharesSlot
		if k.LocksOut(token, flooder) != want || hitsOthers {
			t.Errorf("that a flood locks out %q should be %v", token, want)
		}
	}
}
