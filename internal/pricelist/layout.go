package pricelist

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// layout is what excelize's row reader leaves out: which cells are numbers, how they are
// shown, and which are merged. Its other calls tell that only after building a grid of the
// whole sheet, which a small file with far-flung cells can make as large as it likes.
type layout struct {
	forms  map[int][]form // by row
	merged []area
	cells  int
}

type area struct{ left, top, right, bottom int }

// sheetCell is a cell's element, as far as it has been read.
type sheetCell struct {
	row, column                int
	kind, style                string
	formula, hasValue, hasText bool
}

func readLayout(book *excelize.File, sheet string) (*layout, error) {
	source, err := sheetSource(book, sheet)
	if err != nil {
		return nil, err
	}
	l, formats := &layout{forms: map[int][]form{}}, newFormats(book)
	decoder := xml.NewDecoder(bytes.NewReader(source))
	decoder.CharsetReader = book.CharsetReader
	var c sheetCell
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return l, nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = l.start(token, &c)
		case xml.CharData:
			c.hasText = c.hasText || len(bytes.TrimSpace(token)) > 0
		case xml.EndElement:
			switch token.Name.Local {
			case "f":
				c.formula, c.hasText = true, false
			case "c":
				err = l.set(c, formats)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// start moves to the row or cell that an element opens. One without a reference follows the one before.
func (l *layout) start(element xml.StartElement, c *sheetCell) (err error) {
	reference := attribute(element, "r")
	switch element.Name.Local {
	case "row":
		number, _ := strconv.Atoi(reference)
		*c = sheetCell{row: cmp.Or(number, c.row+1)}
	case "c":
		*c = sheetCell{row: c.row, column: c.column + 1, kind: attribute(element, "t"), style: attribute(element, "s")}
		if reference != "" {
			c.column, _, err = excelize.CellNameToCoordinates(reference)
		}
	case "v", "is":
		c.hasValue = true
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(element, "ref"), ":")
		left, top, firstErr := excelize.CellNameToCoordinates(first)
		right, bottom, lastErr := excelize.CellNameToCoordinates(last)
		if firstErr == nil && lastErr == nil && bottom > top {
			l.merged = append(l.merged, area{left, top, right, bottom})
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

func (l *layout) set(c sheetCell, formats *formats) error {
	var f form
	switch {
	case c.hasText && (c.kind == "" || c.kind == "n"):
		f = form{numberCell, formats.of(c.style)}
	// A formula whose result is empty text is saved with an empty value of the kind "str".
	case c.formula && !c.hasText && (c.kind != "str" || !c.hasValue):
		f.kind = uncomputedCell
	default:
		return nil
	}
	l.cells += max(c.column-len(l.forms[c.row]), 0)
	if l.cells > maxCells || c.column < 1 {
		return tooManyCells()
	}
	l.forms[c.row] = put(l.forms[c.row], c.column, f)
	return nil
}

// put sets a column, which counts from 1, and lengthens the row if need be.
func put[T any](cells []T, column int, value T) []T {
	cells = append(cells, make([]T, max(column-len(cells), 0))...)
	cells[column-1] = value
	return cells
}

// applyTo gives the rows their forms, and a cell that is merged downwards to each row that it spans.
func (l *layout) applyTo(t *table) *Remark {
	for i := range t.rows {
		t.rows[i].forms = l.forms[t.rows[i].number]
	}
	for _, a := range l.merged {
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

// sheetSource returns a sheet's XML, which the workbook's relationships name.
func sheetSource(book *excelize.File, sheet string) ([]byte, error) {
	part := func(name string) []byte {
		stored, _ := book.Pkg.Load(name)
		data, _ := stored.([]byte)
		return data
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links); err != nil {
		return nil, err
	}
	for _, s := range book.WorkBook.Sheets.Sheet {
		if s.Name != sheet {
			continue
		}
		for _, link := range links.All {
			name, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
			if !absolute {
				name = path.Join("xl", name)
			}
			if source := part(name); link.ID == s.ID && source != nil {
				return source, nil
			}
		}
	}
	return nil, errors.New("a sheet is missing")
}
