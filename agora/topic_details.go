package agora

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/internal/measure"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/search"
)

// A size or a code in a topic narrows the search, and is never a count. Each is taken out of the text only if a listed
// ware has it. Otherwise the text is read as it stands, and a number that nothing explains makes it unclear.

var (
	sizeInText      = regexp.MustCompile(`(?:^|[\s(/])([.,]?\d[\d.,]*\s?\pL+)\b(?:\s+of\b)?`)
	bracketedCode   = regexp.MustCompile(`\[([^\[\]]+)\]\W*$`)
	countAndRest    = regexp.MustCompile(`^\s*(\d+) × (.*\S)\s*$`)
	wordsBeforeCode = regexp.MustCompile(`(?i)\b(?:sku|gtin|ean|upc)\b:?`)
)

// readPhrase reads what one part of a topic asks for.
func (l lookup) readPhrase(text string) phrase {
	if !l.index.Detailed() || l.IsName(l.goodsWords(text)) {
		return l.readWords(text)
	}
	rest, code := l.cutCode(text)
	if code != "" && prose.NamesNothing(rest) {
		return readCountOf(code, rest)
	}
	p, sized := l.readSized(rest)
	if !sized {
		p = l.readWords(rest)
	}
	p.code = code
	return p
}

// cutCode takes out a listed SKU or GTIN that stands in brackets at the end, or with nothing but a count.
func (l lookup) cutCode(text string) (rest, code string) {
	if at := bracketedCode.FindStringSubmatchIndex(text); at != nil && len(l.coded(text[at[2]:at[3]])) > 0 {
		return text[:at[0]], text[at[2]:at[3]]
	}
	if whole := strings.TrimSpace(text); len(l.coded(whole)) > 0 {
		return "", whole
	}
	if parts := countAndRest.FindStringSubmatch(text); parts != nil && len(l.coded(parts[2])) > 0 {
		return parts[1], parts[2]
	}
	words := strings.Fields(wordsBeforeCode.ReplaceAllString(text, " "))
	rest = text
	for i, word := range words[:min(len(words), maxPhraseWords)] {
		word = strings.Trim(word, `"'?!.,`)
		if len(l.coded(word)) == 0 {
			continue
		}
		others := strings.Join(slices.Concat(words[:i], words[i+1:]), " ")
		if code != "" || !prose.NamesNothing(others) {
			return text, ""
		}
		rest, code = others, word
	}
	return rest, code
}

// coded returns an entry for each ware with a SKU or GTIN, and for the other wares of its product.
func (l lookup) coded(code string) []search.Entry {
	entries := l.candidates(Item{SKU: code})
	if !slices.ContainsFunc(entries, func(e search.Entry) bool { return wareOf(e).hasCode(code) }) {
		return nil
	}
	return slices.DeleteFunc(entries, func(e search.Entry) bool { return !wareOf(e).answersTo(code) })
}

func (i Item) answersTo(code string) bool { return i.hasCode(code) || i.hasAlias(code, sameSKU) }

func readCountOf(code, rest string) phrase {
	// The grammar reads a count by its place beside the goods, so these get a plain name.
	const goods = "thing"
	count, err := prose.ReadCount(strings.TrimRight(rest, " ")+" "+goods, prose.Goods{
		Names: []string{goods}, Has: func(word string) bool { return word == goods },
	})
	return phrase{code: code, quantity: count.Value, counted: count.Given, unclear: err}
}

// readSized reads a text without its one size, if a ware that fits the rest has that size.
func (l lookup) readSized(text string) (p phrase, ok bool) {
	found := sizesIn(text)
	if len(found) != 1 {
		return p, false
	}
	p = l.readWords(text[:found[0].start] + " " + text[found[0].end:])
	p.size = found[0].Measure
	hasSize := func(e search.Entry) bool { return wareOf(e) != nil && measure.Of(wareOf(e).Size).Equal(p.size) }
	return p, slices.ContainsFunc(l.best(p.words), hasSize)
}

type sizeAt struct {
	measure.Measure
	start, end int
}

func sizesIn(text string) (found []sizeAt) {
	for _, at := range sizeInText.FindAllStringSubmatchIndex(text, maxPhraseWords) {
		if m, err := measure.Parse(text[at[2]:at[3]]); err == nil {
			found = append(found, sizeAt{m, at[2], at[1]})
		}
	}
	return found
}

// narrow keeps the entries that have a phrase's size and code. A ware without a size may have it in its name.
func (p phrase) narrow(entries []search.Entry) []search.Entry {
	if p.code == "" && p.size.IsZero() {
		return entries
	}
	isSize := func(s sizeAt) bool { return s.Equal(p.size) }
	return slices.DeleteFunc(entries, func(e search.Entry) bool {
		switch ware := wareOf(e); {
		case ware == nil || p.code != "" && !ware.answersTo(p.code):
			return true
		case p.size.IsZero():
			return false
		case ware.Size == "":
			return !slices.ContainsFunc(sizesIn(e.Name()+" "+ware.Variant), isSize)
		default:
			return !measure.Of(ware.Size).Equal(p.size)
		}
	})
}
