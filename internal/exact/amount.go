// Package exact takes from prose what decides a payment: the offer that a topic means, a
// ceiling, a bid, a budget and a deadline. Each is read whole, by the grammar in
// docs/reference/prose.md, or refused with the field to use instead. Nothing is guessed.
package exact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/wording"
)

const (
	// maxLines is the most lines of an offer that a topic can be relied on to name. A larger one is bought by its id.
	maxLines = 50
	// maxAmounts is the most prices that a topic may hold: one for each line, and their total.
	maxAmounts = maxLines + 1
)

// amount is a price in a topic.
type amount struct {
	// start and end are byte offsets, and take in words such as "each".
	start, end int
	value      decimal.Decimal
	perUnit    bool
	// unsure says that it may be for one unit or for all: "at 2$", "2$ per lot".
	// unknownUnit is then its unit, if it has one.
	unsure      bool
	unknownUnit string
}

// totalFor returns what the amount comes to for a number of units, which is 0 if they are not all of one kind.
func (a amount) totalFor(units int64, currency agora.Currency) (agora.Money, error) {
	if a.unknownUnit != "" {
		return agora.Money{}, unclearTotal("a price %q is not known to be by the unit", a.unknownUnit)
	}
	if !a.perUnit {
		return currency.Round(a.value)
	}
	if units == 0 {
		return agora.Money{}, unclearTotal("it has a price by the unit, and no one number of units")
	}
	return currency.Round(a.value.Mul(decimal.NewFromInt(units)))
}

// isPriceOf reports whether an unsure amount is just what an offer costs, in all or by the unit. Then it is no guess.
func (a amount) isPriceOf(offer agora.Offer) bool {
	total := offer.Total.Decimal()
	return a.unsure && (a.value.Equal(total) || a.value.Mul(decimal.NewFromInt(unitsOf(offer))).Equal(total))
}

func unclearTotal(format string, args ...any) error {
	return agora.Errorf(agora.CodeUnclear, "topic: "+format+`; put the price for all of it in "total"`, args...)
}

var (
	// A number with no currency is a price only between these.
	beforePrice = regexp.MustCompile(
		`(?i)(?:^|\b(?:for|at|to|pay|offer|bid|about|price|total|max|most|under|below|than)|\D[:=@])\s*$`)
	afterPrice = regexp.MustCompile(
		`(?i)^\s*(?:$|[,.;!?)](?:\s|$)|(?:each|apiece|per|in total|in all|total|max|please)\b)`)
	beforeUnitPrice = regexp.MustCompile(`(?i)(?:\bat|@)\s*$`)
	beforeCount     = regexp.MustCompile(`(?i)\b(?:quantity|qty)[\s:=]*$`)

	perUnitAfter = regexp.MustCompile(`(?i)^\s*(?:(?:for )?each\b|apiece\b|ea\b|(?:per\s+|an?\s+|/\s*)(\pL+|\d))`)
	perUnitWords = prose.Set("each apiece per every")
	units        = prose.Set("unit piece item pc")
	subCent      = regexp.MustCompile(`\b0[.,]\d{3,6}\b`)
)

// amountsIn returns the prices in a topic about some items. An amount in a name, as in "$20 gift card", is none.
func amountsIn(topic string, items []agora.Item, currency agora.Currency) ([]amount, error) {
	topic = blankNames(topic, items)
	var amounts []amount
	sold := sync.OnceValue(func() unitWords { return unitWordsOf(items) })
	for _, mention := range currency.Mentions(topic) {
		// The cues are short, and a bounded look back keeps a long topic linear.
		before := topic[max(mention.Start-32, 0):mention.Start]
		cued := beforePrice.MatchString(before) && afterPrice.MatchString(topic[mention.End:]) &&
			!beforeCount.MatchString(before)
		if !mention.Marked && !cued {
			continue
		}
		if len(amounts) == maxAmounts {
			return nil, unclearTotal("it has more than %d amounts", maxAmounts)
		}
		a, err := readAmount(topic, mention, sold, currency)
		if err != nil {
			return nil, err
		}
		amounts = append(amounts, a)
	}
	tokens := prose.Tokens(without(topic, amounts))
	if written := amountInWords(tokens); written != "" {
		return nil, unclearTotal("the amount in %q cannot be read", written)
	}
	at := slices.IndexFunc(tokens, func(t prose.Token) bool { return perUnitWords[t.Text] })
	if at >= 0 && len(amounts) > 0 {
		return nil, unclearTotal("%q does not stand right behind a price", tokens[at].Text)
	}
	return amounts, nil
}

