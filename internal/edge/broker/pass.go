package broker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

// pass says who a client is, and so what it may do: "agent/<agora id>/<agent id>", "viewer/<token id>" or
// unrestricted. That of a buyer that has changed hands ends in "/<how often>", which gives it new sessions.
type pass string

// unrestricted is the server's pass, and everyone's while no token has ever existed.
const unrestricted pass = "unrestricted"

var (
	errWrongUser = errors.New("the user name is not the id of the token's agent")
	errWrongRole = errors.New("an owner's token cannot be used on the broker: create a token for the buyer")
)

// passFor returns access.ErrDenied, errWrongUser or errWrongRole for a login that is not good.
func passFor(ctx context.Context, keeper *access.Keeper, user, password string) (pass, error) {
	if keeper == nil {
		return unrestricted, nil
	}
	if required, err := keeper.Required(ctx); err != nil {
		return "", err
	} else if !required {
		return unrestricted, nil
	}
	who, err := keeper.Check(ctx, password)
	switch {
	case err != nil:
		return "", err
	case access.Can(who, access.Inspect, access.Subject{}):
		// An agora's feed is one topic, with the events of all buyers.
		return pass("viewer/" + who.TokenID), nil
	case who.Role != access.Agent:
		return "", errWrongRole
	case !access.Can(who, access.Connect, access.Subject{Agora: who.Agora, Agent: agora.ID(user)}):
		return "", errWrongUser
	}
	transfers, err := keeper.Transfers(ctx, who)
	if err != nil || transfers == 0 {
		return agentPass(who.Agora, who.Agent), err
	}
	return pass(fmt.Sprint(agentPass(who.Agora, who.Agent), "/", transfers)), nil
}

func agentPass(agoraID, agentID string) pass { return pass("agent/" + agoraID + "/" + agentID) }

// isOf reports whether a pass is an agent's.
func (p pass) isOf(agoraID, agentID string) bool {
	return strings.HasPrefix(string(p)+"/", string(agentPass(agoraID, agentID))+"/")
}

// permissions names topics as NATS does, with "." for "/". No id holds a "." or a wildcard.
func (p pass) permissions() *server.Permissions {
	if p == unrestricted {
		return nil
	}
	parts := strings.Split(string(p), "/")
	if len(parts) < 3 {
		return &server.Permissions{
			Publish:   &server.SubjectPermission{Deny: []string{">"}},
			Subscribe: &server.SubjectPermission{Allow: []string{"agora.v1.*.events"}},
		}
	}
	own := func(channel string) string { return "agora.v1." + parts[1] + "." + channel + "." + parts[2] }
	return &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: []string{own("from"), own("presence")}},
		Subscribe: &server.SubjectPermission{Allow: []string{own("to")}},
	}
}

// session gives each pass client ids of its own. NATS has one set for all, in which
// anybody could take over another's session by naming it.
func (p pass) session(clientID string) string {
	if clientID == "" {
		return "" // NATS makes one up
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(string(p)+"\x00"+clientID)))
}
