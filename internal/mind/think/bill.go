package think

import (
	"slices"
	"sync"

	"github.com/agora/agora/engine"
)

// unbilled holds the model calls that have written scripts, until a conversation records them.
type unbilled struct {
	mu    sync.Mutex
	calls map[string][]engine.Evaluation // by script
}

func (u *unbilled) add(script string, call engine.Evaluation) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.calls == nil {
		u.calls = map[string][]engine.Evaluation{}
	}
	// Only the last failure is kept, or they would pile up while no conversation claims them.
	earlier := slices.DeleteFunc(u.calls[script], func(e engine.Evaluation) bool { return e.Error != "" })
	u.calls[script] = append(earlier, call)
}

func (u *unbilled) take(script string) []engine.Evaluation {
	u.mu.Lock()
	defer u.mu.Unlock()
	defer delete(u.calls, script)
	return u.calls[script]
}

// Bill is the scripts that one piece of work has needed. Of several that needed the same one
// at once, chance decides which has it written, but the first to be stored pays for it.
// So a simulation does not depend on that chance. The zero value is ready.
type Bill struct {
	from    *unbilled
	scripts []string
	claimed []engine.Entry
}

func (b *Bill) add(from *unbilled, script string) {
	b.from = from
	if !slices.Contains(b.scripts, script) {
		b.scripts = append(b.scripts, script)
	}
}

// Claim returns the model calls that no other bill has claimed, and the same ones when it is called again.
func (b *Bill) Claim() []engine.Entry {
	for _, script := range b.scripts {
		for _, call := range b.from.take(script) {
			b.claimed = append(b.claimed, engine.Entry{Evaluation: &call})
		}
	}
	return slices.Clone(b.claimed)
}
