package pricelist

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const first = "Sheet1"

type book struct {
	*excelize.File
	t testing.TB
}

func newBook(t testing.TB, rows ...[]any) book {
	b := book{excelize.NewFile(), t}
	b.sheet(first, rows...)
	return b
}

func (b book) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b book) sheet(name string, rows ...[]any) {
	_, err := b.NewSheet(name)
	b.must(err)
	for i, row := range rows {
		b.must(b.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
	}
}

func (b book) format(cell, code string) {
	style, err := b.NewStyle(&excelize.Style{CustomNumFmt: &code})
	b.must(err)
	b.must(b.SetCellStyle(first, cell, cell, style))
}

// saved returns the file, with pairs of old and new text replaced in the first sheet's XML.
func (b book) saved(replacements ...string) []byte {
	return b.savedWith("sheet1.xml", strings.NewReplacer(replacements...).Replace)
}

func (b book) savedWith(partName string, change func(string) string) []byte {
	plain, err := b.WriteToBuffer()
	b.must(err)
	archive, err := zip.NewReader(bytes.NewReader(plain.Bytes()), int64(plain.Len()))
	b.must(err)
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, part := range archive.File {
		source, err := part.Open()
		b.must(err)
		content, err := io.ReadAll(source)
		b.must(err)
		if strings.HasSuffix(part.Name, partName) {
			content = []byte(change(string(content)))
		}
		target, err := w.Create(part.Name)
		b.must(err)
		_, err = target.Write(content)
		b.must(err)
	}
	b.must(w.Close())
	return file.Bytes()
}

func TestAWorkbookGivesItsStoredValues(t *testing.T) {
	b := newBook(t, []any{"Prices 2027"}, nil,
		[]any{"item", "price", "sku", "gtin", "size"},
		[]any{"tea", 1.235, 7, 4006381333931, 500},
		[]any{nil, 0.30000000000000004, 1002, 36000291452},
		[]any{"rum", "€ 12,50"},
		[]any{1664, 999},
	)
	b.must(b.MergeCell(first, "A1", "E2"))
	b.must(b.MergeCell(first, "A4", "A5"))
	b.format("B4", `#,##0.00\ [$€-407]`)
	b.format("B5", `_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-;_-* "-"??\ "€"_-;_-@_-`)
	b.format("C4", "0000")
	b.format("D4", "0.00E+00")
	b.format("E4", `0 "g"`)
	list := Read(b.saved("<v>999</v>", "<f>10/3</f><v>3.3333333333333335</v>"), in("EUR"))
	expectLines(t, list,
		"gtin=4006381333931|item=tea|price=1.235|size=500 g|sku=0007",
		"gtin=036000291452|item=tea|price=0.3|sku=1002",
		"item=rum|price=12.5", "item=1664|price=3.333333")
	expectRemarks(t, list.Notes, "row 7, column B…rounded to 3.333333")
}

func TestAWorkbooksTextsAreReadInEveryFormThatTheyAreSavedIn(t *testing.T) {
	b := newBook(t, []any{"item", "price"}, []any{"fonts", 1}, []any{"spoken", 2}, []any{"escaped", 3})
	shared := strings.NewReplacer(
		"<t>fonts</t>", `<r><t xml:space="preserve">green </t></r> <r><rPr><b/></rPr><t>tea</t></r>`,
		"<t>spoken</t>", `<t>茶</t><rPh sb="0" eb="1"><t>チャ</t></rPh><phoneticPr fontId="1"/>`,
		"<t>escaped</t>", `<t>a_x000D_b_x005F_x0041_ &amp; _xD83C__xDF75_</t>`)
	expectLines(t, Read(b.savedWith("sharedStrings.xml", shared.Replace), in("USD")),
		"item=green tea|price=1", "item=茶|price=2", "item=a b_x0041_ & 🍵|price=3")

	b = newBook(t, []any{"item", "price"})
	const rows = `<row><c t="inlineStr"><is><r><t>r</t></r><r><t>um</t></r></is></c><c><v>4</v></c></row><row/>
		<row r="9"><c r="A9" t="str"><f>LOWER("GIN")</f><v>gin</v></c> <c r="B9"><f>2+3</f> <v>5</v></c></row>`
	list := Read(b.saved("</sheetData>", rows+"</sheetData>"), in("USD"))
	expectLines(t, list, "item=rum|price=4", "item=gin|price=5")
	if list.Lines[0].Row != 2 || list.Lines[1].Row != 9 {
		t.Errorf("the rows are %d and %d", list.Lines[0].Row, list.Lines[1].Row)
	}
	lost := b.saved("</sheetData>", `<row><c t="s"><v>77</v></c><c><v>4</v></c></row></sheetData>`)
	expectRemarks(t, Read(lost, in("USD")).Errors, "damaged…text is missing")
}

func TestWhatAWorkbookLeavesOpenIsRefused(t *testing.T) {
	b := newBook(t, []any{"item", "price", "sku", "stock"},
		[]any{"a", "1.235"}, []any{"b", 2}, []any{"c", 45413}, []any{"d", 2, 1.234567890123457e17},
		[]any{"e", 2, nil, 999}, []any{"f", 0.5}, []any{"g"})
	b.must(b.SetCellFormula(first, "B8", "1+1"))
	b.format("B3", `"£"#,##0.00`)
	b.format("B4", "d-mmm")
	b.format("B7", "0%")
	expectRemarks(t, Read(b.saved("<v>999</v>", "<f>1+1</f><v></v>"), in("USD")).Errors,
		"row 2, column B…ambiguous", "row 3, column B…is in £", "row 4, column B…stored as a date",
		"row 5, column C…only 15 digits", "row 6, column D…saved without its result", `row 7, column B…"%"`,
		"row 8, column B…saved without its result")
}

func TestTheSheetIsTheOneVisiblePriceList(t *testing.T) {
	b, header := newBook(t, []any{"Our terms"}), []any{"item", "price"}
	b.sheet("Old", header, []any{"tea", 1})
	b.must(b.SetSheetVisible("Old", false))
	b.sheet("Retail", header, []any{"tea", 3})
	expectLines(t, Read(b.saved(), in("USD")), "item=tea|price=3")

	b.sheet("Trade", header, []any{"tea", 2})
	o := in("USD")
	expectRemarks(t, Read(b.saved(), o).Errors, `the sheets "Retail", "Trade" each hold a price list…--sheet`)
	o.Sheet = "trade"
	expectLines(t, Read(b.saved(), o), "item=tea|price=2")
	o.Sheet = "New"
	expectRemarks(t, Read(b.saved(), o).Errors, `no sheet "New"…"Old", "Retail"`)
}

func TestADamagedWorkbookIsNotReadInPart(t *testing.T) {
	b := newBook(t, []any{"item", "price"}, []any{"tea", 2}, []any{"rum", 3})
	expectRemarks(t, Read(b.saved(`<row r="3"`, `<row r="3"<`), in("USD")).Errors, "damaged")
	expectRemarks(t, Read(b.saved()[:1000], in("USD")).Errors, "damaged")
	for _, part := range []string{
		"sheet1.xml", "workbook.xml", "workbook.xml.rels", "sharedStrings.xml", "styles.xml", "/.rels",
	} {
		for _, damage := range []func(string) string{
			func(string) string { return "" },
			func(string) string { return "<other/>" },
			func(text string) string { return text[:len(text)-20] },
		} {
			if list := Read(b.savedWith(part, damage), in("USD")); len(list.Errors) == 0 && len(list.Lines) != 2 {
				t.Errorf("with a damaged %s, %v is read", part, list.Lines)
			}
		}
	}
}

func TestASmallWorkbookCannotTakeMuchMemory(t *testing.T) {
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	b := newBook(t, []any{"item", "price"})
	_, err := w.CreateRaw(&zip.FileHeader{
		Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40,
	})
	b.must(err)
	b.must(w.Close())
	expectRemarks(t, Read(bomb.Bytes(), in("USD")).Errors, "256 MiB when unpacked")

	var farFlung strings.Builder
	for row := 2; row < 100_000; row++ {
		fmt.Fprintf(&farFlung, `<row r="%d"><c r="XFD%[1]d"><v>1</v></c></row>`, row)
	}
	file := b.saved("</sheetData>", farFlung.String()+"</sheetData>")
	expectRemarks(t, Read(file, in("USD")).Errors, "the table is too large")
}
