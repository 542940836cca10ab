package reading

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
)

// thing is one item that the task asks for.
type thing struct {
	draftItem
	// prices are the amounts that the model has put on it.
	prices []agora.Mention
	// span is where the task names it. It grows with the count and the variant.
	span
	// name is nil if the task's words are no listed name.
	name *name
	// others are the words of the model's quote that are no part of the name.
	others []word
	// setOff says that quotation marks or capitals show where the name begins and ends.
	setOff  bool
	counted bool
	goal    agora.Goal
}

// findThings finds each of the model's items in the task. Those that stand there whole go first, so that
// "black olives" keeps its noun in "pink or black olives".
func (c *check) findThings(items []draftItem) {
	var scattered []*thing
	for _, item := range items {
		t := &thing{draftItem: item, prices: c.Rules.Currency.Mentions(string(item.MaxPrice))}
		if places := c.text.find(wordsOf(item.Item)); len(places) > 0 {
			c.placeWhole(t, places)
		} else {
			scattered = append(scattered, t)
		}
	}
	for _, t := range scattered {
		c.placeScattered(t)
	}
	slices.SortStableFunc(c.things, func(a, b *thing) int { return a.from - b.from })
}

func (c *check) placeWhole(t *thing, places []span) {
	places = slices.DeleteFunc(places, func(s span) bool { return !c.allUnread(s) })
	if len(places) == 0 {
		return // the model has said it twice
	}
	best := slices.MaxFunc(places, func(a, b span) int { return c.merit(a) - c.merit(b) })
	t.span = best
	m, listed := longestIn(c.catalog.mentions, best)
	if listed && c.allUnread(m.span) {
		t.span, t.name = m.span, m.meant(c.text)
		t.others = slices.Concat(
			c.text.words[best.from:max(best.from, m.from)], c.text.words[min(best.to, m.to):best.to])
		t.setOff = c.isSetOff(m.span)
	} else {
		c.nameByWords(t)
	}
	if cue := c.negationBefore(best.from); cue >= 0 && t.name != nil {
		c.mark(span{cue, t.to}, unwanted)
		c.drop("%s, which the task rules out", c.text.quote(t.span))
		return
	}
	if c.isOwned(t.from) {
		c.mark(t.span, unwanted)
		c.drop("%s, which the task speaks of and does not ask for", c.text.quote(t.span))
		return
	}
	c.keep(t)
}

// isOwned reports whether the goods at a position are the person's already: "a case for my phone", "we already have
// tea".
func (c *check) isOwned(at int) bool {
	first, second := c.text.word(at-2), c.text.word(at-1)
	return first == "for" && possessions[second] && c.follows(at-2) || first == "already" && second == "have"
}

// follows reports whether other goods stand right before a position.
func (c *check) follows(at int) bool {
	return slices.ContainsFunc(c.catalog.mentions, func(m mention) bool { return m.to == at })
}

// merit prefers the place at which a quote is wanted, and is no part of a longer name.
func (c *check) merit(s span) (merit int) {
	if m, listed := longestIn(c.catalog.mentions, s); !listed || m.len() <= s.len() {
		merit += 2
	}
	if c.negationBefore(s.from) < 0 {
		merit++
	}
	return merit
}

// placeScattered is for a quote whose words are in the task, but not in a row.
func (c *check) placeScattered(t *thing) {
	anchor := -1
	for _, w := range wordsOf(t.Item) {
		places := c.text.find([]word{w})
		if len(places) == 0 && isSpecific(w) {
			c.askAgain("Is %s wanted? The task does not say so in these words.",
				"%s is not in the task's words", quote(t.Item))
			return
		}
		i := slices.IndexFunc(places, c.allUnread)
		if i >= 0 && isContent(w) && c.isBetterAnchor(places[i].from, anchor) {
			anchor = places[i].from
		}
	}
	if anchor < 0 {
		return // the model has said it twice
	}
	t.span = span{anchor, anchor + 1}
	c.nameByWords(t)
	isNamed := func(other *thing) bool { return t.name != nil && other.name == t.name }
	_, counted := c.text.numerals[anchor-1]
	if !counted && slices.ContainsFunc(c.things, isNamed) && len(t.name.variants) == 0 {
		return // the model has said it again in other words
	}
	inQuote := func(i int) bool { return slices.ContainsFunc(wordsOf(t.Item), c.text.at(i).is) }
	for c.isUnread(t.to) && c.text.joined(t.to) && inQuote(t.to) {
		t.to++
	}
	for c.isUnread(t.from-1) && c.text.joined(t.from) && inQuote(t.from-1) {
		t.from--
	}
	c.keep(t)
}

