package prose

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/agora/agora/internal/wording"
)

// number is a numeral: the tokens from first to last, such as "24", "twenty-four" or "half a dozen".
type number struct {
	first, last int
	value       int64
	// whole is false if the value is not known to be this whole number, as in "2.5", "1.000" and "a few".
	whole bool
}

var (
	wholeDigits = regexp.MustCompile(`^(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)$`)
	hanNumeral  = regexp.MustCompile(`[一二三四五六七八九十百千万两兩半几][` + counterWords + `斤克升米打つ]|^[一二三四五六七八九]?十[一二三四五六七八九]`)
)

// numberAt returns the longest numeral that begins at a token.
func (l tokenList) numberAt(i int) (number, bool) {
	n, ok := l.plainNumberAt(i)
	if !ok || !n.whole {
		return n, ok
	}
	if l.word(n.last+1) == "dozen" && l.joined(n.last+1) && n.value < math.MaxInt64/12 {
		n.last, n.value = n.last+1, n.value*12
	}
	return n, true
}

func (l tokenList) plainNumberAt(i int) (number, bool) {
	word := l.word(i)
	switch {
	case l.at(i).Digits:
		return l.digitsAt(i), true
	case word == "half" && l.word(i+1) == "dozen":
		return number{i, i + 1, 6, true}, true
	case word == "half" && l.word(i+1) == "a" && l.word(i+2) == "dozen":
		return number{i, i + 2, 6, true}, true
	case word == "dozen":
		return number{i, i, 12, true}, true
	}
	if value, next := l.thousandsAt(i); next > i {
		return number{i, next - 1, value, true}, true
	}
	return number{first: i, last: i}, vagueNumbers[word] || !isASCII(word) && hanNumeral.MatchString(word)
}

func (l tokenList) digitsAt(i int) number {
	n := number{first: i, last: i, whole: wholeDigits.MatchString(l[i].Text)}
	if n.whole {
		// Out of range, ParseInt returns the largest int64, which callers refuse as too large.
		n.value, _ = strconv.ParseInt(strings.ReplaceAll(l[i].Text, ",", ""), 10, 64)
	}
	before, signed := strings.CutSuffix(strings.ReplaceAll(l[i].Gap, "−", "-"), "-")
	if signed && (i == 0 || before != "") {
		n.value = -n.value
	}
	// ".5" is a fraction, and "007" a name.
	fraction := strings.HasSuffix(l[i].Gap, ".") && (i == 0 || len(l[i].Gap) > 1)
	if fraction || len(l[i].Text) > 1 && l[i].Text[0] == '0' {
		n.whole = false
	}
	return n
}

// thousandsAt reads English number words below a million. It returns the position after them, which is i if there are
// none.
func (l tokenList) thousandsAt(i int) (value int64, next int) {
	return l.scaledAt(i, "thousand", 1000, func(i int) (int64, int) {
		return l.scaledAt(i, "hundred", 100, l.tensAt)
	})
}

// scaledAt reads "[part] scale [[and] part]", or else a part alone.
func (l tokenList) scaledAt(i int, scale string, factor int64, part func(int) (int64, int)) (value int64, next int) {
	value, next = part(i)
	if l.word(next) != scale || next > i && !l.joined(next) {
		return value, next
	}
	if next == i {
		value = 1
	}
	value, next = value*factor, next+1
	restAt := next
	if l.word(next) == "and" {
		restAt++
	}
	if rest, end := part(restAt); end > restAt && l.joined(next) {
		return value + rest, end
	}
	return value, next
}

func (l tokenList) tensAt(i int) (value int64, next int) {
	value, ok := smallNumbers[l.word(i)]
	if !ok {
		return 0, i
	}
	if ones := smallNumbers[l.word(i+1)]; value >= 20 && ones >= 1 && ones <= 9 && l.joined(i+1) {
		return value + ones, i + 2
	}
	return value, i + 1
}

// IsNumber reports whether a token is digits or a number word, be it one that the grammar reads or not.
func IsNumber(token Token) bool {
	_, ok := tokenList{token}.numberAt(0)
	return ok
}

func isCurrencySymbol(r rune) bool { return unicode.Is(unicode.Sc, r) }

// isMoney reports whether a currency stands beside a numeral. The "$" of "2$ 3 eggs" belongs to the 2.
func (l tokenList) isMoney(n number) bool {
	ownsMarkBefore := !l.at(n.first-2).Digits || l.glued(n.first)
	return IsCurrency(l.word(n.last+1)) && (l.glued(n.last+1) || !l.glued(n.last+2) || !l.at(n.last+2).Digits) ||
		IsCurrency(l.word(n.first-1)) && l.joined(n.first) && ownsMarkBefore
}

// quote returns a numeral as it was written, with the unit behind it.
func (l tokenList) quote(text string, n number) string {
	const longest = 40
	last := n.last
	if isUnit(l.word(last+1)) || l.glued(last+1) {
		last++
	}
	return strconv.Quote(wording.Shorten(text[l[n.first].Start:l[last].End], longest))
}
