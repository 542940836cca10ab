package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
)

const approvalsPath = agoraPath + "/approvals"

type decision struct {
	Approve bool `json:"approve" doc:"True settles the purchase. False releases its money and stock."`
}

type decisionRequest struct {
	InAgora
	ID   string `path:"id" doc:"The approval's id." example:"a1"`
	Body decision
}

func (s *server) addApprovals() {
	tags := []string{"approvals"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: approvalsPath, OperationID: "listApprovals", Tags: tags, Summary: "List the purchases that wait for a person, oldest first",
	}, listing(s.executor.Approvals))
	route(s, huma.Operation{
		Method: http.MethodPost, Path: approvalsPath + "/{id}", OperationID: "decideApproval", Tags: tags, Summary: "Approve or refuse a purchase",
		Description: "One that is already decided or has expired is a 409.",
	}, s.decideApproval)
}

func (s *server) decideApproval(ctx context.Context, in *decisionRequest) (*body[agora.Approval], error) {
	return reply(s.executor.Decide(ctx, in.Agora, in.ID, in.Body.Approve))
}
