package pricelist

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// table holds the rows of a file or sheet that are not empty.
type table struct {
	// sheet is one of a workbook's sheets.
	sheet  string
	sheets []string
	// separator is 0 for a sheet.
	separator rune
	rows      []row
	cells     int
}

type row struct {
	// number counts as a spreadsheet does: empty rows count, and line breaks within a cell do not.
	number int
	texts  []string
	// forms is nil in a text file, and may be shorter than texts.
	forms []form
	// broken says why the row could not be split into cells.
	broken *Remark
}

// form is what a workbook knows of a cell besides its text.
type form struct {
	kind cellKind
	// format is set for a stored number.
	format *numberFormat
}

type cellKind uint8

const (
	textCell cellKind = iota
	numberCell
	// uncomputedCell is a formula whose result was not saved with it.
	uncomputedCell
	// sharedCell holds a place in the workbook's sharedTexts. No table has one.
	sharedCell
)

type cell struct {
	text string
	form
}

// cell returns the cell in a column, which counts from 1. It is empty if there is none.
func (r row) cell(column int) (c cell) {
	if column >= 1 && column <= len(r.texts) {
		c.text = tidy(r.texts[column-1])
	}
	if column >= 1 && column <= len(r.forms) {
		c.form = r.forms[column-1]
	}
	return c
}

func isFilled(text string) bool { return strings.TrimSpace(text) != "" }

// add keeps a row unless it is empty, and refuses a table that grows too large.
func (t *table) add(r row) *Remark {
	if r.broken != nil || slices.ContainsFunc(r.texts, isFilled) {
		t.rows = append(t.rows, r)
	}
	t.cells += len(r.texts)
	if len(t.rows) > maxRows || t.cells > maxCells {
		return tooManyCells()
	}
	return nil
}

func tooManyCells() *Remark {
	return remarkf(0, 0, "the table is too large: the limits are %d rows and %d cells", maxRows, maxCells)
}

// tidy gives a text one Unicode form, and one plain space for each run of spaces or line breaks.
func tidy(text string) string {
	text = strings.TrimSpace(text)
	unusual := func(r rune) bool { return r < ' ' || r > '~' }
	if !strings.ContainsFunc(text, unusual) && !strings.Contains(text, "  ") {
		return text
	}
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }
	return strings.Join(strings.FieldsFunc(norm.NFC.String(text), isBlank), " ")
}
