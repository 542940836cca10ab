package reading

import "slices"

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

// introducesSeller reports whether a noun with a relative clause begins at a position, and that clause has the goods.
func (c *check) introducesSeller(at int) bool {
	const longestNoun = 4
	if !c.isSingular(at) || at > c.things[0].from {
		return false
	}
	for i := at + 2; i <= at+1+longestNoun && i < c.things[0].from && c.text.sameSentence(at, i); i++ {
		if relatives[c.text.word(i)] {
			return c.text.at(c.things[0].from).sentence <= c.text.at(at).sentence+1
		}
	}
	return false
}

func (c *check) isSingular(at int) bool {
	return c.isUnread(at) && (articles[c.text.word(at)] || oneWords[c.text.word(at)])
}

// isSingleSeller passes over the buyer in "for a school", and a seller of only some goods in "tea from a farm, and cake".
func (c *check) isSingleSeller(s span) bool {
	if !c.isSingular(s.from) {
		s.from--
	}
	isBuyer := c.text.word(s.from-1) == "for" && !searchWords[c.text.word(s.from-2)]
	isAmid := s.from > c.things[0].from && s.from < c.things[len(c.things)-1].from
	return c.isSingular(s.from) && !isBuyer && !isAmid && !slices.Contains(c.owners[s.from:s.to], goods)
}
