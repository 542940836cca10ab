package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
)

func (s *server) addScore() {
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath + "/score", OperationID: "getScore", Tags: []string{"agoras"},
		Summary:     "Get the buyers' welfare, and its share of the optimum",
		Description: "Of the buyers that have a conversation. It shows their hidden values, so no agent may read it.",
	}, s.getScore)
}

func (s *server) getScore(ctx context.Context, in *InAgora) (*body[executor.Score], error) {
	return reply(s.executor.Score(ctx, in.Agora))
}
