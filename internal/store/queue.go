package store

import (
	"slices"
	"sync"
)

// Share says whose turn a write takes. Lanes take turns, and so do the agents within a lane.
type Share struct {
	Lane string
	// Agent is empty for a write that is nobody's in particular.
	Agent string
}

// fairQueue holds the writes that wait. Those of one share keep their order.
type fairQueue struct {
	mu    sync.Mutex
	lanes rotation[rotation[[]*write]]
}

// rotation holds a value for each key, in the order in which the keys have their turn.
type rotation[T any] struct {
	order  []string
	values map[string]*T
}

// join returns a key's value. A new key has the last turn.
func (r *rotation[T]) join(key string) *T {
	if r.values == nil {
		r.values = map[string]*T{}
	}
	if r.values[key] == nil {
		r.order, r.values[key] = append(r.order, key), new(T)
	}
	return r.values[key]
}

// serve gives the next key its turn, after which it goes to the back if it has more to do.
func (r *rotation[T]) serve(turn func(*T) (more bool)) {
	if len(r.order) == 0 {
		return
	}
	key := r.order[0]
	r.order = r.order[1:]
	if turn(r.values[key]) {
		r.order = append(r.order, key)
	} else {
		delete(r.values, key)
	}
}

func (q *fairQueue) push(share Share, request *write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting := q.lanes.join(share.Lane).join(share.Agent)
	*waiting = append(*waiting, request)
}

// pop returns the write whose turn it is, or nil.
func (q *fairQueue) pop() (next *write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for next == nil && len(q.lanes.order) > 0 {
		q.lanes.serve(func(agents *rotation[[]*write]) bool {
			agents.serve(func(waiting *[]*write) bool {
				if len(*waiting) > 0 {
					next, (*waiting)[0] = (*waiting)[0], nil
					*waiting = (*waiting)[1:]
				}
				return len(*waiting) > 0
			})
			return len(agents.order) > 0
		})
	}
	return next
}

// withdraw takes a write back, and reports false if the writer has it already.
func (q *fairQueue) withdraw(share Share, request *write) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting := q.lanes.join(share.Lane).join(share.Agent)
	i := slices.Index(*waiting, request)
	if i >= 0 {
		*waiting = slices.Delete(*waiting, i, i+1)
	}
	return i >= 0
}
