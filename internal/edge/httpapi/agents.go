package httpapi

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
)

const agentPath = agoraPath + "/agents/{agent}"

type putAgentRequest struct {
	OfAgent
	// RawBody is not parsed here, since an agent file may have comments, a BOM or UTF-16.
	RawBody []byte
}

// Searching is the query of a list of agents or wares.
type Searching struct {
	Search string `query:"search" maxLength:"200" doc:"Finds what the directory would, and names that hold each word."`
}

type agentsRequest struct {
	InAgora
	Paging
	Searching
	Wares   int  `query:"wares" minimum:"0" maximum:"1000" default:"1000" doc:"The most lines of each catalog."`
	Removed bool `query:"removed" doc:"List instead the deleted agents whose files are still there."`
}

type catalogRequest struct {
	OfAgent
	Paging
	Searching
}

type putAgentResponse struct {
	Status int
	Body   executor.Agent
}

func (s *server) addAgents() {
	tags := []string{"agents"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath + "/agents", OperationID: "listAgents", Tags: tags, Summary: "List the agents, by id",
		Description: "If a search finds any of a seller's wares, its catalog has only those.",
	}, s.listAgents)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agentPath, OperationID: "getAgent", Tags: tags, Summary: "Get an agent, without its prompts and floors",
	}, ofAgent(s.executor.Agent))
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agentPath + "/catalog", OperationID: "listCatalog", Tags: tags,
		Summary: "List a seller's whole catalog, with the stock that is left",
	}, s.listCatalog)
	route(s, huma.Operation{
		Method: http.MethodPut, Path: agentPath, OperationID: "putAgent", Tags: tags, Summary: "Add or replace an agent",
		Description: "The agent is kept in the database and overrides a file of its name.",
		Responses:   responses[executor.Agent](s, map[string]string{"200": "Replaced", "201": "Added"}),
	}, s.putAgent)
	route(s, huma.Operation{
		Method: http.MethodDelete, Path: agentPath, OperationID: "deleteAgent", Tags: tags, Summary: "Remove an agent",
		Description: "Its conversation is paused and kept.",
	}, s.deleteAgent)
}

func (s *server) listAgents(ctx context.Context, in *agentsRequest) (*body[executor.List[executor.Agent]], error) {
	filter := executor.AgentFilter{Search: in.Search, Wares: in.Wares, Removed: in.Removed}
	return reply(s.executor.FindAgents(ctx, in.Agora, filter, in.page()))
}

func (s *server) listCatalog(ctx context.Context, in *catalogRequest) (*body[executor.Wares], error) {
	return reply(s.executor.FindWares(ctx, in.Agent, in.Agora, in.Search, in.page()))
}

func (s *server) putAgent(ctx context.Context, in *putAgentRequest) (*putAgentResponse, error) {
	// huma gives RawBody's memory to the next request.
	agent, added, err := s.executor.PutAgent(ctx, in.Agent, in.Agora, bytes.Clone(in.RawBody))
	if added {
		return &putAgentResponse{http.StatusCreated, agent}, err
	}
	return &putAgentResponse{http.StatusOK, agent}, err
}

func (s *server) deleteAgent(ctx context.Context, in *OfAgent) (*noContent, error) {
	return nil, s.executor.DeleteAgent(ctx, in.Agent, in.Agora)
}
