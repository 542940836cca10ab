package pricelist

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const saveAsUTF8 = `save it as "CSV UTF-8" or as .xlsx`

var (
	separators = []rune{',', ';', '\t', '|'}
	// separatorLine tells Excel the separator, and is no row there.
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?[,;\t| ]*\n`)
)

func openText(data []byte, o Options) (*table, *header, *Remark) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, nil, remarkf(0, 0, "the file is not text (%v): %s", err, saveAsUTF8)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
	candidates := separators
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		text, candidates = text[len(named[0]):], []rune(named[1])
	}
	separator := likeliestSeparator(text, candidates, o)
	t, failure := split(text, separator, maxRows+1)
	if failure == nil && (!utf8.ValidString(text) || strings.Contains(text, "\x00")) {
		failure = t.firstBadText()
	}
	if failure != nil {
		return nil, nil, failure
	}
	h := findHeader(t, o.Columns)
	if h == nil {
		return t, nil, noHeader(t, o.Columns)
	}
	return t, h, nil
}

// likeliestSeparator returns the separator that gives a header, or else the one that gives the most even table.
func likeliestSeparator(text string, candidates []rune, o Options) rune {
	const sample = 1 << 20
	text = text[:min(len(text), sample)]
	best, mostCells := candidates[0], 0
	for _, separator := range candidates {
		t, failure := split(text, separator, headerWithin)
		if failure != nil || len(t.rows) == 0 {
			continue
		}
		if findHeader(t, o.Columns) != nil {
			return separator
		}
		if cells := len(likeliestHeader(t).labels()); cells > mostCells {
			best, mostCells = separator, cells
		}
	}
	return best
}

// split reads up to a number of rows that are not empty.
func split(text string, separator rune, most int) (*table, *Remark) {
	t := &table{separator: separator}
	// The reader builds a whole row before its size can be seen.
	if strings.Count(text, string(separator)) > maxCells {
		return nil, tooManyCells()
	}
	reader := newCSVReader(text, separator)
	for number, start := 0, int64(0); len(t.rows) < most; start = reader.InputOffset() {
		texts, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		source := text[start:reader.InputOffset()]
		emptyLines := len(source) - len(strings.TrimLeft(source, "\n"))
		number += emptyLines + 1
		// A quote within a cell, as in 3" nail, is text. Were the whole file read so leniently,
		// a quote that is never closed would swallow the rows after it.
		if errors.Is(err, csv.ErrBareQuote) {
			lenient := newCSVReader(source, separator)
			lenient.LazyQuotes = true
			texts, err = lenient.Read()
		}
		r := row{number: number, texts: texts}
		if err != nil {
			r.broken = remarkf(number, len(texts)+1,
				`the cell starts with a quote that does not close at its end: write a quote within it as ""`)
		}
		if failure := t.add(r); failure != nil {
			return nil, failure
		}
	}
	return t, nil
}

func newCSVReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// Trimming would take the tabs of empty cells too.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// firstBadText explains the first cell that is not UTF-8 or has a NUL.
func (t *table) firstBadText() *Remark {
	for _, r := range t.rows {
		if i := slices.IndexFunc(r.texts, func(text string) bool { return !utf8.ValidString(text) }); i >= 0 {
			return remarkf(r.number, i+1, "%s is not UTF-8, so the file may be in Windows-1252 or a similar encoding: %s",
				quote(r.texts[i]), saveAsUTF8)
		}
		if i := slices.IndexFunc(r.texts, func(text string) bool { return strings.Contains(text, "\x00") }); i >= 0 {
			return remarkf(r.number, i+1,
				"there is a NUL character, as in UTF-16 without a byte order mark: %s", saveAsUTF8)
		}
	}
	return remarkf(0, 0, "the file is not UTF-8 text: %s", saveAsUTF8)
}
