package pricelist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/wording"
)

// labels returns the cells of a row that could be headers, since they start with a letter.
func (r row) labels() (labels []string) {
	const most = 200
	for i := range min(len(r.texts), most) {
		if text := r.cell(i + 1).text; strings.IndexFunc(text, unicode.IsLetter) == 0 {
			labels = append(labels, text)
		}
	}
	return labels
}

// likeliestHeader returns the first of the top rows that have the most labels. The table must have a row.
func likeliestHeader(t *table) row {
	top := t.rows[:min(len(t.rows), headerWithin)]
	return slices.MaxFunc(top, func(a, b row) int { return len(a.labels()) - len(b.labels()) })
}

// guesses only ever go into advice: a person confirms them. The narrower patterns come first.
var guesses = []struct {
	key     string
	pattern *regexp.Regexp
}{
	{"gtin", regexp.MustCompile(`gtin|\bean|\bupc|barcode`)},
	{"sku", regexp.MustCompile(
		`sku|(?:product|item|art\w*|part|order|cat\w*)\W*(?:id|code|no|nr|num\w*)\b|^(?:code|ref)`)},
	{"minOrder", regexp.MustCompile(`moq|^min`)},
	{"leadTime", regexp.MustCompile(`lead|deliver|liefer|delai`)},
	{"stock", regexp.MustCompile(`stock|inventory|on ?hand|available|bestand`)},
	{"price", regexp.MustCompile(`price|cost|preis|prix|precio|prezzo|prijs`)},
	{"item", regexp.MustCompile(`name|title|bezeichnung|designation`)},
	{"item", regexp.MustCompile(`product|produ[ik]t|arti[ck]|descri|item`)},
}

// noHeader says which headers the file has, and how to map them.
func noHeader(t *table, mapping map[string]string) *Remark {
	if len(t.rows) == 0 {
		return remarkf(0, 0, "the file is empty")
	}
	r := likeliestHeader(t)
	h := readHeader(r, mapping)
	switch {
	case t.rows[0].broken != nil:
		return t.rows[0].broken
	case len(h.errors) > 0:
		return &h.errors[0]
	}
	missing := slices.DeleteFunc([]string{"item", "price"}, func(key string) bool { return h.column(key) > 0 })
	var flags, entries []string
	for _, c := range h.suggestions(mapping, missing) {
		flags = append(flags, "--column "+wording.ShellWord(c.Key+"="+c.Header))
		entries = append(entries, fmt.Sprintf("%q: %q", c.Key, c.Header))
	}
	return remarkf(r.number, 0,
		`no column is named %s. The headers are %s. Say which is which, as in %s, `+
			`or in the seller's file "columns": {%s}`,
		strings.Join(missing, " or "), quoteAll(r.labels()), strings.Join(flags, " "), strings.Join(entries, ", "))
}

// suggestions returns the mapping so far, with guesses for other keys and a blank for each missing one that has none.
func (h *header) suggestions(mapping map[string]string, missing []string) (columns []Column) {
	chosen, free := map[string]string{}, slices.Clone(h.unread)
	for _, guess := range guesses {
		i := slices.IndexFunc(free, func(label string) bool {
			return guess.pattern.MatchString(strings.ReplaceAll(prose.Fold(label), "_", " "))
		})
		if i >= 0 && chosen[guess.key] == "" && h.column(guess.key) == 0 {
			chosen[guess.key] = free[i]
			free = slices.Delete(free, i, i+1)
		}
	}
	for _, key := range keys {
		switch {
		case mapping[key] != "":
			columns = append(columns, Column{Key: key, Header: mapping[key]})
		case chosen[key] != "":
			columns = append(columns, Column{Key: key, Header: wording.Shorten(chosen[key], 100)})
		case slices.Contains(missing, key):
			columns = append(columns, Column{Key: key, Header: "HEADER"})
		}
	}
	return columns
}

func quoteAll(texts []string) string {
	const most = 40
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, quote(text))
	}
	switch {
	case len(texts) == 0:
		return "none"
	case len(texts) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(texts)-most)
	}
	return strings.Join(quoted, ", ")
}
