// Package accounting writes an agora's receipts and refunds as CSV, for a bookkeeper or a spreadsheet.
//
// An export reads the ledger a page at a time, each on a short snapshot of its own, and writes between
// snapshots. So its memory is constant, and a slow reader holds neither the writer nor a connection.
// The pages fit together because receipts and refunds never change.
package accounting

import (
	"encoding/csv"
	"io"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

const pageSize = 500

// byteOrderMark tells Excel that the file is in UTF-8.
const byteOrderMark = "\uFEFF"

// Books are what an export reads on one snapshot.
type Books struct {
	Ledger ledger.Ledger
	// Approver returns who decided the approval with an id.
	Approver func(id string) string
}

// Export is a selection of one agora's receipts and refunds.
type Export struct {
	Filter ledger.Filter
	Zone   *time.Location
	// Read calls a function on a fresh snapshot.
	Read func(func(Books)) error
}

// WriteCSV writes the receipts that exist when it begins, and their refunds, in the order of time.
// It writes nothing before the first pages are read.
func (e Export) WriteCSV(w io.Writer) error {
	s := &source{Export: e}
	err := e.Read(func(b Books) {
		s.last, s.currency = b.Ledger.Receipts.Last(), b.Ledger.Currency()
		s.readSales(b)
		s.readRefunds(b)
	})
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	err = out.Write(header)
	for err == nil && len(s.sales)+len(s.refunds) > 0 {
		for _, row := range s.next() {
			err = out.Write(row.cells(e.Zone, s.currency))
		}
		if err == nil {
			err = s.refill()
		}
	}
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// source holds one page of sales and one of refunds, as rows, and where each page has ended.
type source struct {
	Export
	currency agora.Currency
	// last is the number of the last receipt that belongs to the export.
	last int64

	sales, refunds         [][]row
	lastSale               int64
	lastRefund             ledger.Refund
	salesDone, refundsDone bool
}

// next takes the rows of the earliest receipt or refund. At the same moment, receipts come first.
func (s *source) next() (rows []row) {
	if len(s.refunds) == 0 || len(s.sales) > 0 && !s.sales[0][0].at.After(s.refunds[0][0].at) {
		rows, s.sales = s.sales[0], s.sales[1:]
		return rows
	}
	rows, s.refunds = s.refunds[0], s.refunds[1:]
	return rows
}

func (s *source) refill() error {
	if len(s.sales) == 0 && !s.salesDone {
		return s.Read(s.readSales)
	}
	if len(s.refunds) == 0 && !s.refundsDone {
		return s.Read(s.readRefunds)
	}
	return nil
}

func (s *source) readSales(b Books) {
	page := b.Ledger.Receipts.Find(s.Filter, s.lastSale, pageSize)
	page = slices.DeleteFunc(page, func(sale ledger.Sale) bool { return sale.Number > s.last })
	for _, sale := range page {
		s.sales = append(s.sales, saleRows(sale, b.Approver(sale.Approval), s.currency))
		s.lastSale = sale.Number
	}
	s.salesDone = len(page) == 0
}

func (s *source) readRefunds(b Books) {
	for len(s.refunds) == 0 && !s.refundsDone {
		page := b.Ledger.FindRefunds(s.Filter, s.lastRefund, pageSize)
		for _, refund := range page {
			if refund.Sale.Number <= s.last {
				s.refunds = append(s.refunds, []row{refundRow(refund, b.Approver(refund.Sale.Approval), s.currency)})
			}
			s.lastRefund = refund
		}
		s.refundsDone = len(page) == 0
	}
}
