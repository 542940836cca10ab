package httpapi

import (
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
)

const agorasPath = "/v1/agoras"

func (s *server) addAgoras() {
	tags := []string{"agoras"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agorasPath, OperationID: "listAgoras", Tags: tags, Summary: "List the agoras",
		Description: "By id. An agora that is not served has only its name, its id and the reason, in fault.",
	}, s.listAgoras)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath, OperationID: "getAgora", Tags: tags, Summary: "Get an agora with its clock and state flow",
	}, s.getAgora)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: agoraPath + "/reset", OperationID: "resetAgora", Tags: tags, Summary: "Put an agora back to its start",
		Description: "Only with a simulated clock. Conversations, receipts, stock and clock are reset; agents stay.",
	}, s.resetAgora)
}

func (s *server) listAgoras(ctx context.Context, in *Paging) (*body[executor.List[executor.Agora]], error) {
	agoras, err := s.executor.Agoras(ctx)
	who := callerOf(ctx).Identity
	list := executor.List[executor.Agora]{Items: slices.DeleteFunc(agoras, func(a executor.Agora) bool {
		return a.ID <= in.Cursor || !access.Can(who, access.Browse, access.Subject{Agora: a.ID})
	})}
	for i, a := range list.Items {
		if a.Fault != "" && !access.Can(who, access.Inspect, access.Subject{Agora: a.ID}) {
			list.Items[i].Fault = "its configuration has errors" // they quote the operator's files
		}
	}
	if len(list.Items) > in.Limit {
		list.Items, list.Next = list.Items[:in.Limit], &list.Items[in.Limit-1].ID
	}
	return reply(list, err)
}

func (s *server) getAgora(ctx context.Context, in *InAgora) (*body[executor.Agora], error) {
	return reply(s.executor.Agora(ctx, in.Agora))
}

func (s *server) resetAgora(ctx context.Context, in *InAgora) (*noContent, error) {
	return nil, s.executor.Reset(ctx, in.Agora)
}
