package httpapi

import (
	"bytes"
	"context"
	"mime"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const (
	csvType  = "text/csv"
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

type receiptsRequest struct {
	InAgora
	Paging
	Buyer  string `query:"buyer" doc:"Only those of the buyer with this name or id."`
	Seller string `query:"seller" doc:"Only those of the seller with this name or id."`
	Owner  string `query:"owner" doc:"Only those whose buyer had this owner when it bought."`
	From   string `query:"from" doc:"The first month, day or time, in the agora's zone, such as 2024-05-01."`
	To     string `query:"to" doc:"The last month or day, included whole, or the first time that is left out."`
	Format string `query:"format" enum:"json,csv,xlsx" default:"json" doc:"A file has all lines and refunds."`
}

func isExport(format string) bool { return format == "csv" || format == "xlsx" }

func (s *server) addReceipts() {
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath + "/receipts", OperationID: "listReceipts", Tags: []string{"agoras"},
		Summary: "List the receipts, oldest first, or export them with their refunds",
		Responses: map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{
			jsonType: {Schema: schemaOf[executor.List[executor.Sale]](s)},
			csvType:  {Schema: &huma.Schema{Type: huma.TypeString}},
			xlsxType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		}}},
	}, s.listReceipts)
}

func (s *server) listReceipts(ctx context.Context, in *receiptsRequest) (*huma.StreamResponse, error) {
	filter := executor.ReceiptFilter{Buyer: in.Buyer, Seller: in.Seller, Owner: in.Owner, From: in.From, To: in.To}
	if isExport(in.Format) {
		return &huma.StreamResponse{Body: func(stream huma.Context) {
			_, w := humachi.Unwrap(stream)
			s.exportReceipts(ctx, w, in.Agora, in.Format, filter)
		}}, nil
	}
	list, err := s.executor.FindReceipts(ctx, in.Agora, filter, in.page())
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		stream.SetHeader("Content-Type", jsonType)
		_ = writeJSON(stream.BodyWriter(), list) // It fails only if the client has gone.
	}}, err
}

func (s *server) exportReceipts(
	ctx context.Context, w http.ResponseWriter, agoraName, format string, filter executor.ReceiptFilter,
) {
	export, contentType := s.executor.ExportReceipts, csvType+"; charset=utf-8"
	if format == "xlsx" {
		export, contentType = s.executor.ExportWorkbook, xlsxType
	}
	file := &download{server: s, w: w, name: agora.ID(agoraName) + "-receipts." + format, contentType: contentType}
	err := export(ctx, agoraName, filter, file)
	if err == nil {
		return
	}
	if !file.clientGone {
		refusal := s.problemOf(ctx, "listReceipts", err)
		if !file.begun {
			refusal.write(w)
			return
		}
	}
	// Breaking the connection keeps the client from taking a part of the file for the whole.
	panic(http.ErrAbortHandler)
}

// download sends a file. Its headers wait for the first bytes, so that an earlier error can still be a problem.
type download struct {
	server            *server
	w                 http.ResponseWriter
	name, contentType string
	begun, clientGone bool
}

func (d *download) Write(data []byte) (int, error) {
	if !d.begun {
		d.begun = true
		d.w.Header().Set("Content-Type", d.contentType)
		d.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
	}
	if err := d.server.push(d.w, bytes.NewBuffer(data)); err != nil {
		d.clientGone = true
		return 0, err
	}
	return len(data), nil
}
