package scheduler

import "sync"

// workers counts what must end before the database is closed, and admits nothing
// more once that has begun.
type workers struct {
	mu      sync.Mutex
	closing bool
	active  sync.WaitGroup
}

func (w *workers) enter() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closing {
		w.active.Add(1)
	}
	return !w.closing
}

func (w *workers) leave() { w.active.Done() }

// start runs work on a goroutine, and reports whether it was admitted.
func (w *workers) start(work func()) bool {
	if !w.enter() {
		return false
	}
	go func() {
		defer w.leave()
		work()
	}()
	return true
}

func (w *workers) wait() {
	w.mu.Lock()
	w.closing = true
	w.mu.Unlock()
	w.active.Wait()
}
