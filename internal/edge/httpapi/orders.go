package httpapi

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const ordersPath = agoraPath + "/orders"

type ordersRequest struct {
	InAgora
	Paging
	Sorting
	Status string `query:"status" enum:"paid,delivered,disputed,completed,cancelled,refunded"`
	Buyer  string `query:"buyer" doc:"Only this buyer's orders."`
	Seller string `query:"seller" doc:"Only this seller's orders."`
	Owner  string `query:"owner" doc:"Only those whose buyer had this owner when it bought."`
}

type orderRequest struct {
	InAgora
	ID string `path:"id" doc:"The order's id, which is that of its receipt." example:"r1"`
}

type resolution struct {
	Refund writtenAmount `json:"refund" doc:"What goes back to the buyer. The seller gets the rest."`
	Text   string        `json:"text,omitempty" maxLength:"4000" doc:"For the timeline, which both parties see."`
}

type resolutionRequest struct {
	InAgora
	ID   string `path:"id" doc:"The order's id." example:"r1"`
	Body resolution
}

// writtenAmount is an amount as text or as a number, with its digits as they were written.
type writtenAmount string

func (writtenAmount) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString, Examples: []any{"5.00"}}
	return &huma.Schema{OneOf: []*huma.Schema{text, {Type: huma.TypeNumber}}}
}

func (a *writtenAmount) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = writtenAmount(data)
	}
	return nil
}

func (s *server) addOrders() {
	tags := []string{"orders"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: ordersPath, OperationID: "listOrders", Tags: tags,
		Summary: "List the orders", Description: "Only purchases under escrow have one.",
	}, s.listOrders)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: ordersPath + "/{id}", OperationID: "getOrder", Tags: tags,
		Summary: "Get an order, with its timeline and its receipt",
	}, s.getOrder)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: ordersPath + "/{id}/resolution", OperationID: "resolveOrder", Tags: tags,
		Summary: "Settle a dispute", Description: "An order that is not disputed is a 409.",
	}, s.resolveOrder)
}

func (s *server) listOrders(ctx context.Context, in *ordersRequest) (*body[executor.List[agora.Order]], error) {
	filter := executor.OrderFilter{
		Status: agora.OrderStatus(in.Status), Buyer: in.Buyer, Seller: in.Seller, Owner: in.Owner,
		NewestFirst: in.newestFirst(),
	}
	return reply(s.executor.Orders(ctx, in.Agora, filter, in.page()))
}

func (s *server) getOrder(ctx context.Context, in *orderRequest) (*body[executor.OrderDetails], error) {
	return reply(s.executor.OrderDetails(ctx, in.Agora, in.ID))
}

func (s *server) resolveOrder(ctx context.Context, in *resolutionRequest) (*body[agora.Order], error) {
	decided := executor.Resolution{Refund: string(in.Body.Refund), Text: in.Body.Text}
	return reply(s.executor.Resolve(ctx, in.Agora, in.ID, decided))
}
