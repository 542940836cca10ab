package store

import (
	"context"
	"time"
)

// Testbed lets the fault simulator decide when each write happens and what becomes
// of it. Outside the simulator it is nil.
type Testbed struct {
	// SharedWorkspace, if set, holds an SQLite database that several executors use
	// as they would PostgreSQL, but with every notification lost.
	SharedWorkspace string
	// BeforeWrite is called before each transaction and each change of a file. An error refuses it.
	BeforeWrite func(context.Context) error
	BeforeRead  func() error
	// AfterCommit returns an error for a commit whose answer is to be lost.
	AfterCommit func() error
	// Woken, if set, is called when background work wakes up, before it does anything.
	Woken func(context.Context)
	// Skew is how far the clock has been set forward.
	Skew func() time.Duration
}

type testbedKey struct{}

// WithTestbed returns a context that opens a store on a testbed.
func WithTestbed(ctx context.Context, t *Testbed) context.Context {
	return context.WithValue(ctx, testbedKey{}, t)
}

func testbedOf(ctx context.Context) *Testbed {
	t, _ := ctx.Value(testbedKey{}).(*Testbed)
	return t
}

func (t *Testbed) shared() bool { return t != nil && t.SharedWorkspace != "" }

func (t *Testbed) databaseWorkspace(own string) string {
	if t.shared() {
		return t.SharedWorkspace
	}
	return own
}

func (t *Testbed) beforeWrite(ctx context.Context) error {
	if t == nil {
		return nil
	}
	return t.BeforeWrite(ctx)
}

func (t *Testbed) beforeRead() error {
	if t == nil {
		return nil
	}
	return t.BeforeRead()
}

func (t *Testbed) afterCommit() error {
	if t == nil {
		return nil
	}
	return t.AfterCommit()
}

// Woken lets a testbed order background work that wakes up at the same moment.
func (s *Store) Woken(ctx context.Context) {
	if s.testbed != nil && s.testbed.Woken != nil {
		s.testbed.Woken(ctx)
	}
}
