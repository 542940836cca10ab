package reading

import (
	"slices"
)

// negationBefore returns the position of the word that rules out the goods at a position, or -1: "no glue",
// "don't buy any glue", "neither tape nor glue".
func (c *check) negationBefore(at int) int {
	const reach = 5
	for i := at - 1; i >= max(at-reach, 0) && c.text.joined(i+1); i-- {
		switch w, next := c.text.at(i), c.text.word(i+1); {
		case c.text.isNegation(i) && c.text.has(span{i - 3, i}, conditions):
			return -1 // "if there is no glue"
		case c.text.isNegation(i) && !narrowings[w.Text], c.owners[i] == unwanted && c.text.has(span{i, at}, orWords),
			w.Text == "instead" && next == "of", w.Text == "rather" && next == "than":
			return i
		case isContent(w) && !afterNegation[w.Text] || andWords[w.Text]:
			return -1
		}
	}
	return -1
}

// checkNegations asks about "without onions" and the like, but not about "I have no other requirements".
func (c *check) checkNegations() {
	for i := range c.text.words {
		if c.isUnread(i) && c.text.isNegation(i) && !c.deniesWishes(i) {
			c.askToLeaveOut(i)
		}
	}
	for _, t := range c.things {
		if !t.counted && t.goal.Amount == "" && c.continuesUnwanted(t.from) {
			c.ask("Is %s wanted or not?", c.text.quote(t.span))
		}
	}
}

// deniesWishes reports whether a negation stands in a sentence that asks for nothing.
func (c *check) deniesWishes(at int) bool {
	s := c.text.sentenceOf(at)
	isVague := c.text.has(span{at + 1, min(at+4, s.to)}, unspecified)
	return c.allUnread(s) && (isVague || !slices.ContainsFunc(c.text.words[s.from:s.to], isSpecific))
}

// continuesUnwanted is true of the pears in "no apples, pears or plums".
func (c *check) continuesUnwanted(at int) bool {
	i := at - 1
	for c.isUnread(i) && (andWords[c.text.word(i)] || c.text.word(i) == "the") {
		i--
	}
	return i >= 0 && c.owners[i] == unwanted && c.text.sameSentence(i, at)
}
