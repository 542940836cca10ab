package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
)

const ownersPath = agoraPath + "/owners"

type ownerRequest struct {
	InAgora
	Owner string `path:"owner" doc:"The owner's name or id." example:"Ralph"`
}

func (s *server) addOwners() {
	tags := []string{"owners"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: ownersPath, OperationID: "listOwners", Tags: tags,
		Summary:     "List the owners, with their limits and what they have spent",
		Description: "By id. It has those that agora.JSON lists, that a buyer has, or whose buyers have bought.",
	}, listing(s.executor.Owners))
	route(s, huma.Operation{
		Method: http.MethodGet, Path: ownersPath + "/{owner}", OperationID: "getOwner", Tags: tags,
		Summary: "Get an owner's limit, and what is spent, held and left in the present period",
	}, s.getOwner)
}

func (s *server) getOwner(ctx context.Context, in *ownerRequest) (*body[agora.Spending], error) {
	return reply(s.executor.Owner(ctx, in.Agora, in.Owner))
}
