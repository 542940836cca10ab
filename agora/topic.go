package agora

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/internal/prose"
)

// These bound the work of one search.
const (
	maxPhrases     = 20
	maxPhraseWords = 24
	// maxNamesRead is how many listed names may explain the numbers in a phrase.
	maxNamesRead = 500
)

// phrase is the part of a topic that asks for one thing.
type phrase struct {
	words    []string
	quantity int64
	counted  bool // the phrase names a quantity
	// unclear says which of its numbers could not be read. It is nil if nothing that is listed fits the phrase.
	unclear error
}

var betweenPhrases = regexp.MustCompile(`(?i)[,;]\s|[;\n+]|\s(?:and|or|&)\s`)

// readTopic splits a topic into phrases. Listed names such as "mac and cheese" stay whole.
func (d *Directory) readTopic(topic string) (phrases []phrase) {
	parts := splitTopic(topic)
	if len(parts) > 1 {
		if whole := d.readPhrase(topic); d.isName(whole.words) {
			return []phrase{whole}
		}
	}
	for _, part := range parts {
		if p := d.readPhrase(part); len(p.words) > 0 {
			phrases = append(phrases, p)
		}
	}
	return phrases
}

// splitTopic keeps a number that names no goods with its neighbour, as in "cola, 3 cans" and "3 or 4 eggs".
func splitTopic(topic string) (parts []string) {
	start, lastStart := 0, 0
	for _, separator := range append(betweenPhrases.FindAllStringIndex(topic, maxPhrases-1), []int{len(topic), len(topic)}) {
		part := topic[start:separator[0]]
		stray := separator[0] < len(topic) || len(parts) > 0
		switch stray = stray && prose.HasNumber(part) && prose.NamesNothing(part); {
		case !stray:
			parts = append(parts, part)
			lastStart, start = start, separator[1]
		case len(parts) > 0:
			parts[len(parts)-1] = topic[lastStart:separator[0]]
			start = separator[1]
		}
	}
	return parts
}

func (d *Directory) readPhrase(text string) phrase {
	p := phrase{words: d.goodsWords(text)}
	if d.isName(p.words) || !prose.HasNumber(text) {
		return p
	}
	goods := d.goodsIn(p.words)
	count, err := prose.ReadCount(text, goods)
	if err != nil && len(d.best(d.resolve(p.words), loosely, true)) > 0 {
		p.unclear = err
	}
	if rest := d.goodsWords(count.Rest); count.Given && len(rest) > 0 {
		p.words, p.quantity, p.counted = rest, count.Value, true
	}
	return p
}

// goodsWords leaves out the words that say nothing about the goods, unless they are part of a listed name.
func (d *Directory) goodsWords(text string) []string {
	words := splitWords(text)
	words = words[:min(len(words), maxPhraseWords)]
	for len(words) > 0 && !d.isName(words) && prose.IsFiller(words[0]) {
		words = words[1:]
	}
	if d.isName(words) {
		return words
	}
	// "a bottle of cola"
	if len(words) > 2 && prose.IsContainer(words[0]) && words[1] == "of" {
		words = words[2:]
	}
	return slices.DeleteFunc(words, prose.IsFiller)
}

// goodsIn returns what is listed of the goods that some words ask for, whatever their numbers mean.
func (d *Directory) goodsIn(words []string) prose.Goods {
	bare := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		isNumber := strings.Trim(word, "0123456789") == ""
		return isNumber && !d.isName([]string{word}) || hasDigit(word) && d.postings[stem(word)] == nil
	})
	best := d.best(d.resolve(bare), loosely, true)
	if len(best) == 0 {
		best = d.best(d.resolve(words), loosely, true)
	}
	if len(best) == 0 {
		return prose.Goods{Has: func(string) bool { return true }}
	}
	goods, seen := prose.Goods{}, map[string]bool{}
	for _, id := range best {
		for _, name := range d.namesOf(d.entries[id]) {
			if !seen[name] && len(seen) < maxNamesRead {
				seen[name] = true
				goods.Names = append(goods.Names, name)
			}
		}
	}
	goods.Has = func(word string) bool {
		return slices.ContainsFunc(d.resolve([]string{word}), func(t term) bool {
			return slices.ContainsFunc(best, func(id int32) bool { return d.holds(id, t) })
		})
	}
	return goods
}

func (d *Directory) namesOf(e entry) []string {
	listing := d.listings[e.listing]
	if e.ware == noWare {
		return []string{listing.Seller}
	}
	ware := listing.Catalog[e.ware]
	return append([]string{ware.Item.Item, ware.Variant}, ware.Aliases...)
}

// Quantity returns the quantity that a QUERY asks for, in its own field or in a topic about
// one thing, or 0. A quantity out of range is an error. So is, with CodeUnclear, a number in
// the topic that is no count and that no listed name explains, unless a field gives the quantity.
func (d *Directory) Quantity(query Message) (int64, error) {
	if query.Quantity != 0 {
		return query.Quantity, nil
	}
	phrases := d.readTopic(query.Topic)
	for _, p := range phrases {
		if err := p.check(); err != nil && len(query.Items) == 0 {
			return 0, err
		}
	}
	if len(phrases) == 1 && phrases[0].check() == nil {
		return phrases[0].quantity, nil
	}
	return 0, nil
}

func (p phrase) check() error {
	switch {
	case p.unclear != nil:
		return Errorf(CodeUnclear, `topic: %v; put the number of units in "quantity"`, p.unclear)
	case p.counted:
		return inField("topic", CheckQuantity(p.quantity))
	}
	return nil
}
