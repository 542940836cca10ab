// Package access says who a caller is and what it may do. A [Keeper] has the workspace's tokens,
// and [Can] has all rules, for every transport.
package access

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Role is what a token allows.
type Role string

// The roles.
const (
	Admin  Role = "admin"
	Viewer Role = "viewer"
	Agent  Role = "agent"
	Owner  Role = "owner"
	// Local is no token's. It is every caller's for as long as no token has ever existed.
	Local Role = "local"
)

// Identity is whose a token is.
type Identity struct {
	TokenID string
	Role    Role
	// Agora is an id, and empty but for the roles Agent and Owner.
	Agora string
	// Agent is an id, and empty but for the role Agent.
	Agent string
	// Owner is a name, and empty but for the role Owner. Names compare by [agora.ID].
	Owner string
}

// Name is what records such as an approval's decidedBy call the caller: an owner's name, or else the token,
// as in "admin (t1)", which no owner's name can be. It is empty for a caller without a token.
func (who Identity) Name() string {
	if who.Role == Owner || who.TokenID == "" {
		return who.Owner
	}
	return string(who.Role) + " (" + who.TokenID + ")"
}

// ErrDenied is returned for a token that is unknown or revoked.
var ErrDenied = errors.New("the token is unknown or revoked")

// Keeper answers from the database each time, so that what another process
// creates or revokes holds at once.
type Keeper struct {
	store     *store.Store
	adminHash string
	// guessable says that the admin's token given to Open is short.
	guessable bool
	required  atomic.Bool
	watchers  *watchers
	throttle  *throttle
}

// Open opens a workspace's tokens, also while a server holds the workspace.
// adminToken, unless empty, is an admin's token for this Keeper alone. The
// workspace remembers that it existed, and whether it was revoked.
func Open(ctx context.Context, place store.Place, adminToken string) (*Keeper, error) {
	s, err := store.OpenAsGuest(ctx, place)
	if err != nil {
		return nil, err
	}
	k := &Keeper{store: s, throttle: newThrottle()}
	if err := k.adopt(ctx, adminToken); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	changes, err := k.Changes(ctx)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	k.watchers = startWatchers(k.Changes, changes)
	return k, nil
}

func (k *Keeper) adopt(ctx context.Context, adminToken string) error {
	if adminToken == "" {
		return nil
	}
	k.adminHash, k.guessable = hash(adminToken), len(adminToken) < SafeLength
	return k.store.Write(ctx, store.TokenLane, func(tx *store.Tx) error {
		known, found := tx.Token(k.adminHash)
		if !found {
			tx.AddToken(store.Token{Hash: k.adminHash, Role: string(Admin), Environment: true, Created: time.Now()})
		} else if Role(known.Role) != Admin {
			return agora.Errorf(agora.CodeInvalid, "the token that was given as the admin token is %s, which has the role %s",
				idOf(known), known.Role)
		}
		return nil
	})
}

// Close releases the database. Every check fails from then on.
func (k *Keeper) Close() error {
	k.watchers.stop()
	return k.store.Close()
}

// Required reports whether a token has ever existed. With an error it reports true.
func (k *Keeper) Required(ctx context.Context) (bool, error) {
	if k.required.Load() {
		return true, nil
	}
	changes, err := k.Changes(ctx)
	if changes > 0 {
		k.required.Store(true)
	}
	return changes > 0 || err != nil, err
}

// Check returns whose a token is, or ErrDenied. Any other error denies too.
func (k *Keeper) Check(ctx context.Context, token string) (Identity, error) {
	var known store.Token
	var found bool
	// Looking up a hash takes a time that says nothing about any secret.
	err := k.store.Read(ctx, func(tx *store.Tx) error {
		known, found = tx.Token(hash(token))
		return nil
	})
	if err != nil {
		return Identity{}, err
	}
	if !found || !known.Revoked.IsZero() || known.Environment && known.Hash != k.adminHash {
		return Identity{}, ErrDenied
	}
	return describe(known).Identity, nil
}

// Changes returns a number that grows whenever a token is created or revoked, by any process.
// While it stays the same, so does every answer of Required and Check.
func (k *Keeper) Changes(ctx context.Context) (changes int64, err error) {
	err = k.store.Read(ctx, func(tx *store.Tx) error {
		changes = tx.TokenChanges()
		return nil
	})
	return changes, err
}
