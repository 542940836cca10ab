package prose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Goods is what is listed of the things that a text is about.
type Goods struct {
	// Names are their items, aliases and variants.
	Names []string
	// Has reports whether they are listed under a word, forgiving what a search forgives.
	Has func(word string) bool
}

// Count is how many units a text asks for.
type Count struct {
	// Value is 0 unless Given. It may be negative or too large.
	Value int64
	Given bool
	// Rest is the text without the count and its container.
	Rest string
}

// HasNumber reports whether a text holds digits or a number word.
func HasNumber(text string) bool { return slices.ContainsFunc(Tokens(text), IsNumber) }

// NamesNothing reports whether a text has only numbers, units and small words, as "3 cans" has.
func NamesNothing(text string) bool {
	return !slices.ContainsFunc(Tokens(text), func(t Token) bool {
		return !IsNumber(t) && !isUnit(t.Text) && !IsContainer(t.Text) && !fillers[t.Text] &&
			!leadIns[t.Text] && t.Text != "x"
	})
}

// ReadCount reads the count in a text that asks for one thing. If a number is neither
// the count nor otherwise explained, the error says which.
func ReadCount(text string, goods Goods) (Count, error) {
	r := newCountReader(text, goods)
	count, stated := Count{Rest: text}, false
	var sizes []number
	for _, n := range r.unexplainedNumbers() {
		first, last, isCount := r.countSpan(n)
		switch {
		case r.isPrice(n):
		case isCount && !stated:
			count = Count{n.value, true, text[:r.at(first).Start] + " " + text[r.at(last).End:]}
			stated = true
		case r.isSize(n):
			sizes = append(sizes, n)
			// "A 2 kg bag" is one bag.
			stated = stated || r.leads(n.first) && isArticle(r.word(n.first-1)) && r.at(n.first).Digits
		case n.whole && n.value == 1 && !count.Given:
			// "The cheapest one" asks for what no count asks for.
		default:
			return Count{Rest: text}, fmt.Errorf("%s cannot be read as a count of whole units", r.quote(text, n))
		}
	}
	if len(sizes) > 0 && !stated {
		return Count{Rest: text}, fmt.Errorf("%s is a size, an amount or a model, and no count", r.quote(text, sizes[0]))
	}
	return count, nil
}

// Stray is a number that is no count, size, date or part of a name, and so may be a price.
type Stray struct {
	Text string
	// Value is 0 unless it is a whole number.
	Value int64
}

// Strays returns the numbers in a text that may be prices.
func Strays(text string, goods Goods) (strays []Stray) {
	r := newCountReader(text, goods)
	for _, n := range r.unexplainedNumbers() {
		next := r.word(n.last + 1)
		countsGoods := n.whole && r.joined(n.last+1) && (r.names.have(next) || IsContainer(next) || next == "x") ||
			r.word(n.first-1) == "x"
		if !countsGoods && !isUnit(next) && r.word(n.first) != "one" {
			strays = append(strays, Stray{text[r.at(n.first).Start:r.at(n.last).End], n.value})
			if r.glued(n.last + 1) {
				strays[len(strays)-1] = Stray{Text: text[r.at(n.first).Start:r.at(n.last+1).End]}
			}
		}
	}
	return strays
}

func newCountReader(text string, goods Goods) countReader {
	r := countReader{tokenList: Tokens(text), text: text, goods: goods, names: tokenize(goods.Names)}
	r.goodsAt = slices.IndexFunc(r.tokenList, func(t Token) bool {
		return !fillers[t.Text] && !IsNumber(t) && r.names.have(t.Text)
	})
	return r
}

type countReader struct {
	tokenList
	text string
	// goodsAt is the position of the first word of a listed name, or -1.
	goodsAt int
	goods   Goods
	names   names
}

