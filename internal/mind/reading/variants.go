package reading

import (
	"slices"
	"strings"
)

// checkOthers asks about the words that the model took for part of the name, since "almond milk" is no "milk".
func (c *check) checkOthers(t *thing) {
	for _, w := range t.others {
		places := c.text.find([]word{w})
		wasRead := slices.ContainsFunc(places, func(s span) bool { return c.owners[s.from] > goods || t.overlaps(s) })
		inVariant := slices.ContainsFunc(wordsOf(t.goal.Variant), w.is)
		isBeside := t.setOff && w.written == strings.ToLower(w.written)
		if isSpecific(w) && !wasRead && !inVariant && !isBeside && !isPiece(w.Text) && !w.Digits {
			c.askUnlisted(t, t.Item)
			return
		}
	}
}

func (c *check) askUnlisted(t *thing, words string) {
	if len(t.name.variants) > 0 {
		c.ask("No seller lists %s. Which is meant: %s?", quote(words), quoteAll(textsOf(t.name.variants), ", "))
		return
	}
	c.ask("No seller lists %s. Will any %s do?", quote(words), quote(t.name.text))
}

// readVariant takes a listed variant from the model's quote, from before the name, or from the words behind it.
func (c *check) readVariant(t *thing) {
	if t.name == nil || t.goal.Variant != "" {
		return
	}
	var best label
	var at span
	quoted, quotedLen := newText(t.Item), 0
	for _, variant := range t.name.variants {
		inQuote := len(quoted.find(variant.words)) > 0
		for _, s := range c.text.find(variant.words) {
			near := c.allUnread(s) && c.describes(t, s) || inQuote && t.overlaps(s)
			fits := near || inQuote && c.text.sameSentence(s.from, t.from) && !c.isCount(s)
			better := inQuote && s.len() > quotedLen || quotedLen == 0 && s.len() > at.len()
			if fits && better && c.negationBefore(s.from) < 0 {
				best, at = variant, s
			}
		}
		if inQuote && best.text == variant.text {
			quotedLen = at.len()
		}
	}
	t.goal.Variant = best.text
	if best.text == "" {
		return
	}
	c.mark(at, goods)
	if at.to == t.from {
		t.from = at.from
	}
	if at.from == t.to {
		t.to = at.to
	}
}

// isCount tells the 2 of "2 shirts" from a size 2.
func (c *check) isCount(s span) bool {
	_, isNumber := c.text.numerals[s.from]
	return s.len() == 1 && isNumber && slices.ContainsFunc(c.things, func(t *thing) bool { return t.from == s.to })
}

// describes reports whether some words stand right before a thing, or shortly behind it and before no other.
func (c *check) describes(t *thing, s span) bool {
	const reach = 4
	if s.to == t.from {
		return c.text.joined(t.from) && !c.isCount(s)
	}
	between := span{t.to, s.from}
	leadsOn := s.to < len(c.owners) && c.owners[s.to] == goods && c.text.joined(s.to)
	isEnding := strings.HasSuffix(c.text.at(s.from).Gap, "'") && len(c.text.at(s.from).Gap) == 1
	isNear := between.len() >= 0 && between.len() <= reach && c.text.sameSentence(t.to-1, s.from)
	isApart := isNear && (c.text.has(between, andWords) || c.text.has(between, orWords) || !c.allUnread(between))
	return isNear && !isApart && !leadsOn && !isEnding && c.text.word(s.from-1) != "x"
}

// checkAfter asks about words behind a name that may make the goods other goods: "apple juice", "apples (red)",
// "a desk with drawers", "milk that is raw", and "a shirt in green" where no such variant is listed.
func (c *check) checkAfter(t *thing) {
	if t.name == nil || t.setOff || !c.isUnread(t.to) || !c.text.sameSentence(t.to-1, t.to) {
		return
	}
	at, next := t.to, c.text.word(t.to)
	lacksVariant := len(t.name.variants) > 0 && t.goal.Variant == ""
	switch {
	case next == "with", lacksVariant && (next == "in" || next == "size"):
		at++
	case relatives[next] && (c.text.word(at+1) == "is" || c.text.word(at+1) == "are"):
		at += 2
	case !c.text.isEnglish():
		return
	case !c.text.joined(at) || next == "and":
		c.checkListEntry(at)
		return
	}
	if c.mayDescribe(at) && c.text.sameSentence(t.to, at) {
		c.askUnlisted(t, c.text.written(span{t.from, at + 1}))
	}
}

// checkListEntry asks about a word or two that stand alone in a list, or in brackets, and have not been read.
func (c *check) checkListEntry(at int) {
	if c.text.word(at) == "and" {
		at++
	}
	end := at + 1
	if c.text.joined(end) && c.mayDescribe(end) {
		end++
	}
	if c.mayDescribe(at) && (!c.text.joined(end) || c.text.word(end) == "and") {
		c.ask("What is meant by %s? No seller lists it.", c.text.quote(span{at, end}))
	}
}

// mayDescribe leaves out verbs, adverbs, and the words that other checks see to.
func (c *check) mayDescribe(at int) bool {
	w := c.text.at(at)
	_, isNumber := c.text.numeralFrom(at)
	_, isListed := longestIn(c.catalog.mentions, span{at, at + 1})
	isVerb := strings.HasSuffix(w.Text, "ed") && len(w.Text) > 4 ||
		strings.HasSuffix(w.Text, "ing") || strings.HasSuffix(w.Text, "ly")
	isKnown := slices.ContainsFunc([]map[string]bool{afterGoods, hurryWords, dueWords, fallbacks},
		func(set map[string]bool) bool { return set[w.Text] })
	return c.isUnread(at) && isSpecific(w) && !isNumber && !isListed && !isVerb && !isKnown && !isPiece(w.Text)
}
