package reading

import (
	"slices"
	"strings"
)

// The phrases here say what goals cannot. They are not read, and only make a question.
var (
	// reservations stand right before goods, which are then not simply to be bought.
	reservations = phrases(`all of the, all the, anything but, as many, as much, bought, cancel, everything but, fewer
		than, forget, leave out, less than, more than, remove, return, we have`)
	// provisos begin a clause on which the purchase depends.
	provisos = phrases("if it, if they, otherwise, unless")
	// complications may stand anywhere in a sentence that has been read.
	complications = phrases(`and or, different sellers, different shops, different suppliers, same amount,
		same number, wait till, wait until`)
)

func phrases(list string) (all [][]string) {
	for phrase := range strings.SplitSeq(list, ",") {
		all = append(all, strings.Fields(phrase))
	}
	return all
}

func (c *check) checkConditions() {
	for i := range c.text.words {
		if !c.isUnread(i) {
			continue
		}
		if end, ok := c.text.saysAny(i, reservations); ok && c.beginsGoods(end) && !c.isRequest(i) {
			c.ask("How many are wanted, if any, given %s?", c.text.around(end-1))
		}
		if end, ok := c.text.saysAny(i, provisos); ok && c.hasUnreadWish(end) {
			c.askToLeaveOut(i)
		}
		if _, ok := c.text.saysAny(i, complications); ok && !c.allUnread(c.text.sentenceOf(i)) {
			c.askToLeaveOut(i)
		}
	}
}

func (c *check) askToLeaveOut(at int) {
	c.ask("Goals cannot say %s. Can that be left out?", c.text.around(at))
}

func (c *check) beginsGoods(at int) bool {
	if c.text.word(at) == "the" {
		at++
	}
	return c.text.joined(at) && slices.ContainsFunc(c.things, func(t *thing) bool { return t.from == at })
}

// isRequest passes over "don't forget" and "could we have".
func (c *check) isRequest(at int) bool {
	before := c.text.word(at - 1)
	return c.text.joined(at) && slices.Contains([]string{"can", "could", "may", "not", "t"}, before)
}

// hasUnreadWish looks from a position to the end of its clause.
func (c *check) hasUnreadWish(from int) bool {
	for i := from; c.text.joined(i); i++ {
		if c.isUnread(i) && isSpecific(c.text.at(i)) {
			return true
		}
	}
	return false
}
