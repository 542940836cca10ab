package store

import (
	"sync"

	"github.com/agora/agora/engine"
)

// warmBytes bounds the JSON that warm stands for. It takes about three times that in memory.
const warmBytes = 48 << 20

// restingBytes bounds the part of that which has come to rest. Such a conversation is read a few more
// times at once, for its file and for those who wait for it, and then perhaps never.
const restingBytes = 2 << 20

// warm saves decoding the conversations that are going on. The database still decides:
// a state is used only for a row that is equal byte for byte, and a talk holds only
// committed entries, which never change.
type warm struct {
	mu    sync.Mutex
	kept  map[warmKey]*warmConversation
	bytes int
	// resting holds the versions that came to rest last, oldest first, and restingSize their bytes.
	resting     []restingVersion
	restingSize int
}

type restingVersion struct {
	key     warmKey
	version *version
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

// keep takes a conversation as it is being stored. One that rests is soon let go, unless it has pages to read.
func (w *warm) keep(key warmKey, v *version) {
	w.mu.Lock()
	status := v.state.Status()
	if status != engine.Running && status != engine.Idle && len(v.lists) == 0 {
		w.drop(key) // with its talk
		w.noteResting(key, v)
	}
	if w.kept == nil {
		w.kept = map[warmKey]*warmConversation{}
	}
	if w.kept[key] == nil {
		w.kept[key] = new(warmConversation)
	}
	w.mu.Unlock()
	w.change(key, func(kept *warmConversation) { kept.version, kept.bytes = v, v.bytes() })
}

// noteResting makes room for a version among the resting ones.
func (w *warm) noteResting(key warmKey, v *version) {
	w.restingSize += v.bytes()
	for len(w.resting) > 0 && w.restingSize > restingBytes {
		oldest := w.resting[0]
		w.resting[0] = restingVersion{}
		w.resting, w.restingSize = w.resting[1:], w.restingSize-oldest.version.bytes()
		if kept := w.kept[oldest.key]; kept != nil && kept.version == oldest.version {
			w.drop(oldest.key)
		}
	}
	w.resting = append(w.resting, restingVersion{key, v})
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
