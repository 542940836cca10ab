package store

import (
	"sync"

	"github.com/agora/agora/engine"
)

// warmBytes bounds the JSON that warm stands for. It takes about three times that in memory.
const warmBytes = 48 << 20

// warm saves decoding the conversations that are going on. The database still decides:
// a state is used only for a row that is equal byte for byte, and a talk holds only
// committed entries, which never change.
type warm struct {
	mu    sync.Mutex
	kept  map[warmKey]*warmConversation
	bytes int
}

type warmKey struct{ agora, agent string }

type warmConversation struct {
	version *version
	// bytes is the size of the version.
	bytes int
	talk  talk
}

// talk is up to limit of the last messages among a mission's entries, through one of them.
type talk struct {
	mission, through, limit int64
	entries                 []engine.Entry
	sizes                   []int
	bytes                   int
}

func (t *talk) add(entry engine.Entry, size int) {
	t.entries, t.sizes, t.bytes = append(t.entries, entry), append(t.sizes, size), t.bytes+size
	if int64(len(t.entries)) > t.limit {
		t.entries, t.sizes, t.bytes = t.entries[1:], t.sizes[1:], t.bytes-t.sizes[0]
	}
	if size > largeMessage {
		t.cutOldest()
	}
}

func (k *warmConversation) size() int { return k.bytes + k.talk.bytes }

func (w *warm) get(key warmKey) warmConversation {
	w.mu.Lock()
	defer w.mu.Unlock()
	if kept := w.kept[key]; kept != nil {
		return *kept
	}
	return warmConversation{}
}

// keep takes a conversation as it is being stored. One that rests is let go, unless it has pages to read.
func (w *warm) keep(key warmKey, v *version) {
	status := v.state.Status()
	if status != engine.Running && status != engine.Idle && len(v.lists) == 0 {
		w.forget(key)
		return
	}
	w.mu.Lock()
	if w.kept == nil {
		w.kept = map[warmKey]*warmConversation{}
	}
	if w.kept[key] == nil {
		w.kept[key] = new(warmConversation)
	}
	w.mu.Unlock()
	w.change(key, func(kept *warmConversation) { kept.version, kept.bytes = v, v.bytes() })
}

func (w *warm) forget(key warmKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drop(key)
}

func (w *warm) drop(key warmKey) {
	if kept := w.kept[key]; kept != nil {
		w.bytes -= kept.size()
		delete(w.kept, key)
	}
}

// change does nothing to a conversation that is not kept.
func (w *warm) change(key warmKey, change func(*warmConversation)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if kept := w.kept[key]; kept != nil {
		w.bytes -= kept.size()
		change(kept)
		w.bytes += kept.size()
	}
	// Any will do: buyers take turns, so the one that was used longest ago is the next to be needed.
	for other := range w.kept {
		if w.bytes <= warmBytes {
			break
		}
		w.drop(other)
	}
}
