package scheduler

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// fileLag is how long a file may be behind while its conversation goes on.
const fileLag = 2 * time.Second

// yieldedFileLag is the same in the middle of a plan. Writing the whole file again and
// again would make a plan's cost grow with the square of its length.
const yieldedFileLag = time.Minute

// Files keeps an agora's conversation files behind its database.
type Files struct {
	market *Market
	stored *store.Files
	stale  *staleFiles
}

func newFiles(m *Market, agoraName string) *Files {
	return &Files{m, m.scheduler.store.Files(agoraName), newStaleFiles()}
}

func (f *Files) run() {
	m := f.market
	ctx := labelled(m.scheduler.background, m.id+"/files")
	for f.stale.alarm.wait(ctx) {
		m.scheduler.store.Woken(ctx)
		// Taking a little early writes many files in one pass.
		f.UpdateOrLog(ctx, f.stale.take(time.Now().Add(fileLag/4))...)
	}
}

// flush writes every file that is behind, as the server stops.
func (f *Files) flush() error {
	m := f.market
	ctx := labelled(context.Background(), m.id+"/files")
	var err error
	if m.Shared() {
		err = m.follower.readNews(ctx)
	} else if m.timers.lost.Load() {
		err = m.scheduler.store.Read(ctx, func(tx *store.Tx) error {
			f.stale.add(true, tx.Books(m.id).Conversations.Agents()...)
			return nil
		})
	}
	return errors.Join(err, f.Update(ctx, f.stale.take(time.Now().Add(yieldedFileLag))...))
}

// Update brings the files of some agents, named by id, up to date. Those that fail are tried again later.
// Its caller waits, so many are written on several processors.
func (f *Files) Update(ctx context.Context, agents ...string) error {
	const fewest, mostWriters = 64, 4
	writers := min(runtime.GOMAXPROCS(0), mostWriters)
	var writing errgroup.Group
	for some := range slices.Chunk(agents, max(len(agents)/writers+1, fewest)) {
		writing.Go(func() error { return f.updateInTurn(ctx, some) })
	}
	return writing.Wait()
}

func (f *Files) updateInTurn(ctx context.Context, agents []string) error {
	var errs []error
	for i, agent := range agents {
		began := time.Now()
		err := f.market.aroundDamage(ctx, func() error { return f.stored.Update(ctx, agent) })
		switch {
		case errors.Is(err, store.ErrFailed):
			f.stale.add(false, agents[i:]...)
			return err
		case err != nil:
			f.stale.add(false, agent)
			errs = append(errs, err)
		default:
			f.stale.written(agent, began)
		}
	}
	const mostReported = 3
	return errors.Join(errs[:min(len(errs), mostReported)]...)
}

// UpdateOrLog is for after a step. That is stored, so a file that cannot be written must not make it look undone.
func (f *Files) UpdateOrLog(ctx context.Context, agents ...string) {
	if err := f.updateInTurn(ctx, agents); err != nil && ctx.Err() == nil {
		f.market.Log.Error("a conversation file is behind and will be tried again", "error", err)
	}
}

// Remove deletes an agent's file, and then calls forget to delete its conversation.
func (f *Files) Remove(ctx context.Context, name string, forget func() error) error {
	// If the conversation stays after all, its file must come back.
	defer f.stale.add(false, agora.ID(name))
	return f.stored.Remove(ctx, name, forget)
}

// RemoveAll is like Remove for every conversation.
func (f *Files) RemoveAll(ctx context.Context, forget func() error) error {
	return f.market.aroundDamage(ctx, func() error {
		removed, err := f.stored.RemoveAll(ctx, forget)
		f.stale.add(false, removed...)
		return err
	})
}

// SetAside renames an agent's file that the database does not know, if there is one.
func (f *Files) SetAside(name string) error { return f.stored.SetAside(name) }