func readAmount(topic string, mention agora.Mention, sold func() unitWords, currency agora.Currency) (amount, error) {
	a := amount{start: mention.Start, end: mention.End, value: mention.Amount.Decimal()}
	a.unsure = beforeUnitPrice.MatchString(topic[max(a.start-8, 0):a.start])
	if found := perUnitAfter.FindStringSubmatch(topic[a.end:]); found != nil {
		a.end, a.perUnit = a.end+len(found[0]), true
		if unit := prose.Fold(found[1]); unit != "" && !isUnitOf(unit, topic[:a.start], sold) {
			a.unsure, a.unknownUnit = true, shorten(found[0])
		}
	}
	if mention.Err == nil {
		return a, nil
	}
	// The price of one unit may have more decimals than a payment has.
	written := topic[mention.Start:mention.End]
	if digits := subCent.FindString(written); digits != "" && a.perUnit {
		if _, err := currency.Parse(strings.Replace(written, digits, "1", 1)); err == nil {
			a.value = decimal.RequireFromString(strings.Replace(digits, ",", ".", 1))
			return a, nil
		}
	}
	return a, unclearTotal("%v", mention.Err)
}

// isUnitOf reports whether a word stands for one unit: "per piece", "per ticket", and "per can" behind "3 cans".
func isUnitOf(word, before string, sold func() unitWords) bool {
	same := func(other string) bool { return other[0] == word[0] && agora.SameName(other, word) }
	counted := func(t prose.Token) bool { return t.Text != "" && same(t.Text) }
	return units[word] || prose.IsContainer(word) && slices.ContainsFunc(prose.Tokens(before), counted) ||
		slices.ContainsFunc(sold()[prose.NameKey(word)], same)
}

// unitWords holds the words that may stand for one unit of some items, by their prose.NameKey.
type unitWords map[string][]string

func unitWordsOf(items []agora.Item) unitWords {
	words, added := unitWords{}, map[string]bool{}
	for _, item := range items {
		name, seen := prose.Tokens(item.Item), map[string]bool{}
		for at, token := range name {
			// In "rice, 5 kg" a kg is not the unit that is sold.
			key, isSize := prose.NameKey(token.Text), at > 0 && name[at-1].Digits
			if !isSize && !seen[key] && !added[token.Text] && token.Text != "" {
				added[token.Text] = true
				words[key] = append(words[key], token.Text)
			}
			seen[key] = true
		}
	}
	return words
}

// amountInWords returns the first number with a currency behind it that is not written in digits alone, or "".
func amountInWords(tokens []prose.Token) string {
	for i := 1; i < len(tokens); i++ {
		before := tokens[i-1]
		if prose.IsCurrency(tokens[i].Text) && (prose.IsNumber(before) || prose.IsScale(before.Text)) {
			return shorten(before.Text + " " + tokens[i].Text)
		}
	}
	return ""
}

// blankNames puts spaces in place of the names that hold numbers, and so keeps all offsets.
func blankNames(topic string, items []agora.Item) string {
	blanked, folded := []byte(topic), foldCase(topic)
	for _, item := range items {
		for _, name := range slices.Concat([]string{item.Item, item.Variant}, item.Aliases, detailsOf(item)) {
			wanted := foldCase(wording.Valid(name))
			if strings.Trim(name, "0123456789.,") == "" || !bytes.Contains(folded, wanted) || !prose.HasNumber(name) {
				continue
			}
			blank := "_" + strings.Repeat(" ", len(wanted)-1)
			for from := 0; bytes.Contains(folded[from:], wanted); from += len(wanted) {
				from += bytes.Index(folded[from:], wanted)
				copy(blanked[from:], blank)
				copy(folded[from:], blank)
			}
		}
	}
	return string(blanked)
}

// foldCase writes each letter in one of its cases that is as long, and so keeps all offsets.
func foldCase(text string) []byte {
	folded := []byte(text)
	for at, r := range text {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if other < least && utf8.RuneLen(other) == utf8.RuneLen(r) {
				least = other
			}
		}
		if least != r {
			utf8.EncodeRune(folded[at:], least)
		}
	}
	return folded
}

// without cuts the amounts out of a topic, with the "for" or "at" that leads up to each.
func without(topic string, amounts []amount) string {
	var rest strings.Builder
	from := 0
	for _, a := range amounts {
		if a.start < from {
			continue // the unit of the amount before, as in "2$/3$"
		}
		before := strings.TrimSpace(topic[from:a.start])
		rest.WriteString(strings.TrimSuffix(strings.TrimSuffix(before, " for"), " at"))
		rest.WriteByte(' ')
		from = a.end
	}
	rest.WriteString(topic[from:])
	return strings.TrimSpace(rest.String())
}

// unitsOf returns the quantity of an offer with one line, or else 0.
func unitsOf(offer agora.Offer) int64 {
	if len(offer.Items) != 1 {
		return 0
	}
	return offer.Items[0].Quantity
}

func shorten(text string) string {
	const most = 80
	return wording.Shorten(strings.TrimSpace(text), most)
}
