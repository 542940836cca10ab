package store

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrClosed is returned for a write after Close.
var ErrClosed = errors.New("the workspace is closed")

// writer commits all waiting writes of a lane together, which shares one sync among them.
type writer struct {
	store *Store
	lane  string
	queue chan *write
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
		w = &writer{store: s, lane: lane, queue: make(chan *write)}
		if s.writers[lane] = w; s.open.Err() == nil {
			s.running.Go(w.loop)
		}
	}
	return w
}

func (w *writer) submit(ctx context.Context, run func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w.store.waiting.Add(1)
	defer w.store.waiting.Add(-1)
	request := &write{run: run, done: make(chan struct{})}
	select {
	case w.queue <- request:
		// Having been taken, it may be committed, so the caller must learn how it went.
		<-request.done
		return request.err
	case <-w.store.open.Done():
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) loop() {
	// The goroutines that a batch sets off would otherwise queue on the writer's own processor, ahead of it.
	committed := make(chan []*write, 1)
	defer close(committed)
	w.store.running.Go(func() {
		for batch := range committed {
			answer(batch)
		}
	})
	for {
		select {
		case first := <-w.queue:
			committed <- w.commit(first)
		case <-w.store.open.Done():
			return
		}
	}
}

func (w *writer) commit(first *write) (batch []*write) {
	control := Tx{store: w.store}
	release := w.store.engine.begin(&control, w.lane)
	for next := first; next != nil; next = w.waiting(len(batch), control.err) {
		batch = append(batch, next)
		next.tx = Tx{store: w.store, session: control.session, depth: 1}
		next.err = control.Savepoint(next.attempt)
		// SQLite's rollback of a whole transaction shows here only as a missing savepoint.
		if control.err != nil && errors.Is(next.err, ErrFailed) {
			control.err = next.tx.err
		}
	}
	control.Exec("COMMIT")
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

func (w *writer) waiting(taken int, failure error) *write {
	if taken >= w.store.engine.maxBatch() || failure != nil {
		return nil
	}
	select {
	case next := <-w.queue:
		return next
	default:
		return nil
	}
}

// attempt keeps a bug in one write from taking down the others.
func (request *write) attempt() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal fault: %v\n%s", cause, debug.Stack())
		}
	}()
	return request.tx.outcome(request.run(&request.tx))
}
