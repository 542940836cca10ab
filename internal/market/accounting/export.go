// Package accounting writes an agora's receipts and refunds as CSV or as a workbook, for a bookkeeper.
//
// An export reads the ledger a page at a time, each on a short snapshot of its own, and writes between
// snapshots. So a slow reader holds neither the writer nor a connection.
// The pages fit together because receipts and refunds never change.
package accounting

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

const pageSize = 500

// Books are what an export reads on one snapshot.
type Books struct {
	Ledger ledger.Ledger
	// Approver returns who decided the approval with an id.
	Approver func(id string) string
}

// Export is a selection of one agora's receipts that exist when it begins, and of their refunds.
type Export struct {
	Filter ledger.Filter
	Zone   *time.Location
	// Read calls a function on a fresh snapshot.
	Read func(func(Books)) error
}

// open fixes which receipts belong to an export, and reads the first pages.
func (e Export) open() (*source, error) {
	s := &source{Export: e}
	return s, e.Read(func(b Books) {
		s.last, s.currency = b.Ledger.Receipts.Last(), b.Ledger.Currency()
		s.readSales(b)
		s.readRefunds(b)
	})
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

// each hands over the cells of every row, in the order of time.
func (s *source) each(write func(cells []string) error) error {
	for len(s.sales)+len(s.refunds) > 0 {
		for _, row := range s.next() {
			if err := write(row.cells(s.Zone, s.currency)); err != nil {
				return err
			}
		}
		if err := s.refill(); err != nil {
			return err
		}
	}
	return nil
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
				s.refunds = append(s.refunds, refundRows(refund, b.Approver(refund.Sale.Approval), s.currency))
			}
			s.lastRefund = refund
		}
		s.refundsDone = len(page) == 0
	}
}
