package accounting

import (
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

func TestAWorkbookKeepsCodesAsTextAndAmountsAsNumbers(t *testing.T) {
	s := open(t, "")
	s.write(func(l ledger.Ledger) error {
		item := agora.Item{Item: "=1+1", SKU: "00123", GTIN: "04006381333931", Quantity: 3}
		_, err := l.Settle(leg(l, "Ralph", agora.Receipt{
			Buyer: "Bo", Seller: "Müller", Total: *cents(1000), Items: []agora.Item{item}, At: lastOfMay,
		}))
		return err
	})
	var file bytes.Buffer
	must(t, s.exportOf(ledger.Filter{}).WriteXLSX(&file))
	book, err := excelize.OpenReader(&file)
	must(t, err)
	rows, err := book.GetRows(sheetName, excelize.Options{RawCellValue: true})
	must(t, err)
	const want = "receipt,r1,1,45443,2024-05-31T23:00:00+03:00,Bo,Ralph,Müller,=1+1,,,00123,04006381333931," +
		"3,3.333333,10,0,10,EUR"
	if len(rows) != 2 || strings.Join(rows[0], ",") != strings.Join(header, ",") || strings.Join(rows[1], ",") != want {
		t.Fatalf("the rows are %q", rows)
	}
	for cell, isText := range map[string]bool{"I2": true, "L2": true, "M2": true, "D2": false, "N2": false, "R2": false} {
		kind, err := book.GetCellType(sheetName, cell)
		must(t, err)
		formula, err := book.GetCellFormula(sheetName, cell)
		must(t, err)
		if (kind == excelize.CellTypeInlineString) != isText || formula != "" {
			t.Errorf("%s has the type %v and the formula %q", cell, kind, formula)
		}
	}
}

func TestAFullSheetRefusesTheNextRow(t *testing.T) {
	book := excelize.NewFile()
	t.Cleanup(func() { must(t, book.Close()) })
	s, err := newSheet(book)
	must(t, err)
	s.rows = maxSheetRows - 1
	must(t, s.add([]string{"receipt"}))
	if refusal := s.add([]string{"receipt"}); agora.CodeOf(refusal) != agora.CodeTooLarge {
		t.Errorf("got %v", refusal)
	}
}
