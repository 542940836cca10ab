package reading

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// tag is a listed tag, and where the task asks for it.
type tag struct {
	text string
	span
}

// sortOut takes from the model's items those that are no goods but a seller's tag.
func (c *check) sortOut(all []draftItem) (items []draftItem, qualities []string) {
	for _, item := range all {
		isName := slices.ContainsFunc(c.catalog.names, func(n *name) bool { return agora.SameName(n.text, item.Item) })
		isMore := func(part string) bool { return !c.isOnlyTag(c.withoutSeller(part)) }
		switch {
		case isName:
			items = append(items, item)
		case !slices.ContainsFunc(c.withoutSeller(item.Item), mayName): // "a shop", "my order", "2 kg"
			c.drop("%s, which names no goods", quote(item.Item))
		case c.catalog.isVariant(item.Item): // it is read with its goods, or else noticed as left over
		case slices.ContainsFunc(c.split(item.Item), isMore):
			items = append(items, item)
		default:
			qualities = append(qualities, item.Item)
		}
	}
	return items, qualities
}

func mayName(w word) bool { return isSpecific(w) && !prose.IsNumber(w.Token) && !prose.IsUnit(w.Text) }

// qualitiesOf returns the tags in what the model has quoted as the seller, such as "an organic farm".
func (c *check) qualitiesOf(seller string) []string {
	words := distinctive(wordsOf(seller))
	tags := textsOf(c.tagsIn(words))
	if _, found := c.locate(words); found && len(tags) == 0 {
		c.drop("the kind of seller, since no tag stands for %s", quote(seller))
	}
	return tags
}

// isOnlyTag reports whether some words name a tag and nothing else.
func (c *check) isOnlyTag(words []word) bool {
	return len(distinctive(words)) > 0 && slices.ContainsFunc(c.catalog.tags, func(listed label) bool {
		return covers(listed.words, distinctive(words)) && 2*len(distinctive(words)) > len(distinctive(listed.words))
	})
}

// readTags matches what the model says the seller must be with the tags that sellers have.
func (c *check) readTags(quotes []string) (tags []tag) {
	for _, quoted := range slices.Compact(quotes) {
		for _, quality := range c.split(quoted) {
			tags = append(tags, c.readTag(quality)...)
		}
	}
	tags = append(tags, c.tagsOnGoods()...)
	for _, t := range tags {
		c.mark(t.span, sellerTag)
	}
	c.checkTagChoice(tags)
	return slices.DeleteFunc(tags, c.isRefused)
}

// split cuts "local and organic" in two, unless a tag has both.
func (c *check) split(quoted string) (qualities []string) {
	t, from := newText(quoted), 0
	if c.isOnlyTag(t.words) {
		return []string{quoted}
	}
	for i := range len(t.words) + 1 {
		joins := t.word(i) == "and" || t.word(i) == "or"
		if i < len(t.words) && !joins && !hasComma(t.at(i).Gap) {
			continue
		}
		if i > from {
			qualities = append(qualities, t.written(span{from, i}))
		}
		from = i
		if joins {
			from++
		}
	}
	return qualities
}

// readTag returns all tags that a quote has whole and the task has too, or else the only tag that it is a part of.
func (c *check) readTag(quoted string) (tags []tag) {
	words := wordsOf(quoted)
	if len(distinctive(words)) == 0 {
		return nil
	}
	for _, listed := range c.tagsIn(words) {
		if at, found := c.locate(distinctive(listed.words)); found {
			tags = append(tags, tag{listed.text, at})
		}
	}
	if len(tags) > 0 {
		return tags
	}
	at, found := c.locate(distinctive(words))
	wider := slices.DeleteFunc(slices.Clone(c.catalog.tags), func(l label) bool {
		return !covers(l.words, distinctive(words))
	})
	switch {
	case !found:
		c.doubtQuote(quoted, words)
	case len(wider) == 1 && !hasNegation(wider[0].words):
		return []tag{{wider[0].text, at}}
	case len(distinctive(c.withoutSeller(quoted))) > 0:
		c.askAboutTag(quoted, at)
	}
	return nil
}

// hasNegation keeps "smoking" from meaning "no smoking".
func hasNegation(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool { return negations[w.Text] }) ||
		words[len(words)-1].Text == "free"
}

// checkTagChoice asks about "local or organic", since a goal demands all of its tags.
func (c *check) checkTagChoice(tags []tag) {
	for _, a := range tags {
		for _, b := range tags {
			between := span{a.to, b.from}
			if between.len() <= 3 && c.text.has(between, orWords) && c.allUnread(between) {
				c.ask("Must the seller be tagged %s, or %s? Goals take no choice of tags.",
					quote(a.text), quote(b.text))
			}
		}
	}
}

