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
	// SafeLength is the length from which a token that the operator has chosen is taken to be beyond guessing.
	SafeLength = 32
)

// Penalize holds back the refusal of a failed login, if its address has had many. It reports whether the address has
// so many waiting that this one could not get its turn. Only refusals wait, but see [Keeper.LocksOut].
func (k *Keeper) Penalize(ctx context.Context, remoteAddress string) (flooding bool) {
	delay, flooding := k.throttle.fail(remoteAddress, time.Now())
	if delay > 0 {
		timing.Sleep(ctx, delay)
	}
	return flooding
}

// LocksOut reports whether a login must be penalized and refused although its token is valid. That holds for a short
// token of the operator's choice, from an address that is flooding. Otherwise a client that guessed on many connections
// would not need to wait for its refusals. Nobody can lock out any other token.
func (k *Keeper) LocksOut(token, remoteAddress string) bool {
	return k.guessable && hash(token) == k.adminHash && k.throttle.flooding(remoteAddress, time.Now())
}

type throttle struct {
	mu    sync.Mutex
	seed  maphash.Seed
	slots [throttleSlots]*rate.Limiter
}

func newThrottle() *throttle { return &throttle{seed: maphash.MakeSeed()} }

func (t *throttle) fail(remoteAddress string, now time.Time) (delay time.Duration, flooding bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	failures := t.failuresOf(remoteAddress)
	if isFull(failures, now) {
		return MaxPenalty, true
	}
	return failures.ReserveN(now, 1).DelayFrom(now), false
}

// flooding reports whether the next failure of an address would not get its turn.
func (t *throttle) flooding(remoteAddress string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return isFull(t.failuresOf(remoteAddress), now)
}

// isFull reports whether one more failure would wait longer than MaxPenalty. Those that wait are a debt of tokens.
func isFull(failures *rate.Limiter, now time.Time) bool {
	return 1-failures.TokensAt(now) > float64(MaxPenalty/failureInterval)
}

// failuresOf needs the lock.
func (t *throttle) failuresOf(remoteAddress string) *rate.Limiter {
	slot := maphash.Comparable(t.seed, clientOf(remoteAddress)) % throttleSlots
	if t.slots[slot] == nil {
		t.slots[slot] = rate.NewLimiter(rate.Every(failureInterval), freeFailures)
	}
	return t.slots[slot]
}

// clientOf leaves out the port, and the half of an IPv6 address that a host chooses itself.
func clientOf(remoteAddress string) netip.Prefix {
	withPort, _ := netip.ParseAddrPort(remoteAddress) // all that cannot be read count as one client
	address := withPort.Addr().Unmap()
	client, _ := address.Prefix(min(address.BitLen(), 64))
	return client
}
