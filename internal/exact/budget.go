package exact

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// ErrNoAmount says that a task names no money at all.
var ErrNoAmount = errors.New("its task holds 0 amounts of money, not exactly one")

// Budget returns the one amount of money in a task, if nothing in the task suggests that it is not the most to spend in all.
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
	if other := otherAmount(before) + otherAmount(after); other != "" {
		return agora.Money{}, fmt.Errorf("its task speaks of another amount than %q: %q", task[only.Start:only.End], other)
	}
	if doubt := sentenceAround(task, only).doubt(); doubt != "" {
		return agora.Money{}, fmt.Errorf("in its task, %q %s", task[only.Start:only.End], doubt)
	}
	return only.Amount, nil
}

var (
	limitWords = prose.Set("below budget exceed limit max maximum most pay spend than under within")
	totalWords = prose.Set("altogether in overall total")
)

// otherAmount returns words that speak of money without a readable amount: "twenty dollars", "stay under 20".
func otherAmount(tokens []prose.Token) string {
	for i := 1; i < len(tokens); i++ {
		before, token := tokens[i-1], tokens[i]
		next := prose.Token{Gap: "."}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		isMoney := prose.IsCurrency(token.Text) || token.Text == "grand" || token.Text == "pounds" && next.Text != "of"
		inWords := isMoney && before.Text != "in" && before.Text != "us" && (prose.IsCurrency(token.Text) || !before.Digits && prose.IsNumber(before))
		if inWords || prose.IsNumber(token) && endsClause(next) && followsLimit(tokens[:i]) {
			return before.Text + " " + token.Text
		}
	}
	return ""
}

func endsClause(next prose.Token) bool {
	return totalWords[next.Text] || next.Gap != "-" && strings.TrimSpace(next.Gap) != ""
}

// followsLimit reports whether tokens end in "under", "budget of" or the like, and the first words of a number.
func followsLimit(tokens []prose.Token) bool {
	const reach = 6
	for _, token := range slices.Backward(tokens[max(len(tokens)-reach, 0):]) {
		if !prose.IsNumber(token) && token.Text != "of" && token.Text != "is" && token.Text != "a" {
			return limitWords[token.Text]
		}
	}
	return false
}

// sentence holds the words on either side of an amount, the nearest first.
type sentence struct {
	before, after []string
	// gap is what stands between the amount and the word after it.
	gap string
	// numberBefore and numberAfter say that a number stands right before it, or behind "to" or a dash after it.
	numberBefore, numberAfter bool
}

func endsSentence(gap string) bool {
	return strings.ContainsAny(gap, "!?;\n。") || strings.Contains(gap, ". ")
}

func sentenceAround(task string, mention agora.Mention) (s sentence) {
	end := mention.Start
	for _, token := range slices.Backward(prose.Tokens(task[:mention.Start])) {
		if endsSentence(task[token.End:end]) {
			break
		}
		s.numberBefore = s.numberBefore || len(s.before) == 0 && prose.IsNumber(token) && strings.TrimSpace(task[token.End:end]) == ""
		s.before, end = append(s.before, token.Text), token.Start
	}
	for i, token := range prose.Tokens(task[mention.End:]) {
		if endsSentence(token.Gap) {
			break
		}
		if i == 0 {
			s.gap = strings.TrimSpace(token.Gap)
		}
		ranges := i == 0 && (s.gap == "-" || s.gap == "–" || s.gap == "") || i == 1 && (s.after[0] == "to" || s.after[0] == "or")
		s.numberAfter = s.numberAfter || ranges && prose.IsNumber(token)
		s.after = append(s.after, token.Text)
	}
	return s
}

var (
	byTheUnit   = prose.Set("apiece cada chacun chacune ciascuno daily ea each every je jeweils monthly per weekly")
	unitFollows = prose.Set("a an l la le par piece por pro")
	lowerBounds = prose.Set("above least min minimum over")
	notLimits   = prose.Set("paid save saved spent was were worth")
	negations   = prose.Set("cannot never no not nothing t without")
	budgetWords = prose.Set("allowance budget cap ceiling limit max maximum spending total")
)

// doubt says why the amount may not be a budget, or returns "".
func (s sentence) doubt() string {
	previous, next := first(s.before), first(s.after)
	if s.gap != "" {
		next = ""
	}
	atLeast := lowerBounds[previous] || previous == "than" && len(s.before) > 1 && s.before[1] == "more"
	switch {
	case s.isByTheUnit() || s.gap == "/" || unitFollows[next]:
		return "may be a price by the unit"
	case s.numberAfter:
		return "stands beside another number"
	case atLeast && !slices.ContainsFunc(s.before, func(word string) bool { return negations[word] }):
		return "is the least to spend, not the most"
	case notLimits[previous] || previous == "not" || next == "off" || next == "of" && previous != "most":
		return "may be no limit"
	case next != "" && !budgetWords[next] && (previous == "a" || previous == "an" || s.numberBefore):
		return "may describe the goods"
	}
	return ""
}

func (s sentence) isByTheUnit() bool {
	words := slices.Clone(s.before)
	slices.Reverse(words)
	words = append(words, s.after...)
	for i, word := range words {
		oneOfEach := word == "each" && i > 0 && words[i-1] == "of"
		if byTheUnit[word] && !oneOfEach || word == "unit" && first(words[i+1:]) == "price" {
			return true
		}
	}
	return false
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}
