package reading

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/measure"
	"github.com/agora/agora/internal/prose"
)

// lead is what stands between a count and its goods, as in "3 large jars of honey".
type lead struct {
	// packed says that it has a container or an "x", which make the number a count.
	packed bool
	// unknown says that it has a word that may make the goods other goods.
	unknown bool
}

// readBefore reads "3 cans of", "a dozen", "2.5 kg of" and "2 x 500 g".
func (c *check) readBefore(t *thing) {
	const reach = 8
	var l lead
	for i := t.from - 1; i >= max(t.from-reach, 0); i-- {
		if !c.leadsOn(i) {
			c.checkUncounted(t, i, l)
			return
		}
		w := c.text.at(i)
		n, isNumber := c.text.numerals[i]
		content, isMeasure := c.measureEndingAt(i)
		switch {
		case c.owners[i] == sellerTag:
		case c.owners[i] != unread:
			return
		case isMeasure:
			c.takeMeasure(t, content, l)
			i, l.unknown = content.from, false
		case isNumber:
			c.takeCount(t, n, l)
			return
		case articles[w.Text]:
			c.takeArticle(t, i, l)
			return
		case isPiece(w.Text):
			l.packed = true
		case ofWords[w.Text] || w.Text == "each" || harmless[w.Text]:
		case c.text.word(i+1) == "of" && !crates[w.Text] && !prose.IsUnit(w.Text) && c.isCounted(i):
			l.packed = true // "3 loaves of"
		case !isContent(w) || strings.HasSuffix(w.Text, "ing") || c.text.isNegation(i):
			c.checkUncounted(t, i, l)
			return
		default:
			l.unknown = true
		}
	}
}

// checkUncounted asks about "buy almond milk" and ", almond milk". Elsewhere the unknown word may be a verb.
func (c *check) checkUncounted(t *thing, before int, l lead) {
	inList := c.owners[before] != unread && hasComma(c.text.at(before+1).Gap)
	if l.unknown && !t.setOff && (inList || buyWords[c.text.word(before)] || c.text.word(before) == "and") {
		c.takeLead(t, before+1, l)
	}
}

func (c *check) leadsOn(i int) bool {
	return c.text.joined(i+1) || strings.TrimSpace(c.text.at(i+1).Gap) == "." && prose.IsUnit(c.text.word(i))
}

func (c *check) isCounted(i int) bool {
	_, isNumber := c.text.numerals[i-1]
	return isNumber || articles[c.text.word(i-1)]
}

// measureEndingAt finds a number or an article, and a unit of mass, volume or length.
func (c *check) measureEndingAt(i int) (span, bool) {
	if unit := c.text.word(i); !measure.IsUnit(unit) || unit == "in" || !c.text.joined(i) {
		return span{}, false
	}
	if n, isNumber := c.text.numerals[i-1]; isNumber {
		return span{n.First, i + 1}, true
	}
	return span{i - 1, i + 1}, articles[c.text.word(i-1)] && c.text.word(i-2) != "half" && c.text.word(i-2) != "of"
}

// takeMeasure reads an amount. It becomes a size if a count turns up too.
func (c *check) takeMeasure(t *thing, s span, l lead) {
	written := c.text.written(s)
	if n, isNumber := c.text.numerals[s.to-2]; !c.text.at(s.from).Digits && (n.Whole || !isNumber) {
		written = strconv.FormatInt(max(n.Value, 1), 10) + " " + c.text.word(s.to-1)
	}
	m, err := measure.Parse(written)
	_, afterNumber := c.text.numerals[s.from-1]
	switch {
	case err != nil:
		c.ask("How much %s is wanted? %v.", quote(t.Item), err)
	case t.goal.Amount != "" || afterNumber && c.text.at(s.from-1).Digits && c.text.joined(s.from):
		c.ask("How much %s is wanted? %s cannot be read as one amount.", quote(t.Item), c.text.around(s.from))
	default:
		t.goal.Amount = m.String()
	}
	c.takeLead(t, s.from, l)
}

func (c *check) takeCount(t *thing, n prose.Numeral, l lead) {
	s := span{n.First, n.Last + 1}
	alone := c.text.written(s) + " things"
	_, err := prose.ReadCount(alone, prose.Goods{Names: []string{"things"}, Has: func(string) bool { return true }})
	isPackSize := n.Value > 1 && c.text.word(n.Last+1) == "pack" // "a 6-pack"
	if !n.Whole || isPackSize || err != nil && !l.packed || agora.CheckQuantity(n.Value) != nil {
		c.ask("How many are wanted of %s? %s", c.text.quote(span{n.First, t.to}), advice(t))
		t.counted, t.goal.Quantity = true, max(t.guess(), 1)
	} else {
		t.setCount(n.Value)
	}
	c.takeLead(t, n.First, l)
}

func advice(t *thing) string { return "Write it as in " + quote("3 x "+t.Item) + "." }

// takeArticle makes "a 2 kg bag" one bag. An article may also belong to another noun, as in "a shop stocks rice".
func (c *check) takeArticle(t *thing, at int, l lead) {
	switch {
	case l.unknown && t.setOff:
		return
	case t.goal.Amount != "":
		t.setCount(1)
	}
	c.takeLead(t, at, l)
}

func (c *check) takeLead(t *thing, from int, l lead) {
	if l.unknown && t.name != nil {
		c.askUnlisted(t, c.text.written(span{from, t.to}))
	}
	c.mark(span{from, t.from}, count)
	t.from = from
}

