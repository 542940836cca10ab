package pricelist

import (
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// numberFormat is what a cell's format adds to the meaning of its number. Rounding is no part of that.
type numberFormat struct {
	// unit is the text shown beside the number, such as "€" or "kg".
	unit string
	// width is the number of digits that a format such as "00000" fills with zeros.
	width int
	date  bool
}

// formats reads each of a workbook's styles once.
type formats struct {
	book    *excelize.File
	codes   map[int]string
	byStyle map[string]*numberFormat
}

func newFormats(book *excelize.File) *formats {
	// Of the formats that are built in, only percentages and dates matter.
	codes := map[int]string{9: "0%", 10: "0%"}
	for _, id := range []int{14, 15, 16, 17, 18, 19, 20, 21, 22, 45, 46, 47} {
		codes[id] = "yyyy-mm-dd"
	}
	if book.Styles != nil && book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	return &formats{book, codes, map[string]*numberFormat{}}
}

func (f *formats) of(style string) *numberFormat {
	if f.byStyle[style] == nil {
		f.byStyle[style] = parseFormat(f.code(style))
	}
	return f.byStyle[style]
}

func (f *formats) code(style string) string {
	nth, _ := strconv.Atoi(style)
	styles := f.book.Styles
	if styles == nil || styles.CellXfs == nil || nth < 0 || nth >= len(styles.CellXfs.Xf) {
		return ""
	}
	if id := styles.CellXfs.Xf[nth].NumFmtID; id != nil {
		return f.codes[*id]
	}
	return ""
}

// parseFormat reads the section of a format code that is for positive numbers.
func parseFormat(code string) *numberFormat {
	const longest = 255 // Excel's own limit
	format := &numberFormat{}
	if len(code) > longest {
		return format
	}
	if strings.Trim(code, "0") == "" {
		format.width = len(code)
		return format
	}
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return format
	}
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			format.date = true
		case nfp.TokenTypeLiteral, nfp.TokenTypePercent:
			format.unit += token.TValue
		case nfp.TokenTypeCurrencyLanguage:
			for _, part := range token.Parts {
				if part.Token.TType == nfp.TokenSubTypeCurrencyString {
					format.unit += part.Token.TValue
				}
			}
		}
	}
	format.unit = strings.Trim(tidy(format.unit), " -()")
	return format
}
