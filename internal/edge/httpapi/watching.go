package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
)

type activityRequest struct {
	InAgora
	After int64 `query:"after" minimum:"0" doc:"The lastEvent of an earlier answer, whose prices are then left out."`
}

type entriesRequest struct {
	OfAgent
	Paging
}

// addWatching adds what a client needs that shows a whole agora as it trades.
func (s *server) addWatching() {
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath + "/activity", OperationID: "getActivity", Tags: []string{"agoras"},
		Summary: "Get the turnover, and the recent sales and prices",
		Description: "The last 100 receipts, newest first, and the prices offered and paid in the last 5,000 events. " +
			"Agents whose conversations are set aside are named in damaged. Follow the events after lastEvent to continue it.",
	}, s.getActivity)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agentPath + "/activity", OperationID: "getSellerActivity",
		Tags: []string{"agents"}, Summary: "Get a seller's turnover, and its recent sales and prices",
		Description: "It is the seller's part of the agora's activity, with its last 100 receipts however old they are.",
	}, s.getSellerActivity)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: agoraPath + "/run", OperationID: "runAgora", Tags: []string{"agoras"}, Summary: "Run all hosted buyers to the end",
		Description: "They start at the same market time, and go on in the background. A buyer with a configuration error or a damaged conversation is left out.",
	}, s.runAgora)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: conversationPath + "/entries", OperationID: "listEntries", Tags: []string{"conversations"},
		Summary: "List a conversation's entries, oldest first",
		Description: "The cursor is the number of entries to leave out, so a reader can ask for what is new. " +
			"It must begin again when the summary's mission changes. The first page has the flow that the conversation follows.",
	}, s.listEntries)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: conversationPath + "/offers", OperationID: "listOffers",
		Tags:    []string{"conversations"},
		Summary: "List the offers made to a buyer, with their status and the goals that they serve",
		Description: "The newest 1,000, and all that are paid or held. " +
			"No event tells of an expiry, so ask again when an open offer's time has passed.",
	}, ofAgent(s.executor.Offers))
}

func (s *server) getActivity(ctx context.Context, in *activityRequest) (*body[executor.Activity], error) {
	return reply(s.executor.FindActivity(ctx, in.Agora, executor.ActivityFilter{PricesAfter: in.After}))
}

func (s *server) getSellerActivity(ctx context.Context, in *OfAgent) (*body[executor.Activity], error) {
	// The router takes "//" for an empty name, which must not stand for all sellers.
	return reply(s.executor.FindActivity(ctx, in.Agora, executor.ActivityFilter{Seller: cmp.Or(in.Agent, " ")}))
}

func (s *server) runAgora(ctx context.Context, in *InAgora) (*noContent, error) {
	return nil, s.executor.StartAll(ctx, in.Agora)
}

func (s *server) listEntries(ctx context.Context, in *entriesRequest) (*body[executor.Excerpt], error) {
	return reply(s.executor.Entries(ctx, in.Agent, in.Agora, in.page()))
}