func (t *thing) setCount(units int64) { t.counted, t.goal.Quantity = true, units }

// guess returns the model's quantity, or 0.
func (t *thing) guess() int64 {
	units, err := strconv.ParseInt(string(t.Quantity), 10, 64)
	if err != nil || agora.CheckQuantity(units) != nil {
		return 0
	}
	return units
}

// readAfter reads "x3", "(3)", ", quantity: 3", "(3 cans)" and "(500 g)".
func (c *check) readAfter(t *thing) {
	for c.isUnread(t.to) && c.text.sameSentence(t.to-1, t.to) {
		at, labelled := t.to, countLabels[c.text.word(t.to)]
		if labelled {
			at++
		}
		if labelled && c.text.word(at) == "of" {
			at++
		}
		n, isNumber := c.text.numeralFrom(at)
		if !isNumber || !c.isUnread(at) {
			break
		}
		end := n.Last + 1
		content, isMeasure := c.measureEndingAt(end)
		if isMeasure || (isPiece(c.text.word(end)) || c.closesBracket(at, end)) && c.text.joined(end) {
			end++
		}
		// In "tea, 3 cakes" the number belongs to what follows.
		if c.leadsToGoods(end) || !isMeasure && (!n.Whole || t.counted || !labelled && n.Value != t.guess()) {
			break
		}
		if isMeasure {
			from := t.from
			c.takeMeasure(t, content, lead{})
			t.from = from
		} else if agora.CheckQuantity(n.Value) == nil {
			t.setCount(n.Value)
		} else {
			break
		}
		c.mark(span{t.to, end}, count)
		t.to = end
	}
}

// closesBracket reports whether a number and one word for its pieces stand in brackets, as in "(2 servings)".
func (c *check) closesBracket(number, piece int) bool {
	w := c.text.at(piece)
	return c.isUnread(piece) && strings.Contains(c.text.at(number).Gap, "(") &&
		strings.HasPrefix(c.text.gapAfter(piece), ")") && !prose.IsUnit(w.Text) && !crates[w.Text]
}

func (c *check) leadsToGoods(i int) bool {
	w := c.text.at(i)
	return c.text.joined(i) && (w.Text == "of" || isContent(w) && c.owners[i] <= goods && !dueWords[w.Text])
}

// findCount settles a thing that has no count beside it. The model's number is taken only if the task has it to spare.
func (c *check) findCount(t *thing) {
	switch {
	case t.counted && t.goal.Amount != "":
		t.goal.Size, t.goal.Amount = t.goal.Amount, ""
	case t.counted || t.goal.Amount != "":
	case t.guess() <= 1 && c.followsCountedChoice(t):
		t.goal.Quantity = 1
		c.ask("How many are wanted of %s? %s", quote(t.Item), advice(t))
	case t.guess() <= 1 || c.isInName(t):
		t.goal.Quantity = 1
	case c.sharesCount(t) || c.takeSpare(t):
		t.setCount(t.guess())
	default:
		t.goal.Quantity = t.guess()
		c.askAgain("How many are wanted of %s? Is it %d?", "the task does not count %s as %d", quote(t.Item), t.guess())
	}
}

// isInName reports whether the model has taken its count from the name, as in "Five Spice Duck".
func (c *check) isInName(t *thing) bool {
	for i := t.from; i < t.to && t.name != nil; i++ {
		n, isNumber := c.text.numerals[i]
		if isNumber && n.Value == t.guess() && slices.ContainsFunc(t.name.words, c.text.at(i).is) {
			return true
		}
	}
	return false
}

// followsCountedChoice is true of the pears in "3 apples or pears".
func (c *check) followsCountedChoice(t *thing) bool {
	return c.owners[t.from] == goods && slices.ContainsFunc(c.things, func(other *thing) bool {
		return other.to+1 == t.from && other.goal.Quantity > 1 && c.linkBetween(other, t) == either
	})
}

// sharesCount is for "two loins, wild or farmed" and "2 each of tea and cake".
func (c *check) sharesCount(t *thing) bool {
	return slices.ContainsFunc(c.things, func(other *thing) bool {
		isShared := c.linkBetween(other, t) == either || c.text.has(other.span, eachWords)
		return other.counted && other.goal.Quantity == t.guess() && isShared && c.text.sameSentence(other.from, t.from)
	})
}

// takeSpare is for "I need candles. Get 12 of them".
func (c *check) takeSpare(t *thing) bool {
	for i := range c.text.words {
		n, isNumber := c.text.numerals[i]
		isSpare := c.isUnread(i) || c.text.has(span{i, i + 3}, eachWords)
		if isNumber && n.Whole && n.Value == t.guess() && isSpare && c.standsAlone(n) {
			c.mark(span{n.First, n.Last + 1}, count)
			return true
		}
	}
	return false
}

// standsAlone reports whether a number counts nothing that follows it, and is no price.
func (c *check) standsAlone(n prose.Numeral) bool {
	next := c.text.at(n.Last + 1)
	mayBePrice := beforePrice[c.text.word(n.First-1)] && !countLabels[c.text.word(n.First-2)]
	ofEach := c.text.word(n.Last+2) == "each" || c.text.word(n.Last+2) == "of" && !isContent(c.text.at(n.Last+3))
	countsPieces := isPiece(next.Text) || ofEach && !prose.IsUnit(next.Text)
	return !mayBePrice && (!c.text.joined(n.Last+1) || !isContent(next) || countsPieces)
}
