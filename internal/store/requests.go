package store

import (
	"strings"
	"time"

	"github.com/agora/agora/agora"
)

// Request is what is known under an idempotency key.
type Request struct {
	Digest string
	// Answer is nil if the request took effect but was not answered.
	Answer []byte
}

// keyScopeEnd cannot be part of an HTTP header, so no client can name another's scope.
const keyScopeEnd = "\n"

// ScopedKey returns the name under which one caller's idempotency key is stored.
func ScopedKey(caller, key string) string { return caller + keyScopeEnd + key }

// HasRequest reports whether a key has been used.
func (tx *Tx) HasRequest(key string) bool {
	return tx.Number(`SELECT COUNT(*) FROM requests WHERE id = $1`, key) > 0
}

// Request returns the request that used a key. If that had another digest, the
// transaction ends in a refusal.
func (tx *Tx) Request(key, digest string) (r Request) {
	if tx.One([]any{&r.Digest, &r.Answer}, `SELECT digest, answer FROM requests WHERE id = $1`, key) &&
		r.Digest != digest {
		tx.fail(agora.Errorf(agora.CodeIDReused, "the Idempotency-Key %q was used for another request",
			key[strings.LastIndex(key, keyScopeEnd)+1:]))
	}
	return r
}

// ClaimRequest notes that a request takes effect, unless it has already.
func (tx *Tx) ClaimRequest(key, digest string, at time.Time) (first bool) {
	first = tx.Exec(`INSERT INTO requests (id, digest, at) VALUES ($1, $2, $3) ON CONFLICT (id) DO NOTHING`, key,
		digest, Micros(at))
	if !first {
		tx.Request(key, digest) // another server may have taken the key a moment ago
	}
	return first
}

// AnswerRequest stores a request's answer, unless another server has.
func (tx *Tx) AnswerRequest(key string, r Request, at time.Time) {
	tx.Exec(
		`INSERT INTO requests (id, digest, answer, at) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET answer = excluded.answer
		WHERE requests.answer IS NULL AND requests.digest = excluded.digest`,
		key, r.Digest, r.Answer, Micros(at))
}
