package reading

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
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
		if isName || !c.isOnlyTag(wordsOf(item.Item)) {
			items = append(items, item)
		} else {
			qualities = append(qualities, item.Item)
		}
	}
	return items, qualities
}

// isOnlyTag reports whether some words name a tag and nothing else.
func (c *check) isOnlyTag(words []word) bool {
	return len(distinctive(words)) > 0 && slices.ContainsFunc(c.catalog.tags, func(listed label) bool {
		return covers(listed.words, distinctive(words)) && 2*len(distinctive(words)) > len(distinctive(listed.words))
	})
}

// readTags matches what the model says the seller must be with the tags that sellers have.
func (c *check) readTags(quotes []string) (tags []tag) {
	for _, quoted := range quotes {
		words := wordsOf(quoted)
		if len(distinctive(words)) == 0 {
			continue
		}
		at, found := c.locate(distinctive(words))
		if !found {
			c.doubtQuote(quoted, words)
			continue
		}
		matches := c.tagsIn(words, at)
		if len(matches) == 0 {
			c.askAboutTag(quoted, at)
		}
		tags = append(tags, matches...)
	}
	tags = append(tags, c.tagsOnGoods()...)
	for _, t := range tags {
		c.mark(t.span, sellerTag)
	}
	return slices.DeleteFunc(tags, c.isRefused)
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
	return isGoods || isVariant || !slices.ContainsFunc(c.text.words[s.from:s.to], func(w word) bool {
		return isContent(w) && !harmless[w.Text]
	})
}

// tagsIn returns the tags that a quote names: all that it has whole, or else the only one that it is a part of.
func (c *check) tagsIn(quoted []word, at span) (tags []tag) {
	var whole, partly []label
	for _, listed := range c.catalog.tags {
		words := distinctive(listed.words)
		switch {
		case len(words) == 0:
		case covers(quoted, words):
			whole = append(whole, listed)
		case covers(listed.words, distinctive(quoted)):
			partly = append(partly, listed)
		}
	}
	if len(whole) == 0 && len(partly) == 1 {
		return []tag{{partly[0].text, at}}
	}
	for _, listed := range whole {
		// "Certified organic" does not ask for "organic" as well, and of two spellings the task's own counts.
		isLonger := func(other label) bool {
			covered := other.text != listed.text && covers(other.words, distinctive(listed.words))
			return covered && (!covers(listed.words, distinctive(other.words)) || len(c.text.find(other.words)) > 0)
		}
		if !slices.ContainsFunc(whole, isLonger) {
			tags = append(tags, tag{listed.text, at})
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
			if c.allUnread(s) && c.text.joined(s.to) && len(distinctive(listed.words)) > 0 && slices.ContainsFunc(c.things, isBefore) {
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

// locate returns the shortest stretch of one sentence that has all of some words, in any form, outside the goods.
func (c *check) locate(words []word) (best span, found bool) {
	longest := 2*len(words) + 3
	for from := range c.text.words {
		if c.owners[from] == goods || !slices.ContainsFunc(words, func(w word) bool { return beginsAlike(w, c.text.at(from)) }) {
			continue
		}
		var stretch []word
		for to := from + 1; to <= from+longest && c.text.sameSentence(from, to-1); to++ {
			if c.owners[to-1] != goods {
				stretch = append(stretch, c.text.at(to-1))
			}
			if covers(stretch, words) && (!found || to-from < best.len()) {
				best, found = span{from, to}, true
			}
		}
	}
	return best, found
}

func beginsAlike(a, b word) bool { return a.Text != "" && b.Text != "" && a.Text[0] == b.Text[0] }

// distinctive returns the words that tell one quality from another.
func distinctive(words []word) []word {
	return slices.DeleteFunc(slices.Clone(words), func(w word) bool { return !isContent(w) || lightWords[w.Text] })
}

// covers reports whether some words have all the wanted ones, in any form. "On-site" has "onsite", and the reverse.
func covers(words, wanted []word) bool {
	has := func(text string) bool {
		for i, w := range words {
			if sameStem(w.Text, text) || i > 0 && words[i-1].Text+w.Text == text {
				return true
			}
		}
		return false
	}
	for i, w := range wanted {
		inPair := i > 0 && has(wanted[i-1].Text+w.Text) || i+1 < len(wanted) && has(w.Text+wanted[i+1].Text)
		if !has(w.Text) && !inPair {
			return false
		}
	}
	return true
}

// endings make another form of a word, and not another word, as "less" would.
var endings = strings.Fields("ibility ability iveness ations ation ance able ible ness ing ion ive ity ies ed es ly e s y")

func sameStem(a, b string) bool {
	return a == b || a != "" && b != "" && a[0] == b[0] && stem(a) == stem(b)
}

func stem(word string) string {
	const shortest = 4
	for _, ending := range endings {
		root, ok := strings.CutSuffix(word, ending)
		isPlural := ending == "s" && !strings.HasSuffix(root, "s")
		if ok && (isPlural || ending != "s" && len(root) >= shortest) {
			return root
		}
	}
	return word
}