// doubtQuote drops a quality that the task does not ask for. In another language it may be a translation.
func (c *check) doubtQuote(quoted string, words []word) {
	isGoods := slices.ContainsFunc(c.text.find(words), func(s span) bool { return !c.allUnread(s) })
	switch {
	case isGoods:
	case c.text.isEnglish():
		c.drop("a seller that is %s, which the task does not ask for", quote(quoted))
	default:
		c.askAgain("Must the seller be %s?", "%s is not in the task's words", quote(quoted))
	}
}

func (c *check) askAboutTag(quoted string, at span) {
	if c.isOtherPart(at) {
		return
	}
	c.mark(at, sellerTag)
	if len(c.catalog.tags) == 0 {
		c.ask("The task asks for %s, and no seller has a tag for that. Will any seller do?", quote(quoted))
		return
	}
	c.ask("No seller is tagged %s. Is one of these meant: %s?", quote(quoted), quoteAll(textsOf(c.catalog.tags), ", "))
}

// isOtherPart reports whether the model has taken for a seller's quality what other checks will see to.
func (c *check) isOtherPart(s span) bool {
	for i := s.from; i < s.to; i++ {
		w := c.text.at(i)
		if w.Digits || c.text.isNegation(i) || hurryWords[w.Text] || sourceWords[w.Text] && oneWords[c.text.word(i-1)] {
			return true
		}
	}
	_, isGoods := longestIn(c.catalog.mentions, s)
	isVariant := slices.ContainsFunc(c.things, func(t *thing) bool {
		return t.name != nil && slices.ContainsFunc(t.name.variants, func(v label) bool {
			return slices.ContainsFunc(c.text.find(v.words), s.overlaps)
		})
	})
	return isGoods || isVariant || !slices.ContainsFunc(c.text.words[s.from:s.to], isSpecific)
}

// tagsIn returns the tags whose words are all in a quote.
func (c *check) tagsIn(quoted []word) (tags []label) {
	whole := slices.DeleteFunc(slices.Clone(c.catalog.tags), func(listed label) bool {
		words := distinctive(listed.words)
		return len(words) == 0 || !covers(quoted, words)
	})
	for _, listed := range whole {
		// "Certified organic" does not ask for "organic" as well, and of two spellings the task's own counts.
		isLonger := func(other label) bool {
			covered := other.text != listed.text && covers(other.words, distinctive(listed.words))
			return covered && (!covers(listed.words, distinctive(other.words)) || len(c.text.find(other.words)) > 0)
		}
		if !slices.ContainsFunc(whole, isLonger) {
			tags = append(tags, listed)
		}
	}
	return tags
}

// tagsOnGoods finds the tag in "organic apples", if the goods have no such variant.
func (c *check) tagsOnGoods() (tags []tag) {
	for _, listed := range c.catalog.tags {
		for _, s := range c.text.find(listed.words) {
			isBefore := func(t *thing) bool {
				isVariant := func(v label) bool { return agora.SameName(v.text, listed.text) }
				return t.from == s.to && t.name != nil && !slices.ContainsFunc(t.name.variants, isVariant)
			}
			isFree := c.allUnread(s) && len(distinctive(listed.words)) > 0
			if isFree && c.text.joined(s.to) && slices.ContainsFunc(c.things, isBefore) {
				tags = append(tags, tag{listed.text, s})
			}
		}
	}
	return tags
}

// isRefused asks about "not organic", since a goal can only demand a tag.
func (c *check) isRefused(t tag) bool {
	const reach = 3
	for i := t.from - 1; i >= max(t.from-reach, 0) && c.text.joined(i+1); i-- {
		if c.text.isNegation(i) && c.isUnread(i) && !strings.Contains(strings.ToLower(t.text), c.text.word(i)+" ") {
			c.mark(span{i, t.from}, unwanted)
			c.ask("Sellers cannot be ruled out by a tag, as in %s. Will any seller do?", c.text.around(i))
			return true
		}
	}
	return false
}

// placeTags puts a tag on the goods that it stands with, and otherwise on every goal.
func (c *check) placeTags(tags []tag, wishes []*wish, goals []agora.Goal) {
	for _, t := range tags {
		nth := slices.IndexFunc(wishes, func(w *wish) bool { return w.span().overlaps(span{t.from, t.to + 1}) })
		if subject, again := c.subject(t.from, wishes); nth < 0 && subject >= 0 {
			followed := subject+1 < len(wishes) && wishes[subject+1].span().from > t.from
			if again || followed {
				nth = subject
			}
		}
		for i := range goals {
			if (nth < 0 || i == nth) && !slices.Contains(goals[i].SellerTags, t.text) {
				goals[i].SellerTags = append(goals[i].SellerTags, t.text)
			}
		}
	}
}
