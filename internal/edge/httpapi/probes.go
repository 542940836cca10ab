package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

type index struct {
	Name    string   `json:"name"`
	Version string   `json:"version"`
	OpenAPI string   `json:"openapi" doc:"The path of this document."`
	Agoras  string   `json:"agoras" doc:"The path of the list of agoras."`
	Role    string   `json:"role,omitempty" enum:"admin,viewer,owner" doc:"The role of the caller's token. Left out on a server that needs none."`
	Agora   string   `json:"agora,omitempty" doc:"The id of the one agora that an owner's token is for."`
	Owner   string   `json:"owner,omitempty" doc:"The name of the owner whose token it is."`
	Caller  string   `json:"caller,omitempty" doc:"What an approval's decidedBy calls the caller."`
	Models  []string `json:"models" doc:"The names that an agent's model can have."`

	ModelsWithoutKey []string `json:"modelsWithoutKey,omitempty" doc:"Those models whose API key the server lacks."`
}

type health struct {
	Status string `json:"status" enum:"ok"`
}

func (s *server) addProbes() {
	tags := []string{"server"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: "/v1", OperationID: "getIndex", Tags: tags, Summary: "Say where to begin, and who is calling",
	}, s.index)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: "/healthz", OperationID: "checkHealth", Tags: tags, Summary: "Check that the process answers",
	}, checkHealth)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: "/readyz", OperationID: "checkReadiness", Tags: tags, Summary: "Check that requests can be served",
		Description: "If they cannot, the answer is a 503 problem. Where tokens are needed, it has the cause only for a caller with one.",
	}, s.checkReadiness)
}

func (s *server) index(ctx context.Context, _ *struct{}) (*body[index], error) {
	who := callerOf(ctx).Identity
	if who.Role == access.Local {
		who.Role = ""
	}
	return reply(index{
		Name: "Agora", Version: s.Version, OpenAPI: openAPIPath, Agoras: agorasPath,
		Role: string(who.Role), Agora: who.Agora, Owner: who.Owner, Caller: who.Name(), Models: s.executor.ModelNames(),
		ModelsWithoutKey: s.executor.ModelsWithoutKey(),
	}, nil)
}

func checkHealth(context.Context, *struct{}) (*body[health], error) {
	return reply(health{Status: "ok"}, nil)
}

func (s *server) checkReadiness(ctx context.Context, _ *struct{}) (*body[health], error) {
	part, err := "the market", s.executor.Ready(ctx)
	if err == nil && s.Ready != nil {
		part, err = "MQTT", s.Ready()
	}
	switch {
	case err == nil:
		return reply(health{Status: "ok"}, nil)
	case access.Can(callerOf(ctx).Identity, access.Inspect, access.Subject{}):
		return nil, agora.Errorf(agora.CodeUnavailable, "not ready: %v", err)
	}
	// A cause can name paths and addresses.
	return nil, agora.Errorf(agora.CodeUnavailable, "not ready: %s is down; with a token, this says why", part)
}