// isBetterAnchor prefers the first word of a quote, unless a later one has a count.
func (c *check) isBetterAnchor(i, anchor int) bool {
	_, counted := c.text.numerals[i-1]
	_, anchorCounted := c.text.numerals[anchor-1]
	return anchor < 0 || counted && !anchorCounted
}

func (c *check) keep(t *thing) {
	c.mark(t.span, goods)
	c.things = append(c.things, t)
}

// nameByWords takes the longest listed name whose words are all in the quote, in any order, or else one that
// differs from the quote only in spacing.
func (c *check) nameByWords(t *thing) {
	words := wordsOf(t.Item)
	isIn := func(all []word) func(word) bool {
		return func(w word) bool { return slices.ContainsFunc(all, w.is) }
	}
	for _, n := range c.catalog.names {
		fits := !slices.ContainsFunc(n.words, func(w word) bool { return !isIn(words)(w) })
		if fits && (t.name == nil || len(n.words) > len(t.name.words)) {
			t.name = n
		}
	}
	if meant := c.catalog.Meant(t.Item); len(meant) > 0 && (t.name == nil || meant[0].Variant == "") {
		if t.name == nil || !agora.SameName(t.name.text, meant[0].Item) {
			t.name, t.goal.Variant = &name{label: label{meant[0].Item, words}}, meant[0].Variant
		}
	}
	if t.name != nil {
		t.others = slices.DeleteFunc(words, isIn(t.name.words))
	}
}

// isSetOff is false of the name in "Peanut Butter Cookies", where the marks or the capitals take in more than it.
func (c *check) isSetOff(s span) bool {
	isQuoted := strings.ContainsAny(c.text.at(s.from).Gap, quotationMarks) &&
		strings.ContainsAny(c.text.gapAfter(s.to-1), quotationMarks)
	capitals := 0
	for i := s.from; i < s.to; i++ {
		if c.text.at(i).isCapitalized() {
			capitals++
		}
	}
	goesOn := func(i, edge int) bool {
		w := c.text.at(i)
		return c.text.joined(edge) && w.isCapitalized() && isSpecific(w) && c.text.sameSentence(i-1, i)
	}
	return isQuoted || capitals > 1 && !goesOn(s.from-1, s.from) && !goesOn(s.to, s.to)
}

// describeThings reads each thing's count, size and variant, and checks that nothing else is asked of it.
func (c *check) describeThings() {
	for _, t := range c.things {
		c.readVariant(t)
		c.readBefore(t)
		c.readAfter(t)
	}
	for _, t := range c.things {
		c.checkAfter(t)
		c.findCount(t)
		c.settleName(t)
	}
}

// settleName proposes a name where the task's words are none. A translation or a near name is always a question.
func (c *check) settleName(t *thing) {
	if t.name != nil {
		t.goal.Item = t.name.text
		c.checkOthers(t)
		return
	}
	t.goal.Item = t.Item
	const mostNear = 5
	near := c.catalog.Near(t.Item, mostNear)
	if meant := c.catalog.Meant(t.Listed); t.Listed != "" && len(meant) > 0 {
		t.goal.Item, t.goal.Variant, near = meant[0].Item, meant[0].Variant, []string{meant[0].Name()}
	}
	if len(near) == 0 {
		c.ask("No seller lists %s. What is to be bought instead?", quote(t.Item))
		return
	}
	c.ask("No seller lists %s. Do you mean %s?", quote(t.Item), quoteAll(near, " or "))
}