// unexplainedNumbers leaves out those that are part of a listed name, times and ordinals.
func (r countReader) unexplainedNumbers() (numbers []number) {
	for i := 0; i < len(r.tokenList); i++ {
		n, ok := r.numberAt(i)
		if !ok || n.first == n.last && r.names.explain(r.tokenList, i) {
			continue
		}
		if !r.isTime(n) && !r.isOrdinal(n) {
			numbers = append(numbers, n)
		}
		i = n.last
	}
	return numbers
}

var withCents = regexp.MustCompile(`^\d+[.,]\d\d$`)

func (r countReader) isPrice(n number) bool {
	if r.isMoney(n) {
		// The "euro" of a "euro pallet" is no currency.
		after := r.word(n.last + 1)
		return !currencies[after] || !r.names.beginWith(after)
	}
	after := r.word(n.last + 1)
	endsClause := !r.joined(n.last+1) || after == "each" || after == "per"
	return endsClause &&
		(withCents.MatchString(r.word(n.first)) || r.word(n.first-1) == "budget" || r.word(n.first-2) == "budget")
}

var dateOrClock = regexp.MustCompile(`^(?:\d{4}-\d\d?-\d\d?|\d\d?\.\d\d?\.\d{4}|\d\d?:\d\d(?::\d\d)?)$`)

func (r countReader) isTime(n number) bool {
	before, after := r.word(n.first-1), r.word(n.last+1)
	return dateOrClock.MatchString(r.word(n.first)) || !r.leads(n.first) && (months[before] != 0 || months[after] != 0) ||
		(before == "in" || before == "within") && spanUnits[after] != 0 && !dimensions[after]
}

var ordinalEndings = Set("st nd rd th")

func (l tokenList) isOrdinal(n number) bool {
	return l.glued(n.last+1) && ordinalEndings[l.word(n.last+1)]
}

// isSize reports whether a numeral has a unit, or letters that make it a model, as in "26A".
func (r countReader) isSize(n number) bool {
	unit := r.word(n.last + 1)
	return isUnit(unit) && r.joined(n.last+1) || r.glued(n.last+1) && !IsContainer(unit) && unit != "x"
}

func isArticle(word string) bool { return word == "a" || word == "an" }

// leads reports whether only words such as "I would like" stand before a token.
func (l tokenList) leads(i int) bool { return i == 0 || l[i-1].leadIn }

// introduces reports whether a numeral stands where the goods begin: behind a small word or
// punctuation, and not behind a word that may be part of a name, as in "iPhone 15 case".
func (r countReader) introduces(n number) bool {
	before, gap := r.word(n.first-1), r.at(n.first).Gap
	switch {
	case r.leads(n.first) || strings.HasSuffix(gap, "("):
		return true
	case r.goodsAt >= 0 && r.goodsAt < n.first, before == "to", before == "of" && IsContainer(r.word(n.first-2)):
		return false // "cable for 2 monitors", "up to 12 eggs", "a box of 12 eggs"
	}
	return fillers[before] && !isArticle(before) || leadIns[before] || strings.ContainsAny(gap, ":,!?")
}

// isModelX reports whether a token is a capital X on a number, as in "26X" and "X13".
func (r countReader) isModelX(i int, glued bool) bool {
	return glued && r.text[r.at(i).Start:r.at(i).End] == "X"
}

// countSpan reports whether a numeral is written as a count, and returns the tokens that make it one.
func (r countReader) countSpan(n number) (first, last int, ok bool) {
	before, after := r.word(n.first-1), r.word(n.last+1)
	atEnd := n.last == len(r.tokenList)-1
	switch {
	case !n.whole:
		return 0, 0, false
	case before == "quantity" || before == "qty":
		return n.first - 1, n.last, !r.isSize(n)
	case before == "x" && atEnd && n.first > 1:
		// Where the "X3" is listed, an "X5" is another model.
		return n.first - 1, n.last, !r.names.haveAt(beforeNumber, "x") && !r.isModelX(n.first-1, r.glued(n.first))
	case !r.joined(n.last + 1):
		return 0, 0, false
	case after == "x":
		return n.first, n.last + 1, !r.isModelX(n.last+1, r.glued(n.last+1)) && r.timesIsCount(n)
	case len(after) > 0 && strings.Contains(counterWords, after):
		return n.first, n.last + 1, true
	case r.hasContainer(n):
		return n.first, n.last + 1, true
	}
	return n.first, n.last, r.introduces(n) && !r.glued(n.last+1) && r.goodsFollow(n)
}

