package store

import (
	"time"

	"github.com/pressly/goose/v3"
)

// Token is what is kept of an access token. The secret is not.
type Token struct {
	// Number counts from 1.
	Number int64
	Hash   string
	Role   string
	Agora  string
	// Agent is an agent's id, or for an owner's token that owner's name.
	Agent string
	// Issuer is the number of the owner's token that has created this one, or 0.
	Issuer int64
	// Environment says that the operator chose the secret.
	Environment      bool
	Created, Revoked time.Time
}

// ownersFormat is the first format with owners' tokens and the column issuer.
const ownersFormat = 13

// HasOwnerTokens reports whether the data's format knows owners' tokens. Tokens are managed also in data that only
// a server may migrate, and one may have done so since the store was opened.
func (tx *Tx) HasOwnerTokens() bool {
	return tx.store.format >= ownersFormat ||
		tx.Number(`SELECT MAX(version_id) FROM `+goose.DefaultTablename) >= ownersFormat
}

// AddToken stores a token under the next number.
func (tx *Tx) AddToken(t Token) {
	tx.Exec(`INSERT INTO tokens (number, hash, role, agora, agent, environment, created)
		VALUES ((SELECT COALESCE(MAX(number), 0) + 1 FROM tokens), $1, $2, $3, $4, $5, $6)`,
		t.Hash, t.Role, t.Agora, t.Agent, t.Environment, Micros(t.Created))
	if t.Issuer != 0 {
		tx.Exec(`UPDATE tokens SET issuer = $1 WHERE hash = $2`, t.Issuer, t.Hash)
	}
}

// RevokeToken marks a token as revoked, unless it is already.
func (tx *Tx) RevokeToken(number int64, at time.Time) {
	tx.Exec(`UPDATE tokens SET revoked = $1 WHERE number = $2 AND revoked IS NULL`, Micros(at), number)
}

// TokenValid reports whether there is a token with a number that is not revoked.
func (tx *Tx) TokenValid(number int64) bool {
	return tx.Number(`SELECT COUNT(*) FROM tokens WHERE number = $1 AND revoked IS NULL`, number) > 0
}

// validOfAgent selects the tokens of the agent $2 on the agora $1 that are not revoked.
const validOfAgent = `role = 'agent' AND agora = $1 AND agent = $2 AND revoked IS NULL`

// AgentTokens counts an agent's tokens that are not revoked.
func (tx *Tx) AgentTokens(agoraID, agentID string) int64 {
	return tx.Number(`SELECT COUNT(*) FROM tokens WHERE `+validOfAgent, agoraID, agentID)
}

// RevokeAgentTokens revokes all of an agent's tokens.
func (tx *Tx) RevokeAgentTokens(agoraID, agentID string, at time.Time) {
	tx.Exec(`UPDATE tokens SET revoked = $3 WHERE `+validOfAgent, agoraID, agentID, Micros(at))
}

// Token returns the token with a hash, even if it is revoked.
func (tx *Tx) Token(hash string) (t Token, found bool) {
	found = tx.One(t.targets(), tx.selectTokens()+` WHERE hash = $1`, hash)
	return t, found
}

// Tokens returns all tokens, oldest first.
func (tx *Tx) Tokens() (tokens []Token) {
	var t Token
	tx.Each(t.targets(), func() { tokens = append(tokens, t) }, tx.selectTokens()+` ORDER BY number`)
	return tokens
}

// TokenChanges counts the tokens ever added and those ever revoked, so it only grows.
func (tx *Tx) TokenChanges() (changes int64) {
	tx.One([]any{&changes}, `SELECT COUNT(*) + COUNT(revoked) FROM tokens`)
	return changes
}

func (tx *Tx) selectTokens() string {
	if tx.HasOwnerTokens() {
		return `SELECT number, hash, role, agora, agent, issuer, environment, created, revoked FROM tokens`
	}
	return `SELECT number, hash, role, agora, agent, 0, environment, created, revoked FROM tokens`
}

func (t *Token) targets() []any {
	return []any{
		&t.Number, &t.Hash, &t.Role, &t.Agora, &t.Agent, &t.Issuer, &t.Environment,
		timeColumn{&t.Created}, timeColumn{&t.Revoked},
	}
}
