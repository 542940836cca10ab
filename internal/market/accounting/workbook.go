package accounting

import (
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/agora/agora/agora"
)

const (
	sheetName = "Receipts"
	// maxSheetRows bounds the memory, since a workbook is compressed whole before it is sent.
	maxSheetRows = 200_000
	// columnWidth, in characters, fits a date and a large amount, which a spreadsheet would else show as ###.
	columnWidth = 16
)

// WriteXLSX writes the export as a workbook. Its cells have types, so a code such as 00123 stays as it is,
// and amounts are numbers whatever the reader's decimal sign. It writes nothing before all rows are read.
func (e Export) WriteXLSX(w io.Writer) (err error) {
	s, err := e.open()
	if err != nil {
		return err
	}
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	sheet, err := newSheet(book)
	if err != nil {
		return err
	}
	if err := s.each(sheet.add); err != nil {
		return err
	}
	if err := sheet.stream.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// sheet is a workbook's only one, which is written row by row.
type sheet struct {
	stream *excelize.StreamWriter
	// styles are the workbook's ids for the kinds of cell that have a number format.
	styles map[cellKind]int
	rows   int
}

// newSheet writes the header, which stays in view.
func newSheet(book *excelize.File) (s *sheet, err error) {
	if err := book.SetSheetName(book.GetSheetName(0), sheetName); err != nil {
		return nil, err
	}
	s = &sheet{styles: map[cellKind]int{}}
	for _, kind := range []cellKind{amountCell, dateCell} {
		s.styles[kind], err = book.NewStyle(&excelize.Style{CustomNumFmt: new(numberFormats[kind])})
		if err != nil {
			return nil, err
		}
	}
	s.stream, err = book.NewStreamWriter(sheetName)
	if err != nil {
		return nil, err
	}
	names := make([]any, len(header))
	for i, name := range header {
		names[i] = name
	}
	return s, errors.Join(
		s.stream.SetColWidth(1, len(header), columnWidth),
		s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		s.stream.SetRow("A1", names),
	)
}

var numberFormats = map[cellKind]string{amountCell: "0.00####", dateCell: "yyyy-mm-dd"}

func (s *sheet) add(cells []string) error {
	s.rows++
	if s.rows > maxSheetRows {
		return agora.Errorf(agora.CodeTooLarge,
			"a workbook takes %d rows, and this export has more: choose a shorter period, or CSV", maxSheetRows)
	}
	values := make([]any, len(cells))
	for i, cell := range cells {
		if cell != "" {
			kind := kinds[header[i]]
			values[i] = excelize.Cell{StyleID: s.styles[kind], Value: kind.parse(cell)}
		}
	}
	return s.stream.SetRow("A"+strconv.Itoa(s.rows+1), values)
}

// parse returns the value of a cell that [row.cells] has written, and so cannot fail.
func (k cellKind) parse(cell string) any {
	switch k {
	case countCell, amountCell:
		number, _ := strconv.ParseFloat(cell, 64)
		return number
	case dateCell:
		day, _ := time.Parse(time.DateOnly, cell)
		return day
	}
	return cell
}
