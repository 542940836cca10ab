package agora

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agora/agora/internal/measure"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/search"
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
	// code and size narrow what the words find. A code needs no words.
	code string
	size measure.Measure
}

var errTooMuchWork = errors.New("reading it against all that is listed takes too much work")

var betweenPhrases = regexp.MustCompile(`(?i)[,;]\s|[;\n+]|\s(?:and|or|&)\s`)

// readTopic splits a topic into phrases. Listed names such as "mac and cheese" stay whole.
func (l lookup) readTopic(topic string) (phrases []phrase) {
	parts := splitTopic(topic)
	if len(parts) > 1 {
		if whole := l.readPhrase(topic); l.IsName(whole.words) {
			return []phrase{whole}
		}
	}
	for _, part := range parts {
		if p := l.readPhrase(part); len(p.words) > 0 || p.code != "" {
			phrases = append(phrases, p)
		}
	}
	return phrases
}

// splitTopic keeps a number that names no goods with its neighbour, as in "cola, 3 cans" and "3 or 4 eggs".
func splitTopic(topic string) (parts []string) {
	start, lastStart := 0, 0
	separators := betweenPhrases.FindAllStringIndex(topic, maxPhrases-1)
	for _, separator := range append(separators, []int{len(topic), len(topic)}) {
		part := topic[start:separator[0]]
		stray := separator[0] < len(topic) || len(parts) > 0
		stray = stray && prose.HasNumber(part) && prose.NamesNothing(part)
		switch {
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

func (l lookup) readWords(text string) phrase {
	p := phrase{words: l.goodsWords(text)}
	if l.IsName(p.words) || !prose.HasNumber(text) {
		return p
	}
	goods := l.goodsIn(p.words)
	count, err := prose.ReadCount(text, goods)
	if err != nil && len(l.best(p.words)) > 0 {
		p.unclear = err
	}
	if l.Exhausted() {
		// A name that was not reached might explain the number.
		p.unclear = errTooMuchWork
		return p
	}
	if rest := l.goodsWords(count.Rest); count.Given && len(rest) > 0 {
		p.words, p.quantity, p.counted = rest, count.Value, true
	}
	return p
}

// goodsWords leaves out the words that say nothing about the goods, unless they are part of a listed name.
func (l lookup) goodsWords(text string) []string {
	words := search.Words(text)
	words = words[:min(len(words), maxPhraseWords)]
	for len(words) > 0 && !l.IsName(words) && prose.IsFiller(words[0]) {
		words = words[1:]
	}
	if l.IsName(words) {
		return words
	}
	// "a bottle of cola"
	if len(words) > 2 && prose.IsContainer(words[0]) && words[1] == "of" {
		words = words[2:]
	}
	return slices.DeleteFunc(words, prose.IsFiller)
}

// goodsIn returns what is listed of the goods that some words ask for, whatever their numbers mean.
func (l lookup) goodsIn(words []string) prose.Goods {
	bare := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		isNumber := strings.Trim(word, "0123456789") == ""
		return isNumber && !l.IsName([]string{word}) || search.HasDigit(word) && !l.IsIndexed(word)
	})
	best := l.best(bare)
	if len(best) == 0 {
		best = l.best(words)
	}
	if len(best) == 0 {
		return prose.Goods{Has: func(string) bool { return true }}
	}
	held := map[string]bool{}
	return prose.Goods{Names: l.namesOf(best), Has: func(word string) bool {
		if _, asked := held[word]; !asked {
			held[word] = l.AnyContains(best, word)
		}
		return held[word]
	}}
}

// namesOf returns the first distinct names of the wares and sellers that some entries belong to.
func (l lookup) namesOf(entries []search.Entry) (names []string) {
	seen := map[string]bool{}
	add := func(more ...string) {
		for _, name := range more {
			if !seen[name] && len(names) < maxNamesRead && l.Read(readingCost(name)) {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	var previous *Ware
	for _, e := range entries {
		switch ware := wareOf(e); {
		case len(names) == maxNamesRead || l.Exhausted():
			return names
		case ware == nil:
			add(listingOf(e.Seller()).Seller)
		case ware != previous:
			previous = ware
			if len(ware.Aliases) > 0 {
				l.Read(len(ware.Aliases)) // for those that were seen before
			}
			add(ware.Item.Item, ware.Variant)
			add(ware.Aliases...)
		}
	}
	return names
}

// readingCost is the grammar's work on a name, in bytes read. It cuts the name into tokens, and then indexes each.
func readingCost(name string) int {
	const perByte, perToken = 2, 16
	cost := perByte * len(name)
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			cost += perToken
		}
	}
	return cost
}

// Quantity returns the quantity that a QUERY asks for, in its own field or in a topic about
// one thing, or 0. A quantity out of range is an error. So is, with CodeUnclear, a number in
// the topic that is no count and that no listed name explains, unless a field gives the quantity.
func (d *Directory) Quantity(query Message) (int64, error) {
	if query.Quantity != 0 {
		return query.Quantity, nil
	}
	return quantityIn(d.lookup().readTopic(query.Topic), query)
}

func quantityIn(phrases []phrase, query Message) (int64, error) {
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
