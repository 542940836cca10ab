package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const auctionsPath = agoraPath + "/auctions"

type auctionsRequest struct {
	InAgora
	Paging
	Sorting
	Status string `query:"status" enum:"open,closed"`
}

type auctionRequest struct {
	InAgora
	ID string `path:"id" doc:"The auction's id." example:"vase"`
}

type openAuctionRequest struct {
	InAgora
	// RawBody is read like an entry of agora.JSON, with the same messages.
	RawBody []byte
}

func (s *server) addAuctions() {
	tags := []string{"auctions"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: auctionsPath, OperationID: "listAuctions", Tags: tags,
		Summary: "List the auctions", Description: "One that runs in each period has an entry for each.",
	}, s.listAuctions)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: auctionsPath + "/{id}", OperationID: "getAuction", Tags: tags,
		Summary: "Get the latest run of an auction", Description: "It has no sealed quote before its close.",
	}, s.getAuction)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: auctionsPath + "/{id}/book", OperationID: "getAuctionBook", Tags: tags,
		Summary: "Get the bids and asks that stand in an auction",
		Description: "The best 100 of each side. Sealed ones are only counted. " +
			"An owner gets its own buyers' bids, and the best open bid and ask without a name.",
	}, s.getAuctionBook)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: auctionsPath, OperationID: "openAuction", Tags: tags,
		DefaultStatus: http.StatusCreated, Summary: "Open an auction", Description: "An id that is taken is a 409.",
	}, s.openAuction)
}

// describeAuctionTerms makes the published schema of an entry of "auctions" that of a POST's body.
func describeAuctionTerms(body *huma.RequestBody, components map[string]*huma.Schema) {
	list := readSchema("agora")["properties"].(map[string]any)["auctions"].(map[string]any)
	adopter := schemaAdopter{components, readSchema("common")["$defs"].(map[string]any)}
	reference := adopter.adopt("AuctionTerms", list["items"].(map[string]any))
	body.Content = map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{Ref: reference}}}
}

func (s *server) listAuctions(ctx context.Context, in *auctionsRequest) (*body[executor.List[agora.Auction]], error) {
	list := s.executor.Auctions
	if in.newestFirst() {
		list = s.executor.NewestAuctions
	}
	return reply(list(ctx, in.Agora, agora.AuctionStatus(in.Status), in.page()))
}

func (s *server) getAuction(ctx context.Context, in *auctionRequest) (*body[agora.Auction], error) {
	return reply(s.executor.Auction(ctx, in.Agora, in.ID))
}

func (s *server) getAuctionBook(ctx context.Context, in *auctionRequest) (*body[executor.AuctionBook], error) {
	return reply(s.executor.AuctionBook(ctx, in.Agora, in.ID))
}

func (s *server) openAuction(ctx context.Context, in *openAuctionRequest) (*body[agora.Auction], error) {
	return reply(s.executor.OpenAuction(ctx, in.Agora, in.RawBody))
}
