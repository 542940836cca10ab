package agora

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/internal/prose"
)

// Mention is a number in prose that may be an amount of money.
type Mention struct {
	Start, End int // byte offsets, with the currency's mark
	Amount     Money
	// Marked says that a currency stands beside the number.
	Marked bool
	// Err says why the number is no amount in the agora's currency.
	Err error
}

var (
	proseNumber = regexp.MustCompile(`\d(?:[\d.,'’]*\d)?(?:[ \x{a0}\x{202f}]\d{3}\b)*(?:[.,]\d+)?`)
	markBefore  = regexp.MustCompile(`(?:[A-Z]{0,2}\p{Sc}|\b[A-Za-z]{3}) ?-?$`)
	markAfter   = regexp.MustCompile(`^(?:[kKmM]? ?\p{Sc}| ?\pL+)`)
)

// Mentions returns the numbers in a text, each read as an amount of money.
func (c Currency) Mentions(text string) []Mention {
	var mentions []Mention
	taken := 0
	for _, span := range proseNumber.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		if before := markBefore.FindString(text[max(taken, start-12):start]); c.isMark(before) {
			start -= len(before)
		} else if last, _ := utf8.DecodeLastRuneInString(text[:start]); unicode.IsLetter(last) {
			continue // part of a word or an id
		}
		end += c.markLength(text[end:], start < span[0])
		marked := start < span[0] || end > span[1]
		// A minus makes it negative, or the end of a range: no amount either way.
		if strings.HasSuffix(text[:start], "-") {
			start--
		}
		amount, err := c.Parse(text[start:end])
		switch behind := strings.TrimRightFunc(strings.TrimSpace(text[span[1]:end]), isCurrencySymbol); {
		case strings.Contains(text[span[0]:span[1]], " "):
			err = invalid("the amount %q is ambiguous: it may be two numbers", text[start:end])
		case prose.IsScale(lower(strings.TrimSpace(behind))):
			err = invalid("the amount %q has a scale word: write all of its digits", text[start:end])
		}
		mentions = append(mentions, Mention{start, end, amount, marked, err})
		taken = end
	}
	return mentions
}

// markLength returns how much of the text after a number belongs to its amount. Letters on the
// number, as in "$2k", and a scale word, as in "$2 million", belong to it and make it unreadable.
func (c Currency) markLength(rest string, marked bool) int {
	after := markAfter.FindString(rest)
	glued := after == strings.TrimSpace(after) && !prose.StartsUnspaced(after)
	if c.isMark(after) || marked && (glued || prose.IsScale(lower(strings.TrimSpace(after)))) {
		return len(after)
	}
	return 0
}

func (c Currency) isOwnMark(text string) bool {
	return slices.Contains(c.marks, lower(strings.Trim(text, " -")))
}

// isMark reports whether text stands for this or any other currency.
func (c Currency) isMark(text string) bool {
	text = strings.Trim(text, " -")
	if c.isOwnMark(text) || strings.ContainsFunc(text, isCurrencySymbol) {
		return true
	}
	// Pounds are left out: beside goods they are more often a weight.
	if foreignWords[lower(text)] {
		return true
	}
	_, err := ParseCurrency(text)
	return err == nil && text == strings.ToUpper(text)
}

func isCurrencySymbol(r rune) bool { return unicode.Is(unicode.Sc, r) }

var foreignWords = prose.Set("dollar dollars euro euros yen franc francs rupee rupees cent cents")

// Price returns the one amount that a text names as a price: the only one with
// a currency's mark, or else a number that is the whole text or follows "for".
func (c Currency) Price(text string) (Mention, bool) {
	mentions := c.Mentions(text)
	if slices.ContainsFunc(mentions, func(m Mention) bool { return m.Marked }) {
		mentions = slices.DeleteFunc(mentions, func(m Mention) bool { return !m.Marked })
	} else {
		mentions = slices.DeleteFunc(mentions, func(m Mention) bool {
			return strings.Trim(text[m.End:], " .?!") != "" || !beforePrice.MatchString(text[:m.Start])
		})
	}
	if len(mentions) != 1 {
		return Mention{}, false
	}
	return mentions[0], true
}

var beforePrice = regexp.MustCompile(`(?i)(?:^|\b(?:for|at|to|pay|offer|about|price|total)|[:=@])\s*$`)

// Withheld stands where a budget or a floor was taken out of a text.
const Withheld = "[withheld]"

// Replace puts other words in place of the amounts in a text that are chosen.
func (c Currency) Replace(text, words string, chosen func(Mention) bool) string {
	for _, mention := range slices.Backward(c.Mentions(text)) {
		if mention.Err == nil && chosen(mention) {
			text = text[:mention.Start] + words + text[mention.End:]
		}
	}
	return text
}
