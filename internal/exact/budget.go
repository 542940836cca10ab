package exact

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// ErrNoAmount says that a task names no money at all.
var ErrNoAmount = errors.New("its task holds 0 amounts of money, not exactly one")

// Budget returns the one amount of money in a task, if nothing in the task suggests that it is not the most to spend in
// all.
func Budget(task string, currency agora.Currency) (agora.Money, error) {
	mentions := slices.DeleteFunc(currency.Mentions(task), func(m agora.Mention) bool { return !m.Marked })
	switch {
	case len(mentions) == 0:
		return agora.Money{}, ErrNoAmount
	case len(mentions) > 1:
		return agora.Money{}, fmt.Errorf("its task names %d amounts, not one", len(mentions))
	case mentions[0].Err != nil:
		return agora.Money{}, fmt.Errorf("in its task, %w", mentions[0].Err)
	}
	only := mentions[0]
	before, after := prose.Tokens(task[:only.Start]), prose.Tokens(task[only.End:])
	s := sentenceAround(task, only)
	if other := cmp.Or(otherAmount(before, s.isLimit()), otherAmount(after, s.isLimit())); other != "" {
		return agora.Money{}, fmt.Errorf("its task speaks of another amount than %q: %q", task[only.Start:only.End], other)
	}
	if doubt := s.doubt(); doubt != "" {
		return agora.Money{}, fmt.Errorf("in its task, %q %s", task[only.Start:only.End], doubt)
	}
	return only.Amount, nil
}

var (
	limitWords = prose.Set("below budget exceed limit max maximum most only than under within")
	moneyWords = prose.Set("budget pay spend")
	// afterAmount may follow an amount, where goods would follow a count.
	afterAmount = prose.Set("altogether for in of on overall total")
	// beforeCurrency make a currency the name of the money, as in "prices in dollars".
	beforeCurrency = prose.Set("each every in per us your")
)

// otherAmount returns words that speak of money without a readable amount: "twenty dollars", "stay under 20".
// If the task's own amount is plainly its limit, a bare number counts only behind a word such as "spend".
func otherAmount(tokens []prose.Token, hasLimit bool) string {
	for i := 1; i < len(tokens); i++ {
		before, token := tokens[i-1], tokens[i]
		next := prose.Token{Gap: "."}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		slang := token.Text == "grand" || token.Text == "pounds" && next.Text != "of"
		inWords := prose.IsCurrency(token.Text) && !beforeCurrency[before.Text] ||
			slang && !before.Digits && prose.IsNumber(before)
		lead := wordsBefore(tokens[:i])
		isCued := slices.ContainsFunc(lead, func(word string) bool { return moneyWords[word] }) ||
			!hasLimit && limitWords[first(lead)]
		if inWords || prose.IsNumber(token) && endsAmount(next) && isCued {
			return before.Text + " " + token.Text
		}
	}
	return ""
}

func endsAmount(next prose.Token) bool {
	return afterAmount[next.Text] || next.Gap != "-" && strings.TrimSpace(next.Gap) != ""
}

var linkWords = prose.Set("a at is more no not of to up")

// wordsBefore returns the words of a limit that lead up to a number, the nearest first: "spend no more than".
func wordsBefore(tokens []prose.Token) (words []string) {
	const reach = 8
	for _, token := range slices.Backward(tokens[max(len(tokens)-reach, 0):]) {
		switch word := token.Text; {
		case limitWords[word] || moneyWords[word]:
			words = append(words, word)
		case !prose.IsNumber(token) && !linkWords[word]:
			return words
		}
	}
	return words
}
