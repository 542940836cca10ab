package dirlock

import (
	"context"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/agora/agora/internal/keyed"
)

const (
	// stripeCount must be the same in all processes that share a folder.
	stripeCount = 32
	pollPause   = 2 * time.Millisecond
)

// Stripes is a lock for each key, among processes, over a fixed number of files. A process that
// stalls must not stall the others, so a lock is given up after a wait, and its caller must be
// able to go on without. A nil Stripes locks nothing.
type Stripes struct {
	dir      string
	patience time.Duration
	// local queues this process's callers, so that only one at a time polls a file.
	local keyed.Mutex
	// stalled marks the locks that were last given up. Nobody waits for those a second time.
	stalled [stripeCount]atomic.Bool
}

// NewStripes creates the folder only when a lock is taken.
func NewStripes(dir string, patience time.Duration) *Stripes {
	return &Stripes{dir: dir, patience: patience}
}

// Lock reports whether it got a key's lock. The caller must call unlock either way.
func (s *Stripes) Lock(ctx context.Context, key string) (unlock func(), locked bool) {
	if s == nil {
		return func() {}, false
	}
	return s.lock(ctx, int(crc32.ChecksumIEEE([]byte(key))%stripeCount))
}

// LockAll takes the lock of every key, as far as it can.
func (s *Stripes) LockAll(ctx context.Context) (unlock func()) {
	if s == nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	var unlocks [stripeCount]func()
	for stripe := range unlocks {
		unlocks[stripe], _ = s.lock(ctx, stripe)
	}
	return func() {
		for _, unlock := range unlocks {
			unlock()
		}
	}
}

func (s *Stripes) lock(ctx context.Context, stripe int) (unlock func(), locked bool) {
	wait, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	name := strconv.Itoa(stripe)
	leave, err := s.local.Lock(wait, name)
	if err != nil {
		return func() {}, false
	}
	_ = os.MkdirAll(s.dir, 0o750) // the lock fails without it
	file := flock.New(filepath.Join(s.dir, name))
	locked, err = file.TryLock()
	if err == nil && !locked && !s.stalled[stripe].Load() {
		locked, _ = file.TryLockContext(wait, pollPause)
		// A caller that has left says nothing about the holder.
		s.stalled[stripe].Store(!locked && ctx.Err() == nil)
	}
	if locked {
		s.stalled[stripe].Store(false)
	}
	return func() {
		_ = file.Close() // the lock ends with the process at the latest
		leave()
	}, locked
}
