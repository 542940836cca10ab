package reading

import (
	"slices"
	"strings"

	"github.com/agora/agora/internal/prose"
)

// checkLeftovers looks for what the task says and the goals do not, whatever the model has quoted.
func (c *check) checkLeftovers() {
	c.checkNames()
	c.checkVariants()
	c.checkTags()
	c.checkSellers()
	c.checkDates()
	c.checkNumbers()
	c.checkNegations()
	c.checkConditions()
}

func (c *check) checkNames() {
	for _, m := range c.catalog.mentions {
		isGoal := slices.ContainsFunc(c.things, func(t *thing) bool { return slices.Contains(m.names, t.name) })
		if !c.allUnread(m.span) || !slices.ContainsFunc(c.text.words[m.from:m.to], isContent) {
			continue
		}
		cue := c.negationBefore(m.from)
		switch {
		case isGoal && cue < 0:
		case isGoal:
			c.ask("Is %s wanted or not?", c.text.quote(m.span))
		case cue >= 0:
			c.mark(span{cue, m.to}, unwanted)
			c.drop("%s, which the task rules out", c.text.quote(m.span))
		case c.text.has(span{m.from - 3, m.from}, possessions):
			c.drop("%s, which the task speaks of and does not ask for", c.text.quote(m.span))
		case c.isAskedFor(m.span):
			c.askAgain("Is %s wanted too?", `%s is missing from "goals"`, c.text.quote(m.span))
		default:
			// The model is not told the name, since a seller may have listed a word that is in many tasks.
			question := "Is " + c.text.quote(m.span) + " wanted too?"
			c.doubts = append(c.doubts, doubt{question, `"goals" may lack a thing`})
		}
		c.mark(m.span, goods)
	}
}

// isAskedFor reports whether a count or a word such as "buy" stands before a name: "3 cans of cola", "get the cola".
func (c *check) isAskedFor(s span) bool {
	at := s.from - 1
	for c.text.word(at) == "of" || c.text.word(at) == "the" || isPiece(c.text.word(at)) || articles[c.text.word(at)] {
		at--
	}
	_, isCounted := c.text.numerals[at]
	_, countFollows := c.text.numeralFrom(s.to)
	return isCounted || countFollows || buyWords[c.text.word(at)]
}

func (c *check) checkVariants() {
	for _, t := range c.things {
		if t.name == nil {
			continue
		}
		for _, variant := range t.name.variants {
			isGoal := slices.ContainsFunc(c.things, func(o *thing) bool { return o.goal.Variant == variant.text })
			for _, s := range c.text.find(variant.words) {
				isEnding := c.text.at(s.from).Gap == "'" || c.text.at(s.from).Gap == "’"
				if isGoal || isEnding || !c.allUnread(s) || !isContent(c.text.at(s.from)) {
					continue
				}
				cue := c.negationBefore(s.from)
				switch {
				case cue >= 0 && t.goal.Variant != "":
					c.mark(span{cue, s.to}, unwanted) // "blue, not red"
				case cue >= 0:
					c.mark(span{cue, s.to}, unwanted)
					c.ask("Which %s is wanted, if not %s?", quote(t.name.text), c.text.quote(s))
				default:
					c.askAgain("Is %s wanted as %s too?", `%s as %s is missing from "goals"`,
						quote(t.name.text), c.text.quote(s))
				}
			}
		}
	}
}

func (c *check) checkTags() {
	for _, listed := range c.catalog.tags {
		words := distinctive(listed.words)
		if len(words) == 0 || !covers(c.text.words, words) {
			continue
		}
		s, found := c.locate(words)
		if found && c.allUnread(s) && !c.isRefused(tag{listed.text, s}) {
			c.mark(s, sellerTag)
			hint := `"sellerMust" may lack a quality`
			// A tag that only one seller has may be a word that it expects in tasks.
			if c.catalog.holders[listed.text] > 1 {
				hint = c.text.quote(s) + ` is missing from "sellerMust"`
			}
			c.doubts = append(c.doubts, doubt{"Must the seller be tagged " + quote(listed.text) + "?", hint})
		}
	}
}

func (c *check) checkNumbers() {
	for i, w := range c.text.words {
		if articles[w.Text] && c.isUnread(i+1) && prose.IsCurrency(c.text.word(i+1)) {
			c.ask("What is the most to pay? Write %s in digits.", c.text.quote(span{i, i + 2}))
		}
		if hanNumerals[w.Text] && c.isUnread(i) && prose.IsCounter(c.text.word(i+1)) {
			c.ask("How many are meant by %s? Write it in digits.", c.text.around(i))
		}
		n, isNumber := c.text.numerals[i]
		if isNumber && c.isUnread(i) && c.isUnread(n.First) && !c.isIdle(n) {
			c.askAgain("What does the number in %s mean?", "the number in %s is not accounted for", c.text.around(i))
		}
	}
}

// countsThings is true of the number in "these two" and "two dishes: soup and rice".
func (c *check) countsThings(n prose.Numeral) bool {
	if int(n.Value) != len(c.things) || n.Value == 0 {
		return false
	}
	first, noun := c.things[0].from, c.text.word(n.Last+1)
	opensList := first > n.Last+1 && first <= n.Last+3 && strings.Contains(c.text.at(first).Gap, ":")
	return wholeList[c.text.word(n.First-1)] || opensList && !isPiece(noun) && !prose.IsUnit(noun) && !crates[noun]
}

// isIdle reports whether a number asks for nothing: it numbers a list, counts people or goals, or repeats a count.
func (c *check) isIdle(n prose.Numeral) bool {
	w, next := c.text.at(n.First), c.text.at(n.Last+1)
	numbersLine := w.Digits && strings.IndexAny(next.Gap, ".)") == 0 && n.Value >= 1 &&
		n.Value <= int64(len(c.things)) && c.things[n.Value-1].from == n.Last+1
	repeats := slices.ContainsFunc(c.things, func(t *thing) bool { return t.goal.Quantity == n.Value })
	switch {
	case numbersLine:
		return true
	case people[next.Text]:
		return !c.text.says(n.First-2, "each", "of") && !c.text.says(n.First-3, "each", "of")
	case prose.IsCurrency(next.Text):
		return false
	case !n.Whole:
		return !w.Digits && (c.text.isEnglish() || !isContent(next))
	case n.Value == 1 && !w.Digits, c.countsThings(n):
		return true
	}
	m, _ := longestIn(c.catalog.mentions, span{n.Last + 1, n.Last + 2})
	return repeats && c.standsAlone(n) || slices.ContainsFunc(c.things, func(t *thing) bool {
		return slices.Contains(m.names, t.name) && c.restates(t, n.First, n.Value)
	})
}
