// Package pricelist reads a price list as a supplier sends it: CSV, TSV or XLSX, with
// our own column names, mapped ones, or those of a Shopify product export.
//
// A file becomes a table of cells (text.go, workbook.go, sheet.go). The header is the first
// row that names an item and a price (header.go). Each row below it becomes a line, whose values
// are written as an inline catalog would have them (rows.go, shopify.go). Whether a line
// makes sense is for the caller to judge. No cell is ever evaluated.
package pricelist

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// Limits on a price list.
const (
	MaxLines = 100_000
	MaxBytes = 128 << 20
	// maxRows is above MaxLines because a shop's export has rows for images and drafts.
	maxRows     = 500_000
	maxCells    = 12_000_000
	maxUnpacked = 256 << 20
)

// Options say how to read a file. Only the currency is required.
type Options struct {
	// Currency is the seller's. A price that is marked with another is refused.
	Currency agora.Currency
	// Columns maps keys to the file's headers. An empty header leaves a key unread.
	Columns map[string]string
	// Sheet names a workbook's sheet, and means nothing for a text file.
	Sheet string
	// Decimal is "." or ",". Without it the file's own numbers must show which it uses.
	Decimal string
}

// List is what a file holds.
type List struct {
	// Sheet is empty for a text file.
	Sheet string
	// Shopify says that the file is a product export. A bad line must not stop the rest of such a list.
	Shopify bool
	// Columns are those that were read, and Unread has the headers of the others.
	Columns []Column
	Unread  []string
	Lines   []Line
	// LeftOut counts the rows that name something which cannot be sold.
	LeftOut int
	// Errors make the list unusable. Notes say what was left out or changed.
	Errors, Notes []Remark
	Outline       Outline
}

// Column is a column that is read as a key.
type Column struct {
	Key, Header string
	// Number counts from 1.
	Number int
	// unit is what the header has in brackets, such as "EUR" or "days".
	unit string
	// from is the quantity at which a column of tier prices starts.
	from string
}

// Line is one row that can be sold. Empty cells have no value.
type Line struct {
	Row    int
	Values []Value
	Tiers  []Tier
}

// Value is a cell in plain form. A key that takes a list has a value for each entry.
type Value struct {
	Key, Text string
	Column    int
}

// Tier is the price from a quantity on. Both are plain numbers.
type Tier struct {
	From, Price string
	Column      int
}

// Get returns the text of a key, or "".
func (l Line) Get(key string) string {
	for _, v := range l.Values {
		if v.Key == key {
			return v.Text
		}
	}
	return ""
}

// Remark is about a cell, a row (Column is 0) or the whole file (both are 0).
type Remark struct {
	Row, Column int
	Message     string
}

func (r *Remark) Error() string {
	if r.Row == 0 {
		return r.Message
	}
	return r.Place() + ": " + r.Message
}

// Place names the row and column as a spreadsheet shows them.
func (r *Remark) Place() string {
	if r.Column == 0 {
		return fmt.Sprintf("row %d", r.Row)
	}
	return fmt.Sprintf("row %d, column %s", r.Row, letters(r.Column))
}

func remarkf(row, column int, format string, args ...any) *Remark {
	return &Remark{row, column, fmt.Sprintf(format, args...)}
}

func letters(column int) string {
	name, _ := excelize.ColumnNumberToName(column) // empty beyond a spreadsheet's last column
	return cmp.Or(name, strconv.Itoa(column))
}

func quote(text string) string {
	const most = 60
	return strconv.Quote(wording.Shorten(text, most))
}

var (
	zipSignature = []byte("PK\x03\x04")
	oleSignature = []byte("\xd0\xcf\x11\xe0")
)

// Read reads a file's content. A file that cannot be read at all gives a list with one error.
func Read(data []byte, o Options) *List {
	t, h, failure := open(data, o)
	outline := outlineOf(t, h, o.Columns)
	if failure != nil {
		return &List{Errors: []Remark{*failure}, Outline: outline}
	}
	r := newReader(t, h, o)
	r.Outline = outline
	if len(r.Errors) > 0 {
		return r.List
	}
	if h.shopify {
		r.readShopify()
	} else {
		r.readRows()
	}
	if len(r.Lines) > MaxLines {
		return &List{Errors: []Remark{*remarkf(0, 0, "there are %d lines: the limit is %d", len(r.Lines), MaxLines)}}
	}
	return r.List
}

// open returns with a failure as much of the table as helps to choose a sheet and columns, or nil.
func open(data []byte, o Options) (*table, *header, *Remark) {
	switch {
	case len(data) > MaxBytes:
		return nil, nil, remarkf(0, 0, "the file is too large: the limit is %d MiB", MaxBytes>>20)
	case bytes.HasPrefix(data, oleSignature):
		return nil, nil, remarkf(0, 0, "this is an old Excel file, or has a password: save it as .xlsx without one")
	case bytes.HasPrefix(data, zipSignature):
		return openWorkbook(data, o)
	}
	return openText(data, o)
}
