package scheduler

import (
	"context"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// Key is an idempotency key, with a digest of the request that uses it. Nil stands for a request that has none.
type Key struct{ Name, Digest string }

// Scoped returns a key as it is stored for the caller in a context: an owner, whichever token it uses, or else
// a token. Keys that were stored without a token have no scope, and go on working for admins.
func (s *Scheduler) Scoped(ctx context.Context, key Key) (Key, error) {
	who := access.RequestIn(ctx)
	unscoped, scope := who.TokenID == "", who.TokenID
	var err error
	switch who.Role {
	case access.Owner:
		scope = who.Agora + "/" + access.OwnerIn(ctx)
	case access.Admin:
		err = s.read(ctx, func(tx *store.Tx) error {
			unscoped = tx.HasRequest(key.Name)
			return nil
		})
	}
	if !unscoped {
		key.Name = store.ScopedKey(scope, key.Name)
	}
	return key, err
}

// Once calls do and stores its answer under a key, unless that is nil. If there is an answer
// already, it returns that as repeated. Calls with one key run one at a time on this server.
func (s *Scheduler) Once(ctx context.Context, key Key, do func() []byte) (answer []byte, repeated bool, err error) {
	unlock, err := s.keys.Lock(ctx, key.Name)
	if err != nil {
		return nil, false, err
	}
	defer unlock()
	err = s.read(ctx, func(tx *store.Tx) error {
		answer = tx.Request(key.Name, key.Digest).Answer
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	if answer != nil {
		return answer, true, nil
	}
	answer = do()
	if answer == nil {
		return nil, false, nil
	}
	return answer, false, s.write(context.WithoutCancel(ctx), store.Unordered, func(tx *store.Tx) error {
		tx.AnswerRequest(key.Name, store.Request{Digest: key.Digest, Answer: answer}, s.store.Now())
		return nil
	})
}

// WriteOnce is like Write, and stores the key in the same transaction. If the key was stored
// before, first is false: the change must then only read what it needs for its answer.
func (w Writer) WriteOnce(ctx context.Context, key *Key, change func(t *exchange.Turn, first bool) error) error {
	return w.writeTx(ctx, func(tx *store.Tx, t *exchange.Turn) error {
		return change(t, key == nil || tx.ClaimRequest(key.Name, key.Digest, t.Wall))
	})
}
