package reading

import (
	"slices"
	"strings"
)

// isBundle reports whether one seller is to supply everything: "from the same shop", "a shop that has",
// or a seller that the model has quoted and that the task puts in the singular.
func (c *check) isBundle(seller string) bool {
	if len(c.things) < 2 {
		return false
	}
	for i, w := range c.text.words {
		saysOne := oneWords[w.Text] && sourceWords[c.text.word(i+1)] && !c.text.isNegation(i-2)
		if c.isUnread(i) && saysOne || c.introducesSeller(i) {
			return true
		}
	}
	return slices.ContainsFunc(c.text.find(wordsOf(seller)), c.isSingleSeller)
}

// introducesSeller reports whether a singular noun begins at a position, and the task makes it the source of the goods:
// "a shop that has", "find a shop selling", "from a shop", or "the shop must be" before a tag.
func (c *check) introducesSeller(at int) bool {
	const longestNoun = 4
	first, before := c.things[0].from, c.text.word(at-1)
	isSought := searchWords[before] || (before == "for" || before == "of") && searchWords[c.text.word(at-2)]
	switch {
	case c.isAmid(at):
		return false
	case c.isSingular(at) && (before == "from" || isSought), isSought && at < first && c.beginsClause(at+1):
		return true
	case !c.isSingular(at) && c.text.word(at) != "the":
		return false
	}
	hasGoods := at < first && c.text.at(first).sentence <= c.text.at(at).sentence+1
	for i := at + 2; i <= at+1+longestNoun && c.text.sameSentence(at, i) && c.owners[i-1] != goods; i++ {
		isPlural := strings.HasSuffix(c.text.word(i-1), "s") && !strings.HasSuffix(c.text.word(i-1), "ss")
		switch w := c.text.word(i); {
		case c.text.supplies(i) && c.isSingular(at):
			return true
		case relatives[w] && c.isSingular(at):
			return hasGoods || c.tagFollows(i)
		case w == "with" && c.isSingular(at):
			return c.tagFollows(i)
		case modals[w] && !isPlural:
			return c.tagFollows(i)
		}
	}
	return false
}

func (c *check) beginsClause(at int) bool {
	return relatives[c.text.word(at)] || c.text.supplies(at)
}

func (c *check) tagFollows(at int) bool {
	for i := at; c.text.sameSentence(at, i); i++ {
		if c.owners[i] == sellerTag {
			return true
		}
	}
	return false
}

// isAmid is true of the seller in "tea from a farm, and cake", who supplies only some of the goods.
func (c *check) isAmid(at int) bool {
	return at > c.things[0].from && at < c.things[len(c.things)-1].from
}

func (c *check) isSingular(at int) bool {
	return c.isUnread(at) && (articles[c.text.word(at)] || oneWords[c.text.word(at)])
}

// isSingleSeller passes over the buyer in "for a school".
func (c *check) isSingleSeller(s span) bool {
	if !c.isSingular(s.from) {
		s.from--
	}
	isBuyer := c.text.word(s.from-1) == "for" && !searchWords[c.text.word(s.from-2)]
	return c.isSingular(s.from) && !isBuyer && !c.isAmid(s.from) && !slices.Contains(c.owners[s.from:s.to], goods)
}
