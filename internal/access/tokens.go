package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

const (
	// tokenPrefix lets people and secret scanners recognise a token.
	tokenPrefix = "agora_"
	secretBytes = 32
)

// Token describes a token without giving it away.
type Token struct {
	Identity
	// Environment says that it was given to Open and not created.
	Environment bool
	// Revoked is zero for a token that is not.
	Created, Revoked time.Time
}

// Create returns a new token, which cannot be shown again. The roles Agent and Owner
// need the names of an agora and of their holder, and the others take none.
func (k *Keeper) Create(ctx context.Context, role Role, agoraName, holder string) (token string, err error) {
	if err := CheckHolder(role, agoraName, holder); err != nil {
		return "", err
	}
	if role == Agent {
		holder = agora.ID(holder)
	}
	token = newSecret()
	row := store.Token{Hash: hash(token), Role: string(role), Agora: agora.ID(agoraName), Agent: holder}
	err = k.store.Write(ctx, store.TokenLane, func(tx *store.Tx) error {
		// An older server would not confine a role that it does not know.
		if role == Owner && !tx.HasOwnerTokens() {
			return agora.Errorf(agora.CodeInvalid,
				"this data is from an older version that has no owners: start this version's server on it once to upgrade it")
		}
		row.Created = time.Now()
		tx.AddToken(row)
		return nil
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// CheckHolder refuses a role and names that no token can have in any workspace.
func CheckHolder(role Role, agoraName, holder string) error {
	global := role == Admin || role == Viewer
	switch {
	case !global && role != Agent && role != Owner:
		return agora.Errorf(agora.CodeInvalid, "there is no role %q: use admin, viewer, owner or agent", role)
	case global && agoraName+holder != "":
		return agora.Errorf(agora.CodeInvalid,
			"the role %s applies to all agoras, so its token cannot name an agora or an agent", role)
	case global:
		return nil
	case agoraName == "" || holder == "":
		return agora.Errorf(agora.CodeInvalid, "an %s's token needs both an agora and an %s", role, role)
	case role == Agent && agora.ID(holder) == agora.Market:
		return agora.Errorf(agora.CodeInvalid, "%q is the market's own name, which no agent can take", holder)
	}
	if err := agora.CheckName(agoraName); err != nil {
		return err
	}
	return agora.CheckName(holder)
}

// List returns all tokens, revoked ones included, oldest first.
func (k *Keeper) List(ctx context.Context) (tokens []Token, err error) {
	err = k.store.Read(ctx, func(tx *store.Tx) error {
		for _, t := range tx.Tokens() {
			tokens = append(tokens, describe(t))
		}
		return nil
	})
	return tokens, err
}

// Revoke ends a token for good, given its id or the token itself. A second time changes nothing.
// The tokens that an owner has created with it end too, since whoever held it may hold them.
// It returns whose the token was, and then whose those were.
func (k *Keeper) Revoke(ctx context.Context, idOrToken string) (revoked []Identity, err error) {
	hashed := hash(idOrToken)
	err = k.store.Write(ctx, store.TokenLane, func(tx *store.Tx) error {
		tokens := tx.Tokens()
		i := slices.IndexFunc(tokens, func(t store.Token) bool { return idOf(t) == idOrToken || t.Hash == hashed })
		if i < 0 {
			// What was given may be a mistyped secret, so it is not repeated.
			return agora.Errorf(agora.CodeInvalid, "there is no such token")
		}
		named, now := tokens[i].Number, time.Now()
		revoked = nil
		for _, t := range tokens[i:] {
			if t.Number == named || t.Issuer == named && t.Revoked.IsZero() {
				tx.RevokeToken(t.Number, now)
				revoked = append(revoked, describe(t).Identity)
			}
		}
		return nil
	})
	return revoked, err
}

func describe(t store.Token) Token {
	who := Identity{TokenID: idOf(t), Role: Role(t.Role), Agora: t.Agora, Agent: t.Agent}
	if who.Role == Owner {
		who.Agent, who.Owner = "", t.Agent
	}
	return Token{who, t.Environment, t.Created, t.Revoked}
}

func idOf(t store.Token) string { return "t" + strconv.FormatInt(t.Number, 10) }

// numberOf is the inverse of idOf.
func numberOf(tokenID string) int64 {
	number, _ := strconv.ParseInt(strings.TrimPrefix(tokenID, "t"), 10, 64) // no token has the number 0
	return number
}

func newSecret() string {
	secret := make([]byte, secretBytes)
	_, _ = rand.Read(secret) // it never fails
	return tokenPrefix + hex.EncodeToString(secret)
}

// hash needs no salt or stretching: 256 random bits cannot be guessed.
func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
