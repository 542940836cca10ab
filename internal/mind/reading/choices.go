package reading

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
)

// wish is one goal: a thing, or several of which one is wanted.
type wish struct {
	things []*thing
	// terms has the ceiling and the date that hold for whichever is bought.
	terms agora.Goal
}

func (w *wish) span() span { return span{w.things[0].from, w.things[len(w.things)-1].to} }

// link is what the task puts between two things.
type link int

const (
	listed link = iota // a comma, or words that the grammar does not know
	either
	both
)

func (c *check) linkBetween(a, b *thing) link {
	var or, and bool
	for i := a.to; i < b.from; i++ {
		or = or || c.isUnread(i) && orWords[c.text.word(i)]
		and = and || c.isUnread(i) && andWords[c.text.word(i)]
	}
	opensWithOr := orWords[c.text.word(c.text.sentenceOf(b.from).from)]
	switch gap := c.text.at(b.from).Gap; {
	case and || strings.Contains(gap, "&") || !c.text.sameSentence(a.to-1, b.from) && !opensWithOr:
		return both
	case or || strings.TrimSpace(gap) == "/":
		return either
	}
	return listed
}

// groupThings makes choices of things with an "or" between them. A small model cannot tell "or" from "and".
func (c *check) groupThings() (wishes []*wish) {
	c.dropRepeats()
	for i, t := range c.things {
		if i > 0 && c.areAlternatives(i-1) {
			last := wishes[len(wishes)-1]
			last.things = append(last.things, t)
			continue
		}
		wishes = append(wishes, &wish{things: []*thing{t}})
	}
	for i := 1; i < len(wishes); i++ {
		c.checkReach(wishes[i-1], wishes[i])
	}
	return wishes
}

// checkReach asks where a choice may take in the wish before it: "either a and b or c", "a and b, or c", "one of a
// and b".
func (c *check) checkReach(before, w *wish) {
	from := before.span().from
	opensChoice := c.text.says(from-1, "either") || c.text.says(from-2, "any", "of") || c.text.says(from, "one", "of")
	link := c.text.at(w.things[0].to)
	commaBeforeOr := len(w.things) > 1 && hasComma(link.Gap) && orWords[link.Text]
	if c.text.sameSentence(from, w.span().from) && len(before.things) == 1 && (opensChoice || commaBeforeOr) {
		c.ask("What are the alternatives in %s?", c.text.quote(span{from, w.span().to}))
	}
}

// areAlternatives is about the thing at a position and the next.
func (c *check) areAlternatives(i int) bool {
	a, b := c.things[i], c.things[i+1]
	between := span{a.to, b.from}
	if c.text.has(between, fallbacks) {
		c.ask("Is %s wanted only if %s cannot be had? A choice buys whichever is cheaper.",
			quote(b.Item), quote(a.Item))
		return true
	}
	if link := c.linkBetween(a, b); link != listed {
		return link == either
	}
	// "A, b or c" is one choice, but "a, b or c, and d" may be three goals.
	end, link := c.endOfList(i + 1)
	_, after := c.endOfList(end + 1)
	goesOn := after == both && c.text.sameSentence(a.from, c.things[len(c.things)-1].from)
	unknownLink := !c.text.isEnglish() && between.len() > 0 && !hasComma(c.text.written(span{a.to - 1, b.from + 1}))
	if link == either && goesOn || unknownLink {
		c.ask("Are both %s and %s wanted, or one of them?", quote(a.Item), quote(b.Item))
	}
	return link == either
}

// endOfList follows a list from the thing at a position to its first "and" or "or".
func (c *check) endOfList(i int) (last int, _ link) {
	for ; i+1 < len(c.things); i++ {
		if link := c.linkBetween(c.things[i], c.things[i+1]); link != listed {
			return i, link
		}
	}
	return i, listed
}

