package kernel

import (
	"context"
	"sync"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/keyed"
)

// seatPatience ends a wait that could last for ever, as when every kernel awaits a seller that needs one too.
const seatPatience = time.Minute

type seatKey struct{ folder, language string }

// trace is a file that says that there has been a kernel, so that its loss can be told after a restart.
func (k seatKey) trace() string { return k.folder + "." + k.language }

// seat is the room for one kernel. While it is busy, only its taker uses the kernel.
type seat struct {
	kernel    *kernel
	busy      bool
	idleSince time.Time
	eviction  *time.Timer
}

// seats bounds the number of kernels, and evicts idle ones.
type seats struct {
	most int
	idle time.Duration

	mu     sync.Mutex
	taken  map[seatKey]*seat
	closed bool
	freed  keyed.Signal
	// occupied counts the seats whose kernel may not have ended yet.
	occupied sync.WaitGroup
}

// take must not be called for a key that is busy.
func (ss *seats) take(ctx context.Context, key seatKey) (*seat, error) {
	if s, err := ss.try(key); s != nil || err != nil {
		return s, err
	}
	freed, stop := ss.freed.Watch("")
	defer stop()
	for patience := time.After(seatPatience); ; {
		if s, err := ss.try(key); s != nil || err != nil {
			return s, err
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-patience:
			return nil, agora.Errorf(agora.CodeUnavailable,
				"all %d kernels have been busy for %s: try again, or raise --max-kernels", ss.most, seatPatience)
		}
	}
}

// try returns nil if all seats are busy.
func (ss *seats) try(key seatKey) (*seat, error) {
	var evicted *seat
	defer func() { ss.vacate(evicted) }()
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.closed {
		return nil, errClosed
	}
	if ss.taken[key] == nil {
		if len(ss.taken) >= ss.most {
			evicted = ss.removeIdlest()
			if evicted == nil {
				return nil, nil
			}
		}
		ss.taken[key] = &seat{}
		ss.occupied.Add(1)
	}
	ss.taken[key].busy = true
	return ss.taken[key], nil
}

func (ss *seats) removeIdlest() (idlest *seat) {
	var itsKey seatKey
	for key, s := range ss.taken {
		if !s.busy && (idlest == nil || s.idleSince.Before(idlest.idleSince)) {
			idlest, itsKey = s, key
		}
	}
	delete(ss.taken, itsKey)
	return idlest
}

func (ss *seats) fill(s *seat, k *kernel) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s.kernel = k
	if ss.closed {
		k.process.Kill()
	}
}

func (ss *seats) release(key seatKey, s *seat) {
	defer ss.freed.Raise("")
	ss.mu.Lock()
	s.busy, s.idleSince = false, time.Now()
	keep := !ss.closed && s.kernel != nil && s.kernel.alive()
	switch {
	case !keep:
		delete(ss.taken, key)
		defer ss.vacate(s)
	case s.eviction == nil:
		s.eviction = time.AfterFunc(ss.idle, func() { ss.evict(key, s) })
	default:
		s.eviction.Reset(ss.idle)
	}
	ss.mu.Unlock()
}

func (ss *seats) evict(key seatKey, s *seat) {
	ss.mu.Lock()
	if ss.taken[key] == s && !s.busy && time.Since(s.idleSince) >= ss.idle {
		delete(ss.taken, key)
		defer ss.vacate(s)
	}
	ss.mu.Unlock()
}

// vacate ends the kernel of a seat that has been removed.
func (ss *seats) vacate(s *seat) {
	if s == nil {
		return
	}
	if s.eviction != nil {
		s.eviction.Stop()
	}
	if s.kernel != nil {
		s.kernel.stop()
	}
	ss.occupied.Done()
}

func (ss *seats) kernel(key seatKey) *kernel {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if s := ss.taken[key]; s != nil {
		return s.kernel
	}
	return nil
}

func (ss *seats) close() {
	ss.mu.Lock()
	ss.closed = true
	for key, s := range ss.taken {
		if s.kernel != nil {
			s.kernel.process.Kill()
		}
		if !s.busy {
			delete(ss.taken, key)
			go ss.vacate(s)
		}
	}
	ss.mu.Unlock()
	ss.occupied.Wait()
}
