// Package duty gives a task to one server at a time, by a lease in the database
// that they share. Two may briefly both believe that they have it, so a duty must
// bear being done twice.
package duty

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/agora/agora/internal/store"
)

// Poll is how often it is worth looking for a vacant duty.
const Poll = time.Second

var errLost = errors.New("the lease has run out or passed to another server")

// Roster hands out duties.
type Roster struct{ store *store.Store }

// NewRoster returns the roster in a database.
func NewRoster(s *store.Store) *Roster { return &Roster{s} }

// Held is a duty that this server has. As a context it ends when the duty is lost.
type Held struct {
	context.Context
	Name string

	store    *store.Store
	holder   string
	progress atomic.Int64
	lose     context.CancelCauseFunc
	released chan struct{}
}

// Vacancies returns the duties that were once held and now are not.
func (r *Roster) Vacancies(ctx context.Context) ([]store.Duty, error) {
	duties, err := r.all(ctx)
	return slices.DeleteFunc(duties, func(d store.Duty) bool { return !d.Vacant }), err
}

func (r *Roster) all(ctx context.Context) (duties []store.Duty, err error) {
	err = r.store.Read(ctx, func(tx *store.Tx) error {
		duties = tx.Duties()
		return nil
	})
	return duties, err
}

// Secret returns a random text that is the same on all servers, and that nobody else knows.
func (r *Roster) Secret(ctx context.Context) (secret string, err error) {
	var random [8]byte
	_, _ = rand.Read(random[:]) // it never fails
	err = r.store.Write(ctx, store.Unordered, func(tx *store.Tx) error {
		secret = strconv.FormatInt(tx.Agree("secret", int64(binary.BigEndian.Uint64(random[:])>>1)), 36)
		return nil
	})
	return secret, err
}

// Take returns nil if another has the duty. Otherwise it keeps it until ctx ends or
// Release. first is the progress of a duty that nobody has had.
func (r *Roster) Take(ctx context.Context, name string, first int64) (*Held, error) {
	duties, err := r.all(ctx)
	if err != nil || slices.ContainsFunc(duties, func(d store.Duty) bool { return d.Name == name && !d.Vacant }) {
		return nil, err
	}
	h := &Held{Name: name, store: r.store, holder: rand.Text(), released: make(chan struct{})}
	var taken bool
	err = r.store.Write(ctx, store.Unordered, func(tx *store.Tx) error {
		first, taken = tx.TakeDuty(name, h.holder, first)
		return nil
	})
	if err != nil || !taken {
		return nil, err
	}
	h.progress.Store(first)
	h.Context, h.lose = context.WithCancelCause(ctx)
	go h.keep()
	return h, nil
}

func (h *Held) keep() {
	defer close(h.released)
	lease := h.store.Lease
	expiry := time.AfterFunc(lease, func() { h.lose(errLost) })
	defer expiry.Stop()
	for {
		select {
		case <-h.Done():
			_ = h.write(context.WithoutCancel(h), false) // if this fails, the lease runs out
			return
		case <-time.After(lease / 4):
		}
		_ = h.store.SetClock(h) // the last setting will do
		began := time.Now()
		if err := h.Save(h); err == nil {
			expiry.Reset(lease - time.Since(began))
		} else if errors.Is(err, errLost) {
			h.lose(err)
		}
	}
}

// Progress returns what the last holder stored, or this one has set.
func (h *Held) Progress() int64 { return h.progress.Load() }

// SetProgress notes what is stored with the next renewal, for whoever comes next.
func (h *Held) SetProgress(progress int64) { h.progress.Store(progress) }

// Save stores the progress now, and renews the lease.
func (h *Held) Save(ctx context.Context) error { return h.write(ctx, true) }

func (h *Held) write(ctx context.Context, extend bool) error {
	return h.store.Write(ctx, store.Unordered, func(tx *store.Tx) error {
		if !tx.KeepDuty(h.Name, h.holder, h.Progress(), extend) {
			return errLost
		}
		return nil
	})
}

// Release gives the duty up. It does nothing for nil.
func (h *Held) Release() {
	if h != nil {
		h.lose(nil)
		<-h.released
	}
}
