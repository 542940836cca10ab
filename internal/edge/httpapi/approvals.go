package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const approvalsPath = agoraPath + "/approvals"

// anonymous has decided on a server without tokens. No owner can have this name.
const anonymous = "anonymous (no token)"

type approvalsRequest struct {
	InAgora
	Paging
	Sorting
	Status string `query:"status" enum:"pending,approved,refused,expired,void,closed,all" default:"pending"`
	Buyer  string `query:"buyer" doc:"Only those of the buyer with this name or id."`
	Owner  string `query:"owner" doc:"Only those whose buyer had this owner when it asked."`
}

// OfApproval is the part of a path that names an approval. Huma reads only exported embedded structs.
type OfApproval struct {
	InAgora
	ID string `path:"id" doc:"The approval's id." example:"a1"`
}

type decision struct {
	Approve bool   `json:"approve" doc:"True settles the purchase. False releases its money and stock."`
	Comment string `json:"comment,omitempty" maxLength:"2000" doc:"The reason, for the record. No agent is told it."`
}

type decisionRequest struct {
	OfApproval
	Body decision
}

func (s *server) addApprovals() {
	tags := []string{"approvals"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: approvalsPath, OperationID: "listApprovals", Tags: tags,
		Summary:     "List the purchases that wait for a person, or did",
		Description: "The status closed selects all that are no longer pending.",
	}, s.listApprovals)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: approvalsPath + "/{id}", OperationID: "getApproval", Tags: tags,
		Summary: "Get an approval, with who decided it, when and why",
		Description: "A pending one also has what it leaves of the budget and the owner's limit, " +
			"and an obstacle if it can only be refused.",
	}, s.getApproval)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: approvalsPath + "/{id}", OperationID: "decideApproval", Tags: tags, Summary: "Approve or refuse a purchase",
		Description: "One that is already decided or has expired is a 409.",
	}, s.decideApproval)
}

func (s *server) listApprovals(
	ctx context.Context, in *approvalsRequest,
) (*body[executor.List[agora.Approval]], error) {
	filter := executor.ApprovalFilter{Buyer: in.Buyer, Owner: in.Owner, NewestFirst: in.newestFirst()}
	filter.Closed = in.Status == "closed"
	if in.Status != "all" && !filter.Closed {
		filter.Status = agora.ApprovalStatus(in.Status)
	}
	return reply(s.executor.FindApprovals(ctx, in.Agora, filter, in.page()))
}

func (s *server) getApproval(ctx context.Context, in *OfApproval) (*body[executor.ApprovalDetails], error) {
	return reply(s.executor.ApprovalDetails(ctx, in.Agora, in.ID))
}

func (s *server) decideApproval(ctx context.Context, in *decisionRequest) (*body[agora.Approval], error) {
	by := cmp.Or(callerOf(ctx).Name(), anonymous)
	made := executor.Decision{Approve: in.Body.Approve, By: by, Comment: in.Body.Comment}
	return reply(s.executor.DecideWith(ctx, in.Agora, in.ID, made))
}
