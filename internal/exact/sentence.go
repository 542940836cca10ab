package exact

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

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
		s.numberBefore = s.numberBefore ||
			len(s.before) == 0 && prose.IsNumber(token) && strings.TrimSpace(task[token.End:end]) == ""
		s.before, end = append(s.before, token.Text), token.Start
	}
	for i, token := range prose.Tokens(task[mention.End:]) {
		if endsSentence(token.Gap) {
			break
		}
		if i == 0 {
			s.gap = strings.TrimSpace(token.Gap)
		}
		ranges := i == 0 && (s.gap == "-" || s.gap == "–" || s.gap == "") ||
			i == 1 && (s.after[0] == "to" || s.after[0] == "or")
		s.numberAfter = s.numberAfter || ranges && prose.IsNumber(token)
		s.after = append(s.after, token.Text)
	}
	return s
}

var (
	byTheUnit   = prose.Set("apiece cada chacun chacune ciascuno ea each every je jeweils per")
	unitFollows = prose.Set("a an daily l la le monthly par piece por pro weekly")
	inAll       = prose.Set("all altogether overall total")
	lowerBounds = prose.Set("above least min minimum over")
	// notLimits tell of another purchase, or of money that is not to be spent.
	notLimits   = prose.Set("half keep last paid quarter save saved spent was were worth")
	negations   = prose.Set("avoid cannot never no not nothing t without")
	budgetWords = prose.Set("allowance budget cap ceiling limit max maximum spending total")
)

// isLimit reports whether words such as "at most" or "budget" stand right before the amount.
func (s sentence) isLimit() bool {
	for _, word := range s.before {
		if !linkWords[word] {
			return limitWords[word] || word == "spend" || slices.Equal(s.before[:min(len(s.before), 2)], []string{"to", "up"})
		}
	}
	return false
}

// doubt says why the amount may not be a budget, or returns "".
func (s sentence) doubt() string {
	previous, next := first(s.before), first(s.after)
	if s.gap != "" {
		next = ""
	}
	atLeast := lowerBounds[previous] || previous == "than" && first(s.before[1:]) == "more"
	noneOver := previous == "over" && len(s.before) > 2 && s.before[2] == "no"
	forOne := next == "for" && first(s.after[1:]) == "one"
	switch {
	case s.isByTheUnit() || s.gap == "/" || unitFollows[next] || noneOver || forOne:
		return "may be a price by the unit"
	case s.numberAfter:
		return "stands beside another number"
	case atLeast && !anyIn(s.before, negations):
		return "is the least to spend, not the most"
	case previous == "not" || next == "off" ||
		!s.isLimit() && (anyIn(s.before, notLimits) || next == "of" && previous != "have"):
		return "may be no limit"
	case next != "" && !budgetWords[next] && (previous == "a" || previous == "an" || s.numberBefore):
		return "may describe the goods"
	}
	return ""
}

// isByTheUnit looks at the amount's own clause, which begins behind the last "and".
func (s sentence) isByTheUnit() bool {
	if first(s.after) == "in" && inAll[first(s.after[1:])] || inAll[first(s.after)] {
		return false
	}
	words := slices.Clone(s.before)
	if and := slices.Index(words, "and"); and >= 0 {
		words = words[:and]
	}
	slices.Reverse(words)
	words = append(words, s.after...)
	for i, word := range words {
		next := first(words[i+1:])
		oneOfEach := word == "each" && i > 0 && words[i-1] == "of"
		if byTheUnit[word] && !oneOfEach && !prose.IsCurrency(next) || word == "unit" && next == "price" ||
			strings.Contains(word, "每") {
			return true
		}
	}
	return false
}

func anyIn(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}
