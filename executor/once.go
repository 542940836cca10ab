package executor

import (
	"context"

	"github.com/agora/agora/internal/runtime/scheduler"
)

// onceKey is where Once leaves its key in the context that it hands to its caller's function.
// That is the one way back in through the exported methods. Below them the key is an argument.
type onceKey struct{}

func keyOf(ctx context.Context) *scheduler.Key {
	key, _ := ctx.Value(onceKey{}).(*scheduler.Key)
	return key
}

// Once makes a request safe to repeat under a key. The first time it calls do and
// stores the answer, unless that is nil. Later it returns that answer as repeated,
// or refuses if the digest of the request differs.
//
// do must pass its context to one of this executor's methods. The key is stored in
// that method's own transaction, so if the answer is lost, even in a crash, the next
// attempt only reports what the first one did.
func (e *Executor) Once(
	ctx context.Context, key, digest string, do func(context.Context) []byte,
) (answer []byte, repeated bool, err error) {
	once, err := e.scheduler.Scoped(ctx, scheduler.Key{Name: key, Digest: digest})
	if err != nil {
		return nil, false, err
	}
	return e.scheduler.Once(ctx, once, func() []byte { return do(context.WithValue(ctx, onceKey{}, &once)) })
}
