package httpapi

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

func (s *server) addReload() {
	route(s, huma.Operation{
		Method: http.MethodPost, Path: "/v1/reload", OperationID: "reload", Tags: []string{"agoras"},
		Summary: "Read the configuration again, on every server",
		Description: "Each agora takes all of its changes or none. If one is refused, or servers now differ, " +
			"the answer is bad_configuration with every error, and the other agoras have been reloaded.",
	}, s.reload)
	route(s, huma.Operation{
		Method: http.MethodDelete, Path: agentPath + "/override", OperationID: "deleteOverride",
		Tags:        []string{"agents"},
		Summary:     "Go back to an agent's file",
		Description: "Undoes every PUT and DELETE of the agent. One without a file is removed.",
	}, func(ctx context.Context, in *OfAgent) (*noContent, error) {
		return nil, s.executor.DeleteOverride(ctx, in.Agent, in.Agora)
	})
	route(s, huma.Operation{
		Method: http.MethodPost, Path: agentPath + "/recount", OperationID: "recountStock", Tags: []string{"agents"},
		Summary:     "Take a seller's stated stock as what it has now",
		Description: "Its earlier sales are no longer subtracted. What is held stays reserved.",
	}, func(ctx context.Context, in *OfAgent) (*noContent, error) {
		return nil, s.executor.Recount(ctx, in.Agent, in.Agora)
	})
}

func (s *server) reload(ctx context.Context, _ *struct{}) (*body[executor.Reload], error) {
	result, err := s.executor.Reload(ctx)
	problems := result.Faults()
	if err != nil || len(problems) == 0 {
		return reply(result, err)
	}
	var statuses []string
	for _, a := range result.Agoras {
		statuses = append(statuses, a.ID+" "+a.Status)
	}
	return nil, agora.Errorf(agora.CodeBadConfig, "%s\nOn this server: %s.",
		strings.Join(problems, "\n"), strings.Join(statuses, ", "))
}
