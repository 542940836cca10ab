package store

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// ErrClosed is returned for a write after Close.
var ErrClosed = errors.New("the workspace is closed")

// batchTime is the work after which a batch takes no more writes, since all of them wait for its commit.
// Where a batch ends changes no result, so this work can be timed.
const batchTime = 10 * time.Millisecond

// writer commits the waiting writes of a lane together, which shares one sync among them.
type writer struct {
	store *Store
	lane  string
	queue fairQueue
	// pushed has a value if the queue may have grown since the writer last looked.
	pushed chan struct{}
	memo   memo
}

type write struct {
	run  func(*Tx) error
	tx   Tx
	err  error
	done chan struct{}
}

// writer returns a lane's writer, and starts it if need be.
func (s *Store) writer(lane string) *writer {
	lane = s.engine.lane(lane)
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.writers[lane]
	if w == nil {
		w = &writer{store: s, lane: lane, pushed: make(chan struct{}, 1)}
		if s.writers[lane] = w; s.open.Err() == nil {
			s.running.Go(w.loop)
		}
	}
	return w
}

func (w *writer) submit(ctx context.Context, share Share, run func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w.store.waiting.Add(1)
	defer w.store.waiting.Add(-1)
	request := &write{run: run, done: make(chan struct{})}
	w.queue.push(share, request)
	select {
	case w.pushed <- struct{}{}:
	default:
	}
	var cause error
	select {
	case <-request.done:
		return request.err
	case <-w.store.open.Done():
		cause = ErrClosed
	case <-ctx.Done():
		cause = ctx.Err()
	}
	if w.queue.withdraw(share, request) {
		return cause
	}
	// Having been taken, it may be committed, so the caller must learn how it went.
	<-request.done
	return request.err
}

func (w *writer) loop() {
	w.memo.forget()
	// The goroutines that a batch sets off would otherwise queue on the writer's own processor, ahead of it.
	committed := make(chan []*write, 1)
	defer close(committed)
	w.store.running.Go(func() {
		for batch := range committed {
			answer(batch)
		}
	})
	for w.store.open.Err() == nil {
		if first := w.queue.pop(); first != nil {
			committed <- w.commit(first)
			continue
		}
		select {
		case <-w.pushed:
		case <-w.store.open.Done():
		}
	}
}

func (w *writer) commit(first *write) (batch []*write) {
	control := Tx{store: w.store, writer: w, deferred: new(deferred)}
	release := w.store.engine.begin(&control, w.lane)
	if !w.store.engine.undisturbed(&control) {
		w.memo.forget()
	}
	began := time.Now()
	// The first write needs no savepoint, which would copy each page that it changes. If it fails, the batch ends.
	batch = []*write{first.join(&control)}
	if !control.Failed() {
		first.err = first.attempt()
	}
	if first.err != nil {
		control.Exec("ROLLBACK")
		release()
		w.memo.forget()
		return batch
	}
	for next := w.next(1, began, control.err); next != nil; next = w.next(len(batch), began, control.err) {
		batch = append(batch, next.join(&control))
		next.err = control.Savepoint(next.attempt)
		// SQLite's rollback of a whole transaction shows here only as a missing savepoint.
		if control.err != nil && errors.Is(next.err, ErrFailed) {
			control.err = next.tx.err
		}
	}
	control.writeHeads()
	control.writeEvents()
	control.Exec("COMMIT")
	if control.Failed() {
		w.memo.forget()
	}
	release()
	for _, request := range batch {
		// Even a refusal may rest on an earlier write of the batch that is now lost.
		if request.err = control.outcome(request.err); request.err == nil {
			request.err = w.store.testbed.afterCommit()
		}
	}
	return batch
}

func answer(batch []*write) {
	for _, request := range batch {
		if request.err == nil {
			for _, hook := range request.tx.committed {
				hook()
			}
		} else if errors.Is(request.err, ErrFailed) {
			request.tx.store.failing.Store(true)
		}
		close(request.done)
	}
}

// next returns a write to add to a batch, or nil if the batch is to be committed.
func (w *writer) next(taken int, began time.Time, failure error) *write {
	if taken >= w.store.engine.maxBatch() || time.Since(began) >= batchTime || failure != nil {
		return nil
	}
	return w.queue.pop()
}

// join gives a write its part of a batch's transaction.
func (request *write) join(batch *Tx) *write {
	request.tx = Tx{
		store: batch.store, session: batch.session, depth: 1, writer: batch.writer, deferred: batch.deferred,
	}
	return request
}

// attempt keeps a bug in one write from taking down the others.
func (request *write) attempt() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	err = request.run(&request.tx)
	if err == nil {
		// A row that the database refuses must fail its own write, and not the batch.
		request.tx.writeReceived()
	}
	return request.tx.outcome(err)
}
