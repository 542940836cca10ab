package access

import (
	"context"
	"hash/maphash"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agora/agora/internal/timing"
)

const (
	// An address has freeFailures failed logins at once, and one more for each failureInterval.
	freeFailures    = 10
	failureInterval = 500 * time.Millisecond
	// MaxPenalty is the longest that a refusal is held back.
	MaxPenalty = 5 * time.Second
	// throttleSlots bounds the memory. Addresses that share a slot only slow each other's failures.
	throttleSlots = 4096
)

// Penalize holds back the refusal of a failed login, if its address has had many. It reports whether the address has
// so many waiting that this one could not get its turn. Only refusals wait, so nobody can lock out a valid token.
func (k *Keeper) Penalize(ctx context.Context, remoteAddress string) (flooding bool) {
	delay, flooding := k.throttle.fail(remoteAddress, time.Now())
	if delay > 0 {
		timing.Sleep(ctx, delay)
	}
	return flooding
}

type throttle struct {
	mu    sync.Mutex
	seed  maphash.Seed
	slots [throttleSlots]*rate.Limiter
}

func newThrottle() *throttle { return &throttle{seed: maphash.MakeSeed()} }

func (t *throttle) fail(remoteAddress string, now time.Time) (delay time.Duration, flooding bool) {
	slot := maphash.Comparable(t.seed, clientOf(remoteAddress)) % throttleSlots
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.slots[slot] == nil {
		t.slots[slot] = rate.NewLimiter(rate.Every(failureInterval), freeFailures)
	}
	turn := t.slots[slot].ReserveN(now, 1)
	if turn.DelayFrom(now) > MaxPenalty {
		turn.CancelAt(now)
		return MaxPenalty, true
	}
	return turn.DelayFrom(now), false
}

// clientOf leaves out the port, and the half of an IPv6 address that a host chooses itself.
func clientOf(remoteAddress string) netip.Prefix {
	withPort, _ := netip.ParseAddrPort(remoteAddress) // all that cannot be read count as one client
	address := withPort.Addr().Unmap()
	client, _ := address.Prefix(min(address.BitLen(), 64))
	return client
}
