package pricelist

import (
	"regexp"
	"testing"
	"unicode/utf8"
)

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// expectSound holds for any input: a line has a name and a price that is a plain number, and so no expression.
func expectSound(t *testing.T, list *List) {
	for _, line := range list.Lines {
		if !plainNumber.MatchString(line.Get("price")) || !utf8.ValidString(line.String()) {
			t.Errorf("row %d gives %q", line.Row, line)
		}
		for _, tier := range line.Tiers {
			if !plainNumber.MatchString(tier.From) || !plainNumber.MatchString(tier.Price) {
				t.Errorf("row %d gives %q", line.Row, line)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte(olderHeaders + export))
	f.Add([]byte(
		"sep=;\nItem;Price €;Tiers;Size;Lead time;GTIN\ntea;1.234,50;10: 1,5|20: 1;0,5 l;2-3 days;'36000291452\n"))
	f.Add(newBook(f, []any{"item", "price"}, []any{"tea", 2.5}).saved())
	f.Fuzz(func(t *testing.T, data []byte) { expectSound(t, Read(data, in("EUR"))) })
}

// FuzzSheet gets past the archive's checksums, at which nearly all changes to a whole workbook stop.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="A2" t="inlineStr"><is><t>tea</t></is></c><c r="B2" `+
		`s="1"><f>1</f><v>2.5</v></c></row><row><c/></row>`,
		`<mergeCells><mergeCell ref="A2:A3"/></mergeCells>`, `#,##0.00\ [$€-407];[Red]0`)
	f.Fuzz(func(t *testing.T, rows, after, format string) {
		b := newBook(t, []any{"item", "price", "sku", "size", "leadTime", "tiers"})
		b.format("B1", "0.0")
		b.Styles.NumFmts.NumFmt[0].FormatCode = format
		expectSound(t, Read(b.saved("</sheetData>", rows+"</sheetData>"+after), in("EUR")))
	})
}
