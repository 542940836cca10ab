package pricelist

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/wording"
)

// Outline is what a person needs to choose a file's sheet and columns. A file without a known header has one too.
type Outline struct {
	// Sheets are a workbook's.
	Sheets []string
	// Headings are the cells of the header, or of the row that is most like one.
	Headings []Heading
	// NeedsColumns says that no row names both an item and a price.
	NeedsColumns bool
}

// Heading is one column of a file.
type Heading struct {
	Header string `json:"header"`
	// Key is what the column is read as. Guess is what one that is not read seems to hold.
	Key   string `json:"key,omitempty"`
	Guess string `json:"guess,omitempty"`
	// Example is its first value.
	Example string `json:"example,omitempty"`
}

// outlineOf takes what open has returned, of which the table and the header may each be nil.
func outlineOf(t *table, h *header, mapping map[string]string) (o Outline) {
	const mostSheets, mostHeadings = 200, 200
	if t == nil {
		return o
	}
	o.Sheets = t.sheets[:min(len(t.sheets), mostSheets)]
	if len(t.rows) == 0 {
		return o
	}
	if h == nil {
		likeliest := likeliestHeader(t)
		h = readHeader(likeliest, mapping)
		h.index = slices.IndexFunc(t.rows, func(r row) bool { return r.number == likeliest.number })
		o.NeedsColumns = t.rows[0].broken == nil && len(h.errors) == 0
	}
	labels, below := t.rows[h.index], t.rows[h.index+1:min(len(t.rows), h.index+1+headerWithin)]
	guessed := h.suggestions(mapping, nil)
	for number := 1; number <= min(len(labels.texts), mostHeadings); number++ {
		heading := Heading{Header: labels.cell(number).text, Example: firstValue(below, number)}
		if heading.Header == "" {
			continue
		}
		heading.Key = keyOf(h.columns, func(c Column) bool { return c.Number == number })
		if heading.Key == "" && !h.shopify {
			heading.Guess = keyOf(guessed, func(c Column) bool { return c.Header == heading.Header })
		}
		o.Headings = append(o.Headings, heading)
	}
	return o
}

func keyOf(columns []Column, fits func(Column) bool) string {
	i := slices.IndexFunc(columns, fits)
	if i < 0 {
		return ""
	}
	return columns[i].Key
}

func firstValue(rows []row, column int) string {
	const most = 60
	i := slices.IndexFunc(rows, func(r row) bool { return r.cell(column).text != "" })
	if i < 0 {
		return ""
	}
	return wording.Shorten(rows[i].cell(column).text, most)
}

// ParseColumns reads choices of the form KEY=HEADER into [Options.Columns]. Its errors begin with the option's name.
func ParseColumns(option string, choices []string) (map[string]string, error) {
	columns := map[string]string{}
	for _, choice := range choices {
		name, header, found := strings.Cut(choice, "=")
		key := Key(name)
		_, repeated := columns[key]
		switch {
		case !found:
			return nil, fmt.Errorf("%s %q: write KEY=HEADER, such as item=productName", option, choice)
		case key == "":
			return nil, fmt.Errorf(`%s %q: the key comes first, and is one of %s, or "price from 100" for a tier%s`,
				option, choice, strings.Join(keys, ", "), spell.Hint(name, keys))
		case repeated:
			return nil, fmt.Errorf("%s names %s twice", option, key)
		}
		columns[key] = strings.TrimSpace(header)
	}
	return columns, nil
}
