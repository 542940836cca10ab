package pricelist

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// textReader gathers the value of a cell, or a shared text, from the tokens of its element.
type textReader struct {
	text []byte
	// inValue is set within <v> and <t>. A text with several fonts has a <t> for each.
	inValue bool
	// inPhonetics is set within <rPh>, which says how a Japanese text is spoken and is no part of it.
	inPhonetics bool
}

func (r *textReader) take(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		r.mark(token.Name.Local, true)
	case xml.EndElement:
		r.mark(token.Name.Local, false)
	case xml.CharData:
		if r.inValue && !r.inPhonetics {
			r.text = append(r.text, token...)
		}
	}
}

func (r *textReader) mark(element string, inside bool) {
	switch element {
	case "v", "t":
		r.inValue = inside
	case "rPh":
		r.inPhonetics = inside
	}
}

func (r *textReader) reset() { r.text = r.text[:0] }

// escapes matches a run of UTF-16 units as a workbook writes those that XML cannot hold, such as _x000D_.
var escapes = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

func (r *textReader) String() string {
	text := string(r.text)
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for digits := range strings.FieldsFuncSeq(run, func(r rune) bool { return r == '_' || r == 'x' }) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern has checked them
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// sharedTexts is the list in which a workbook keeps each text once. Its cells hold places in that list.
type sharedTexts []string

func readSharedTexts(decoder *xml.Decoder) (texts sharedTexts, _ error) {
	var text textReader
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts, nil
		}
		if err != nil {
			return nil, err
		}
		text.take(token)
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "si" {
			texts = append(texts, text.String())
			text.reset()
		}
		if len(texts) > maxCells {
			return nil, tooManyCells()
		}
	}
}

// fillIn turns each sharedCell of a row into its text.
func (texts sharedTexts) fillIn(r row) error {
	for i, f := range r.forms {
		if f.kind != sharedCell {
			continue
		}
		place, err := strconv.Atoi(strings.TrimSpace(r.texts[i]))
		if err != nil || place < 0 || place >= len(texts) {
			return errors.New("a cell's text is missing")
		}
		r.texts[i], r.forms[i] = texts[place], form{}
	}
	return nil
}
