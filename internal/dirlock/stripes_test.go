package dirlock

import (
	"context"
	"testing"
	"time"
)

func TestALockWaitsForItsHolder(t *testing.T) {
	dir := t.TempDir()
	time.AfterFunc(10*time.Millisecond, NewStripes(dir, time.Minute).LockAll(t.Context()))
	unlock, locked := NewStripes(dir, time.Minute).Lock(t.Context(), "xenos")
	defer unlock()
	if !locked {
		t.Error("the lock was given up")
	}
}

func TestAStalledHolderIsWaitedForOnce(t *testing.T) {
	dir := t.TempDir()
	release := NewStripes(dir, time.Minute).LockAll(t.Context())
	other := NewStripes(dir, 200*time.Millisecond)
	try := func(want bool) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		unlock, locked := other.Lock(ctx, "xenos")
		unlock()
		if locked != want || ctx.Err() != nil {
			t.Fatalf("locked: %t, %v", locked, ctx.Err())
		}
	}
	try(false)
	other.patience = time.Hour
	try(false)
	release()
	try(true)
}
