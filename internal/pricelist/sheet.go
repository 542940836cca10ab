package pricelist

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheetReader reads a sheet's XML in one pass. The row reader of excelize leaves out which cells are numbers, how
// they are shown, and which are merged. Its other calls tell that only after building a grid of the whole sheet,
// which a small file with far-flung cells can make as large as it likes.
type sheetReader struct {
	decoder *xml.Decoder
	formats *formats
	// err and merged are complete once all rows have been read.
	err    error
	merged []area

	// The row and the cell that are being read. Their buffers are used again.
	row         row
	cell        sheetCell
	text        textReader
	count, size int // of the rows and the cells so far
}

type area struct{ left, top, right, bottom int }

// sheetCell is a cell's element, as far as it has been read.
type sheetCell struct {
	column            int
	kind, style       string
	formula, hasValue bool
}

// rows yields those that have a value. A sharedCell in them has yet to be looked up.
func (s *sheetReader) rows(yield func(row) bool) {
	for s.err == nil {
		token, err := s.decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		s.text.take(token)
		switch token := token.(type) {
		case xml.StartElement:
			err = s.start(token)
		case xml.EndElement:
			if token.Name.Local == "c" {
				err = s.endCell()
			}
			if token.Name.Local == "row" && len(s.row.texts) > 0 && !yield(s.endRow()) {
				return
			}
		}
		s.err = err
	}
}

// start moves to the row or cell that an element opens. One without a reference follows the one before.
func (s *sheetReader) start(element xml.StartElement) (err error) {
	switch element.Name.Local {
	case "row":
		number, _ := strconv.Atoi(attribute(element, "r"))
		s.row = row{number: max(number, s.row.number+1), texts: s.row.texts[:0], forms: s.row.forms[:0]}
		s.cell = sheetCell{}
		if s.row.number > excelize.TotalRows {
			return excelize.ErrMaxRows
		}
	case "c":
		s.cell = sheetCell{column: s.cell.column + 1, kind: attribute(element, "t"), style: attribute(element, "s")}
		s.text.reset()
		if reference := attribute(element, "r"); reference != "" {
			s.cell.column, _, err = excelize.CellNameToCoordinates(reference)
		}
	case "f":
		s.cell.formula = true
	case "v", "is":
		s.cell.hasValue = true
		s.text.reset()
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(element, "ref"), ":")
		left, top, firstErr := excelize.CellNameToCoordinates(first)
		right, bottom, lastErr := excelize.CellNameToCoordinates(last)
		if firstErr == nil && lastErr == nil && bottom > top {
			s.merged = append(s.merged, area{left, top, right, bottom})
		}
	}
	return err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (s *sheetReader) endCell() error {
	c, text := s.cell, s.text.String()
	var f form
	switch filled := isFilled(text); {
	case filled && (c.kind == "" || c.kind == "n"):
		f = form{numberCell, s.formats.of(c.style)}
	case filled && c.kind == "s":
		f.kind = sharedCell
	// A formula whose result is empty text is saved with an empty value of the kind "str".
	case c.formula && !filled && (c.kind != "str" || !c.hasValue):
		f.kind = uncomputedCell
	case text == "":
		return nil
	}
	s.size += max(c.column-len(s.row.forms), 0)
	if s.size > maxCells || s.count > maxRows || c.column < 1 {
		return tooManyCells()
	}
	s.row.forms = put(s.row.forms, c.column, f)
	if text != "" {
		s.row.texts = put(s.row.texts, c.column, text)
	}
	return nil
}

func (s *sheetReader) endRow() row {
	s.count++
	return row{number: s.row.number, texts: slices.Clone(s.row.texts), forms: slices.Clone(s.row.forms)}
}

// put sets a column, which counts from 1, and lengthens the row if need be.
func put[T any](cells []T, column int, value T) []T {
	cells = append(cells, make([]T, max(column-len(cells), 0))...)
	cells[column-1] = value
	return cells
}

// spreadMerged gives a cell that is merged downwards to each row that it spans.
func (t *table) spreadMerged(merged []area) *Remark {
	for _, a := range merged {
		first, found := slices.BinarySearchFunc(t.rows, a.top, func(r row, number int) int { return r.number - number })
		if !found {
			continue
		}
		c := t.rows[first].cell(a.left)
		for i := first + 1; i < len(t.rows) && t.rows[i].number <= a.bottom; i++ {
			r := &t.rows[i]
			t.cells += 1 + max(a.left-len(r.forms), 0)
			if t.cells > maxCells {
				return tooManyCells()
			}
			r.texts, r.forms = put(r.texts, a.left, c.text), put(r.forms, a.left, c.form)
		}
	}
	return nil
}
