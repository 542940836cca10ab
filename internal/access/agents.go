package access

import (
	"context"
	"errors"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// maxAgentTokens is how many valid tokens one agent can be issued.
const maxAgentTokens = 20

// Issue creates an agent's token for the request in a context, which the caller has found to be allowed.
func (k *Keeper) Issue(ctx context.Context, agoraName, agentName string) (secret string, who Identity, err error) {
	if err := CheckHolder(Agent, agoraName, agentName); err != nil {
		return "", who, err
	}
	secret = newSecret()
	row := store.Token{Hash: hash(secret), Role: string(Agent), Agora: agora.ID(agoraName), Agent: agora.ID(agentName)}
	if caller := RequestIn(ctx); caller.Role == Owner {
		row.Issuer = numberOf(caller.TokenID)
	}
	err = k.store.Write(ctx, store.TokenLane, func(tx *store.Tx) error {
		if row.Issuer != 0 && !tx.TokenValid(row.Issuer) {
			return agora.Errorf(agora.CodeNotAllowed, "your token has just been revoked")
		}
		if tx.AgentTokens(row.Agora, row.Agent) >= maxAgentTokens {
			return agora.Errorf(agora.CodeConflict, "%s has %d tokens, which is the limit: revoke them first",
				agentName, maxAgentTokens)
		}
		row.Created = time.Now()
		tx.AddToken(row)
		added, _ := tx.Token(row.Hash)
		who = describe(added).Identity
		return nil
	})
	if err != nil {
		return "", who, err
	}
	if err := k.checkStillOwned(ctx, who); err != nil {
		_, revocation := k.Revoke(context.WithoutCancel(ctx), secret)
		return "", who, errors.Join(err, revocation)
	}
	return secret, who, nil
}

// checkStillOwned writes nothing, but queues with the agora's writes. A transfer of the buyer then either came
// before and is seen here, or comes after and revokes the new token.
func (k *Keeper) checkStillOwned(ctx context.Context, agent Identity) error {
	owner := OwnerIn(ctx)
	if owner == "" {
		return nil
	}
	return k.store.Write(ctx, agent.Agora, func(tx *store.Tx) error {
		if held := tx.Books(agent.Agora).Ownerships.Get(agent.Agent); held.Owner != owner || held.Deleted {
			return agora.Errorf(agora.CodeUnknownAgent, "you have no buyer %q", agent.Agent)
		}
		return nil
	})
}

// RevokeAgent ends all of an agent's tokens.
func (k *Keeper) RevokeAgent(ctx context.Context, agoraName, agentName string) error {
	return k.store.Write(ctx, agora.ID(agoraName), func(tx *store.Tx) error {
		tx.RevokeAgentTokens(agora.ID(agoraName), agora.ID(agentName), time.Now())
		return nil
	})
}

// Transfers returns how often an agent has passed from an owner to somebody else.
func (k *Keeper) Transfers(ctx context.Context, agent Identity) (count int64, err error) {
	err = k.store.Read(ctx, func(tx *store.Tx) error {
		count = tx.Books(agent.Agora).Ownerships.Get(agent.Agent).Transfers
		return nil
	})
	return count, err
}
