package httpapi

import (
	"context"
	"net/http"
	"regexp"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
)

const uploadType = "application/octet-stream"

var uploadPath = regexp.MustCompile(`^/v1/agoras/[^/]+/agents/[^/]+/catalog(/preview)?$`)

// isUpload reports whether a request's body is an admin's price list, and not JSON.
func isUpload(r *http.Request) bool {
	return access.RequestIn(r.Context()).Verb == access.Administer && uploadPath.MatchString(r.URL.EscapedPath())
}

type priceListRequest struct {
	OfAgent
	Columns  []string `query:"column,explode" doc:"KEY=HEADER reads a column as a key. KEY= leaves a key unread."`
	Sheet    string   `query:"sheet" doc:"The sheet, if a workbook has several price lists."`
	Decimal  string   `query:"decimal" doc:"The decimal mark, a point or a comma, if the numbers do not show it."`
	Currency string   `query:"currency" doc:"The currency of the prices. Left out, the seller's stays."`
	RawBody  []byte
}

func (r *priceListRequest) list() executor.PriceList {
	return executor.PriceList{
		Data: r.RawBody, Columns: r.Columns, Sheet: r.Sheet, Decimal: r.Decimal, Currency: r.Currency,
	}
}

func (s *server) addPriceLists() {
	const aboutBody = "The body is a CSV, TSV or XLSX file or a Shopify product export, of up to 32 MiB. "
	tags := []string{"agents"}
	route(s, huma.Operation{
		Method: http.MethodPost, Path: agentPath + "/catalog/preview", OperationID: "previewPriceList", Tags: tags,
		Summary:     "See what would be read from a price list",
		Description: aboutBody + "Nothing is stored. A list that cannot be saved has errors in the answer.",
	}, s.previewPriceList)
	route(s, huma.Operation{
		Method: http.MethodPut, Path: agentPath + "/catalog", OperationID: "putPriceList", Tags: tags,
		Summary:     "Make a price list a seller's catalog",
		Description: aboutBody + "The seller keeps its other keys, is kept in the database, and overrides its file.",
		Responses:   responses[executor.Agent](s, map[string]string{"200": "Replaced", "201": "Added"}),
	}, s.putPriceList)
}

func (s *server) previewPriceList(ctx context.Context, in *priceListRequest) (*body[executor.PriceListPreview], error) {
	return reply(s.executor.PreviewPriceList(ctx, in.Agent, in.Agora, in.list()))
}

func (s *server) putPriceList(ctx context.Context, in *priceListRequest) (*putAgentResponse, error) {
	seller, added, err := s.executor.PutPriceList(ctx, in.Agent, in.Agora, in.list())
	if added {
		return &putAgentResponse{http.StatusCreated, seller}, err
	}
	return &putAgentResponse{http.StatusOK, seller}, err
}
