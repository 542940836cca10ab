package executor

import (
	"context"
	"io"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/accounting"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/ledger"
)

// Receipts lists an agora's ledger, oldest first.
// A page of large receipts has fewer than the limit, so only a nil Next marks the end.
func (e *Executor) Receipts(ctx context.Context, agoraName string, page Page) (List[agora.Receipt], error) {
	sales, err := e.FindReceipts(ctx, agoraName, ReceiptFilter{}, page)
	result := List[agora.Receipt]{Items: make([]agora.Receipt, len(sales.Items)), Next: sales.Next}
	for i, sale := range sales.Items {
		result.Items[i] = sale.Receipt
	}
	return result, err
}

// ReceiptFilter selects receipts. A field that is empty selects all.
type ReceiptFilter struct {
	// Owner is the one that the buyer had when it bought. A name that nobody has had selects none.
	Buyer, Seller, Owner string
	// From and To are market time: a month ("2024-05") or a day in the agora's zone, which is included whole,
	// or a time. A time in To is the first moment that is left out.
	From, To string
}

func (f ReceiptFilter) parse(ctx context.Context, rules agora.Rules) (ledger.Filter, error) {
	period, err := accounting.ParsePeriod(f.From, f.To, rules.Zone)
	return ledger.Filter{Buyer: f.Buyer, Seller: f.Seller, Owner: narrow(ctx, f.Owner), Period: period}, err
}

// Sale is a receipt with what only the ledger knows of it. Sellers and models are not told these.
type Sale struct {
	agora.Receipt
	// Owner is the one that the buyer had when it bought.
	Owner string `json:"owner,omitempty"`
	// ApprovalID and ApprovedBy are set for a purchase that has waited for a person.
	ApprovalID string `json:"approvalId,omitempty"`
	ApprovedBy string `json:"approvedBy,omitempty"`
}

func saleOf(t *exchange.Turn, s ledger.Sale) Sale {
	return Sale{s.Receipt, s.Owner, s.Approval, t.Approvals.Approver(s.Approval)}
}

// FindReceipts is like Receipts, for those that a filter selects.
func (e *Executor) FindReceipts(
	ctx context.Context, agoraName string, filter ReceiptFilter, page Page,
) (List[Sale], error) {
	after, err := page.number("r")
	if err != nil {
		return List[Sale]{Items: []Sale{}}, err
	}
	return readPage(ctx, e, agoraName, page, func(t *exchange.Turn, limit int) (found List[Sale], _ error) {
		selected, err := filter.parse(ctx, t.Rules)
		if err != nil {
			return found, err
		}
		sales := t.Ledger.Receipts.Find(selected, after, limit)
		for _, s := range sales {
			found.Items = append(found.Items, saleOf(t, s))
		}
		if n := len(sales); n > 0 && len(t.Ledger.Receipts.Find(selected, sales[n-1].Number, 1)) > 0 {
			found.Next = &sales[n-1].ID
		}
		return found, nil
	})
}

// ExportReceipts writes the receipts and refunds that a filter selects as CSV, with a row for each line.
// It needs constant memory, and a slow w holds up nothing else.
func (e *Executor) ExportReceipts(ctx context.Context, agoraName string, filter ReceiptFilter, w io.Writer) error {
	export, err := e.export(ctx, agoraName, filter)
	if err != nil {
		return err
	}
	return export.WriteCSV(w)
}

// ExportWorkbook writes the rows of ExportReceipts as an XLSX file, which takes up to 200,000 of them.
func (e *Executor) ExportWorkbook(ctx context.Context, agoraName string, filter ReceiptFilter, w io.Writer) error {
	export, err := e.export(ctx, agoraName, filter)
	if err != nil {
		return err
	}
	return export.WriteXLSX(w)
}

func (e *Executor) export(ctx context.Context, agoraName string, filter ReceiptFilter) (accounting.Export, error) {
	m, err := e.market(agoraName)
	if err != nil {
		return accounting.Export{}, err
	}
	rules := m.Config().Rules
	selected, err := filter.parse(ctx, rules)
	return accounting.Export{Filter: selected, Zone: rules.Zone, Read: func(read func(accounting.Books)) error {
		return m.Read(ctx, func(t *exchange.Turn) error {
			read(accounting.Books{Ledger: t.Ledger, Approver: t.Approvals.Approver})
			return nil
		})
	}}, err
}
