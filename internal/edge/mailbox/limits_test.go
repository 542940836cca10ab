package mailbox

import (
	"errors"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

var nikos = Account{Agent: "nikos"}

func countAllowed(take func(Account) bool) (count int) {
	for take(nikos) {
		count++
	}
	return count
}

func TestAllowances(t *testing.T) {
	now, limits := time.Now(), NewLimits(10)
	limits.now = func() time.Time { return now }
	expect := func(what string, take func(Account) bool, want int) {
		t.Helper()
		if got := countAllowed(take); got != want {
			t.Errorf("%s: got %d, want %d", what, got, want)
		}
	}
	expect("the burst", limits.TakeMessage, 50)
	now = now.Add(time.Second)
	expect("a second later", limits.TakeMessage, 10)
	expect("notices", func(a Account) bool { return limits.TakeNotice(a, 1) }, noticeBurst)

	limits.Delivered(nikos, 1, agora.ActionQuery)
	limits.Delivered(nikos, 1, agora.ActionQuery)
	limits.Delivered(nikos, 2, agora.ActionReceipt)
	expect("replies to one question, which was delivered twice", limits.takeReply, 1)
	for seq := range int64(2 * maxOwed) {
		limits.Delivered(nikos, seq, agora.ActionQuery)
	}
	expect("replies", limits.takeReply, maxOwed)

	now = now.Add(2 * forgetAfter)
	limits.TakeMessage(Account{Agent: "other"})
	if len(limits.byAgent) != 1 {
		t.Errorf("%d allowances are kept", len(limits.byAgent))
	}
}

func TestWhatWaitsToBeStoredIsBounded(t *testing.T) {
	limits := NewLimits(0)
	fits := func(size int, owed bool) bool {
		_, err := limits.enqueue(nikos, size, owed)
		return !errors.Is(err, ErrQueueFull)
	}
	leave, _ := limits.enqueue(nikos, MaxQueuedBytes, false)
	if fits(1, true) {
		t.Error("a byte too many was taken")
	}
	leave()
	if got := countAllowed(func(Account) bool { return fits(1, false) }); got != MaxQueued || !fits(1, true) {
		t.Errorf("%d messages were taken, or no reply beside them", got)
	}
}
