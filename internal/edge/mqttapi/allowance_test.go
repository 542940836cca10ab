package mqttapi

import (
	"testing"
	"time"
)

func countAllowed(take func(address) bool) (count int) {
	for take(address{agent: "nikos"}) {
		count++
	}
	return count
}

func TestAllowances(t *testing.T) {
	now := time.Now()
	all := newAllowances(10, func() time.Time { return now })
	expect := func(what string, take func(address) bool, want int) {
		t.Helper()
		if got := countAllowed(take); got != want {
			t.Errorf("%s: got %d, want %d", what, got, want)
		}
	}
	expect("the burst", all.takeMessage, 50)
	now = now.Add(time.Second)
	expect("a second later", all.takeMessage, 10)
	expect("notices", func(a address) bool { return all.takeNotice(a, 1) }, noticeBurst)
	for range 2 * maxOwed {
		all.ask(address{agent: "nikos"})
	}
	expect("replies", all.takeReply, maxOwed)

	now = now.Add(2 * forgetAfter)
	if all.takeMessage(address{agent: "other"}); len(all.byAgent) != 1 {
		t.Errorf("%d allowances are kept", len(all.byAgent))
	}
}
