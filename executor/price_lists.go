package executor

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/pricelist"
)

// previewedWares is how many lines a preview shows.
const previewedWares = 100

// PriceList is a CSV, TSV or XLSX file or a Shopify export of up to 32 MiB, with how it is to be read.
type PriceList = config.Upload

// PriceListPreview is what a seller would sell from a price list.
type PriceListPreview struct {
	// Seller is the name as it is spelt. Replaces counts the lines that it has now, and is nil for a new seller.
	Seller   string `json:"seller"`
	Replaces *int   `json:"replaces,omitempty"`
	// HasFile says that the workspace has a file of the seller, which saving overrides.
	HasFile bool `json:"hasFile,omitempty"`
	// Currency is that of the prices.
	Currency string `json:"currency"`

	// Sheet is the one that was read, of a workbook's Sheets.
	Sheet   string   `json:"sheet,omitempty"`
	Sheets  []string `json:"sheets,omitempty"`
	Shopify bool     `json:"shopify,omitempty"`
	// Columns are the file's, and Keys what one can be read as, besides a tier such as "price from 100".
	Columns []pricelist.Heading `json:"columns,omitempty"`
	Keys    []string            `json:"keys"`
	// NeedsColumns says that the columns of the item and the price must be chosen.
	NeedsColumns bool `json:"needsColumns,omitempty"`

	// Lines counts those that were read, and Wares has the first 100. LeftOut counts the rows that cannot be sold.
	Lines   int    `json:"lines"`
	Wares   []Ware `json:"wares,omitempty"`
	LeftOut int    `json:"leftOut"`
	// Notes say what was left out or changed, and why. Errors keep the list from being saved.
	Notes  []string `json:"notes,omitempty"`
	Errors []string `json:"errors,omitempty"`
}

// PreviewPriceList reads a price list as [Executor.PutPriceList] would. It stores nothing.
func (e *Executor) PreviewPriceList(
	ctx context.Context, sellerName, agoraName string, list PriceList,
) (PriceListPreview, error) {
	preview, _, err := e.draftPriceList(ctx, sellerName, agoraName, list)
	return preview, err
}

// PutPriceList makes a price list the catalog of a hosted seller, which keeps its other keys, or of a new one.
// As with [Executor.PutAgent], the seller and its list are kept in the database, and override a file of its name.
func (e *Executor) PutPriceList(
	ctx context.Context, sellerName, agoraName string, list PriceList,
) (a Agent, added bool, err error) {
	preview, file, err := e.draftPriceList(ctx, sellerName, agoraName, list)
	if err != nil {
		return a, false, err
	}
	if len(preview.Errors) > 0 {
		return a, false, agora.Errorf(agora.CodeInvalid, "%s", strings.Join(preview.Errors, "\n"))
	}
	return e.PutAgent(ctx, preview.Seller, agoraName, file)
}

func (e *Executor) draftPriceList(
	ctx context.Context, sellerName, agoraName string, list PriceList,
) (p PriceListPreview, file []byte, err error) {
	m, err := e.marketOf(sellerName, agoraName)
	if err != nil {
		return p, nil, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		p, file, err = sellerBeforeUpload(t, sellerName)
		return err
	})
	if err != nil {
		return p, nil, err
	}
	// One at a time, since a small workbook can take much memory when it is unpacked.
	unlock, err := e.calls.Lock(ctx, "/price list")
	if err != nil {
		return p, nil, err
	}
	defer unlock()
	current := m.Exchange()
	draft, err := current.Workspace.DraftUpload(current.Config, p.Seller, file, list)
	if err != nil {
		return p, nil, agora.Errorf(agora.CodeInvalid, "%v", err)
	}
	p.fill(draft, current.Config.Rules)
	return p, draft.SellerFile, nil
}

// sellerBeforeUpload begins a preview, and returns the seller's file as it is in force.
func sellerBeforeUpload(t *exchange.Turn, name string) (p PriceListPreview, file []byte, err error) {
	id := agora.ID(name)
	p = PriceListPreview{Seller: name, HasFile: t.Roster.File(id) != nil, Keys: pricelist.Keys()}
	member := t.Roster.ByID(id)
	switch {
	case member == nil:
		return p, config.NewSellerFile(), nil
	case member.Role == agent.Buyer:
		return p, nil, agora.Errorf(agora.CodeWrongRole, "%s is a buyer: choose another name", member.Name)
	case member.Remote:
		return p, nil, agora.Errorf(agora.CodeWrongRole, "%s is remote, and registers its own catalog", member.Name)
	}
	p.Seller, p.Replaces = member.Name, new(len(member.Shop.Catalog))
	_, file, err = fileOf(t, member.Name)
	return p, file, err
}

func (p *PriceListPreview) fill(draft *config.UploadDraft, rules agora.Rules) {
	seller := draft.Definition
	p.Currency = cmp.Or(seller.Shop.Currency, rules.Currency.String())
	p.Sheet, p.Sheets, p.Shopify = draft.Sheet, draft.Outline.Sheets, draft.Shopify
	p.Columns, p.NeedsColumns = draft.Outline.Headings, draft.Outline.NeedsColumns
	p.Lines, p.LeftOut, p.Notes, p.Errors = draft.Lines, draft.LeftOut, draft.Remarks, draft.Errors
	for nth, ware := range seller.Shop.Catalog[:min(len(seller.Shop.Prices), previewedWares)] {
		shown := Ware{Ware: ware}
		// A list's prices are plain numbers, which do not depend on the time.
		line, err := seller.PriceLine(rules, nth, ware, ware.Quantity, time.Time{})
		if err == nil {
			shown.Price = &line.Lot
		}
		p.Wares = append(p.Wares, shown)
	}
}
