// Package keyed has a lock and a signal for each of any number of keys. A key
// takes memory only while it is in use.
package keyed

import (
	"context"
	"sync"
)

// Mutex is a lock for each key. Waiters take turns in order. The zero value is ready.
type Mutex struct {
	mu    sync.Mutex
	locks map[string]*lock
}

type lock struct {
	held  chan struct{}
	users int
}

// Lock waits for a key until the context ends.
func (m *Mutex) Lock(ctx context.Context, key string) (unlock func(), err error) {
	l := m.use(key, 1)
	select {
	case l.held <- struct{}{}:
		return func() { <-l.held; m.use(key, -1) }, nil
	case <-ctx.Done():
		m.use(key, -1)
		return nil, ctx.Err()
	}
}

func (m *Mutex) use(key string, change int) *lock {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.locks == nil {
		m.locks = map[string]*lock{}
	}
	l := m.locks[key]
	if l == nil {
		l = &lock{held: make(chan struct{}, 1)}
		m.locks[key] = l
	}
	l.users += change
	if l.users == 0 {
		delete(m.locks, key)
	}
	return l
}

// Signal tells those who watch a key that something has changed. The zero value is ready.
type Signal struct {
	mu       sync.Mutex
	watchers map[string]map[chan struct{}]bool
}

// Watch returns a channel that holds a value whenever the key was raised since
// the last receive. Watch first and then look, so that no change is missed.
func (s *Signal) Watch(key string) (raised <-chan struct{}, stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers == nil {
		s.watchers = map[string]map[chan struct{}]bool{}
	}
	if s.watchers[key] == nil {
		s.watchers[key] = map[chan struct{}]bool{}
	}
	watcher := make(chan struct{}, 1)
	s.watchers[key][watcher] = true
	return watcher, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers[key], watcher)
		if len(s.watchers[key]) == 0 {
			delete(s.watchers, key)
		}
	}
}

// Raise never blocks.
func (s *Signal) Raise(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raise(key)
}

// RaiseAll raises every key.
func (s *Signal) RaiseAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.watchers {
		s.raise(key)
	}
}

func (s *Signal) raise(key string) {
	for watcher := range s.watchers[key] {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}
