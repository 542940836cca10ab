package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
)

const tokensPath = agentPath + "/tokens"

type agentToken struct {
	ID    string `json:"id" doc:"What the token command calls it." example:"t2"`
	Token string `json:"token" doc:"The secret. It cannot be shown again."`
	Agora string `json:"agora" doc:"The agora's id."`
	Agent string `json:"agent" doc:"The agent's id, which is its user name on the broker."`
}

type tokenResponse struct {
	CacheControl string `header:"Cache-Control"`
	Body         agentToken
}

func (s *server) addTokens() {
	tags := []string{"agents"}
	// It takes no Idempotency-Key, under which the secret would be stored.
	register(s, huma.Operation{
		Method: http.MethodPost, Path: tokensPath, OperationID: "createAgentToken", Tags: tags,
		Summary: "Create a token for a remote agent", DefaultStatus: http.StatusCreated,
		Description: "It needs an admin's token, even on an open server, or that of the buyer's owner. " +
			"An admin may name a seller that has yet to register.",
	}, s.createAgentToken)
	route(s, huma.Operation{
		Method: http.MethodDelete, Path: tokensPath, OperationID: "revokeAgentTokens", Tags: tags,
		Summary: "Revoke all of an agent's tokens",
	}, s.revokeAgentTokens)
}

func (s *server) createAgentToken(ctx context.Context, in *OfAgent) (*tokenResponse, error) {
	if err := s.checkRemote(ctx, in); err != nil {
		return nil, err
	}
	secret, who, err := s.Access.Issue(ctx, in.Agora, in.Agent)
	return &tokenResponse{"no-store", agentToken{who.TokenID, secret, who.Agora, who.Agent}}, err
}

// checkRemote refuses a name for which no client can speak.
func (s *server) checkRemote(ctx context.Context, in *OfAgent) error {
	a, err := s.executor.Agora(ctx, in.Agora)
	if err != nil {
		return err
	}
	if agora.ID(in.Agent) == agora.ID(a.Directory) {
		return agora.Errorf(agora.CodeWrongRole, "%s is the directory, for which nobody else can speak", a.Directory)
	}
	who, err := s.executor.Agent(ctx, in.Agent, in.Agora)
	switch {
	case agora.CodeOf(err) == agora.CodeUnknownAgent:
		return nil
	case err == nil && !who.Remote:
		return agora.Errorf(agora.CodeWrongRole,
			`%s is hosted by the server, so nobody else can speak for it: give it "remote": true`, who.Name)
	}
	return err
}

func (s *server) revokeAgentTokens(ctx context.Context, in *OfAgent) (*noContent, error) {
	err := s.executor.CheckMailbox(in.Agent, in.Agora)
	if err == nil && s.Access != nil {
		err = s.Access.RevokeAgent(ctx, in.Agora, in.Agent)
	}
	return nil, err
}