// timesIsCount tells "2 x 500 g rice" and "cola 3x" from "10 x 15 cm frame" and "Pixel 3x".
func (r countReader) timesIsCount(n number) bool {
	if n.last+2 == len(r.tokenList) {
		return n.first > 0 && n.value < 100 && !r.names.haveAt(afterNumber, "x")
	}
	size, isNumber := r.numberAt(n.last + 2)
	return r.introduces(n) && (!isNumber || contents[r.word(size.last+1)] || r.names.explain(r.tokenList, size.first))
}

// hasContainer tells "3 cans of cola" and "cola (3 cans)" from "6 pack" and "puzzle, 1000 pieces".
func (r countReader) hasContainer(n number) bool {
	container := r.word(n.last + 1)
	switch {
	case !pluralContainers[container] &&
		(!containers[container] || n.value != 1 || r.word(n.last+2) != "of" && r.joined(n.last+2)):
		return false // "6 pack", "1 glass table"
	case r.names.beginWith(container):
		return false // it is the goods: "2 glasses", "3 can openers"
	case !r.introduces(n) && r.word(n.first-1) == "of":
		return false // "a box of 12 bottles"
	case r.word(n.last+2) == "of" || container != "pieces" && container != "pcs":
		return true
	}
	// Pieces are a count only of goods in the plural.
	return slices.ContainsFunc(r.tokenList, func(t Token) bool {
		return t.Text != container && strings.HasSuffix(t.Text, "s") && r.goods.Has(t.Text)
	})
}

// goodsFollow reports whether the word behind a leading numeral begins the goods. Any other
// word may be a unit that this package does not know, as in "4 seat sofa".
func (r countReader) goodsFollow(n number) bool {
	next := r.word(n.last + 1)
	if size, isNumber := r.numberAt(n.last + 1); isNumber {
		// "2 500 g" may be 2500 g, unless the goods are listed as "500 g".
		mayBeOneNumber := r.at(n.last).Digits == r.at(size.first).Digits
		return r.names.explain(r.tokenList, size.first) ||
			r.isSize(size) && (!mayBeOneNumber || n.value == 1 && len(next) != 3)
	}
	switch {
	case r.looksLikeModel(n) || r.isListedAndUnsaid(n):
		return false
	case r.names.beginWith(next):
		return true
	case isUnit(next) || containers[next] || r.names.haveAt(afterNumber, next):
		return false
	}
	return n.value == 1 || adjectives[next] || next == "of" || r.goods.Has(next)
}

// looksLikeModel tells "501 jeans" and "2024 calendar" from "500 screws" and "37 eggs".
// People seldom order a large number that is not round, and can then write "501 x".
func (r countReader) looksLikeModel(n number) bool {
	v := n.value
	round := v%100 == 0 || v%250 == 0 || v < 1000 && (v%10 == 0 || v%25 == 0) || v < 300 && v%12 == 0
	plain := n.first == n.last && r.at(n.first).Digits && !strings.Contains(r.word(n.first), ",")
	const smallest, largest = 101, 999_999
	return plain && !round && v >= smallest && v <= largest
}

// isListedAndUnsaid reports whether the goods come in this number and the text has it only
// once, as in "32 jeans" where 32 is a size.
func (r countReader) isListedAndUnsaid(n number) bool {
	word := r.word(n.first)
	saidAgain := slices.ContainsFunc(r.tokenList[n.last+1:], func(t Token) bool { return t.Digits })
	return n.value != 1 && r.at(n.first).Digits && !saidAgain && r.names.have(word)
}