// dropRepeats leaves out a thing that the task only names again, without a count of its own.
func (c *check) dropRepeats() {
	var kept []*thing
	for nth, t := range c.things {
		i := slices.IndexFunc(kept, func(first *thing) bool {
			return first.goal.Item == t.goal.Item && first.goal.Variant == t.goal.Variant &&
				first.goal.Size == t.goal.Size
		})
		isChoice := nth > 0 && c.linkBetween(c.things[nth-1], t) == either ||
			nth+1 < len(c.things) && c.linkBetween(t, c.things[nth+1]) == either
		switch {
		case i < 0 || isChoice || t.goal.Amount != kept[i].goal.Amount && t.goal.Amount != "":
			kept = append(kept, t)
		case t.counted && !kept[i].counted:
			kept[i].setCount(t.goal.Quantity)
		case t.counted && c.restates(kept[i], t.from, t.goal.Quantity):
		case t.counted || t.goal.Amount != "":
			c.ask("The task names %s twice. Are both lots wanted?", quote(t.goal.Item))
		}
	}
	c.things = kept
}

// restates reports whether a later sentence asks at a position for the one unit of a thing again, and not for another.
func (c *check) restates(first *thing, at int, units int64) bool {
	return units == 1 && first.goal.Quantity == 1 && !c.text.sameSentence(first.from, at) &&
		!c.text.has(span{at - 3, at + 2}, additions)
}

// goals returns the wishes as goals, or as one goal if they are to be on one receipt.
func (c *check) goals(wishes []*wish, tags []tag, bundle bool) []agora.Goal {
	goals := []agora.Goal{}
	for _, w := range wishes {
		goal := w.things[0].goal
		if len(w.things) > 1 {
			goal = agora.Goal{}
			for _, t := range w.things {
				goal.AnyOf = append(goal.AnyOf, t.goal)
			}
		}
		goal.DeliverBy = w.terms.DeliverBy
		if w.terms.MaxPrice != nil {
			goal.MaxPrice = w.terms.MaxPrice
		}
		goals = append(goals, goal)
	}
	if !slices.ContainsFunc(c.things, func(t *thing) bool { return t.name == nil }) {
		for _, note := range exact.Unlisted(goals, c.catalog.Directory) {
			c.ask("What is to be bought instead, since %s?", note)
		}
	}
	if bundle && len(goals) > 1 {
		goals, wishes = []agora.Goal{{AllOf: goals}}, nil
	}
	c.placeTags(tags, wishes, goals)
	tooMany := func(goal agora.Goal) bool { return len(goal.Ways()) > agora.MaxWays }
	if len(goals) > agora.MaxGoals || slices.ContainsFunc(goals, tooMany) {
		c.ask("Can the task be split? It has more than %d goals, or ways to meet one.", agora.MaxGoals)
		return []agora.Goal{}
	}
	return goals
}

// subject returns the wish that the task last spoke of before a position in the same sentence, or -1.
// Again says that it did so by naming the goods a second time.
func (c *check) subject(at int, wishes []*wish) (nth int, again bool) {
	nth, nearest := -1, -1
	for i, w := range wishes {
		for _, t := range w.things {
			if t.from < at && t.from > nearest && c.text.sameSentence(t.to-1, at) {
				nth, nearest, again = i, t.from, false
			}
		}
	}
	for _, m := range c.catalog.mentions {
		if m.from >= at || m.from <= nearest || !c.text.sameSentence(m.from, at) || !c.allUnread(m.span) {
			continue
		}
		if i := slices.IndexFunc(wishes, func(w *wish) bool { return w.names(m) }); i >= 0 {
			nth, nearest, again = i, m.from, true
		}
	}
	return nth, again
}

func (w *wish) names(m mention) bool {
	return slices.ContainsFunc(w.things, func(t *thing) bool { return slices.Contains(m.names, t.name) })
}

// endsList reports whether a wish is the last of several in its sentence. What follows it may then be about them all.
func (c *check) endsList(nth int, wishes []*wish) bool {
	at := wishes[nth].span().from
	isBeside := func(i int) bool { return i >= 0 && i < len(wishes) && c.text.sameSentence(wishes[i].span().from, at) }
	return isBeside(nth-1) && !isBeside(nth+1)
}
