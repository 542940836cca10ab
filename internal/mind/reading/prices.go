package reading

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
)

// price is an amount of money in the task.
type price struct {
	agora.Mention
	span
	perUnit bool
}

// markPrices finds every amount with a currency, whatever the model says, so that no ceiling is lost.
func (c *check) markPrices() (prices []price) {
	for _, m := range c.amounts() {
		p := price{Mention: m, span: c.text.covering(m.Start, m.End)}
		if !c.allUnread(p.span) {
			continue
		}
		switch next, unit := c.text.word(p.to), c.text.word(p.to+1); {
		case next == "each" || next == "apiece":
			p.to, p.perUnit = p.to+1, true
		case (next == "per" || next == "a") && (isPiece(unit) || unit == "item"):
			p.to, p.perUnit = p.to+2, true
		}
		c.mark(p.span, money)
		prices = append(prices, p)
	}
	return prices
}

// placePrices makes each price a goal's ceiling or the budget, which it returns.
func (c *check) placePrices(prices []price, wishes []*wish) (budget *agora.Money) {
	for _, p := range prices {
		clause := c.clauseOf(p)
		if !c.isLimit(p, clause) {
			continue
		}
		nth, sure := c.payee(p, clause, prices, wishes)
		switch {
		case !sure || nth < 0 && p.perUnit || nth < 0 && budget != nil && !budget.Equal(p.Amount):
			c.ask("What is %s the limit for: one of the goods, or all together?", c.text.quote(p.span))
		case nth < 0:
			budget = &p.Amount
		default:
			c.setCeiling(wishes[nth], p)
		}
	}
	return budget
}

// clauseOf returns a price with the words around it that have not been read as something else.
func (c *check) clauseOf(p price) span {
	s := p.span
	goesOn := func(i, edge int) bool {
		return c.isUnread(i) && c.text.sameSentence(i, p.from) &&
			!hasComma(c.text.at(edge).Gap) && !andWords[c.text.word(i)]
	}
	for goesOn(s.from-1, s.from) {
		s.from--
	}
	for goesOn(s.to, s.to) {
		s.to++
	}
	return s
}

// isLimit asks about an amount that may be something else than the most to pay, as a budget's grammar does.
func (c *check) isLimit(p price, clause span) bool {
	start, end := min(c.text.at(clause.from).Start, p.Start), max(c.text.at(clause.to-1).End, p.End)
	words := c.Task[start:end]
	if p.perUnit {
		words = c.Task[start:p.End]
	}
	for i := clause.from; i < clause.to; i++ {
		if c.text.isNegation(i) || orWords[c.text.word(i)] {
			c.mark(span{i, i + 1}, money) // "no more than", "or less"
		}
	}
	if c.text.has(clause, lowerBounds) {
		c.ask("Is %s the most to pay?", c.text.quote(p.span))
		return false
	}
	_, err := exact.Budget(words, c.Rules.Currency)
	if err != nil {
		cause := strings.Replace(strings.TrimPrefix(err.Error(), "in its task, "), "its task", "The task", 1)
		c.ask("What is the most to pay? %s.", cause)
	}
	return err == nil
}

// payee returns the wish that a price is about, or -1 for all together. The task's order decides. The model can
// only cast doubt on it.
func (c *check) payee(p price, clause span, prices []price, wishes []*wish) (nth int, sure bool) {
	if c.text.has(clause, totalWords) && !p.perUnit {
		return -1, true
	}
	alone := !slices.ContainsFunc(prices, func(other price) bool {
		return other.span != p.span && c.text.sameSentence(other.from, p.from)
	})
	nth, again := c.subject(p.from, wishes)
	ahead := c.wishAhead(p, wishes)
	moreFollow := ahead+1 < len(wishes) && c.text.sameSentence(wishes[ahead+1].span().from, p.from)
	switch {
	case ahead >= 0 && alone && nth < 0 && moreFollow:
		return -1, true // "20$ for tea and cake"
	case ahead >= 0:
		nth = ahead
	case nth < 0 && p.perUnit && len(wishes) == 1:
		return 0, true
	case nth < 0:
		return -1, true
	case !again && alone && c.endsList(nth, wishes) && (p.perUnit || !c.hasTotal(prices)):
		// "Tea and cake for 5$" is for both, unless the model has read it as for the cake alone.
		setApart := hasComma(c.text.at(clause.from).Gap) || andWords[c.text.word(clause.from-1)]
		return -1, setApart || !c.modelGives(p, wishes[nth]) || c.modelGives(p, wishes[nth-1])
	}
	isGiven := func(w *wish) bool { return c.modelGives(p, w) }
	return nth, isGiven(wishes[nth]) || !slices.ContainsFunc(wishes, isGiven)
}

func (c *check) hasTotal(prices []price) bool {
	return slices.ContainsFunc(prices, func(p price) bool { return c.text.has(c.clauseOf(p), totalWords) })
}

// wishAhead returns the wish in "10$ for the wine" or "a 10$ wine", or -1.
func (c *check) wishAhead(p price, wishes []*wish) int {
	if articles[c.text.word(p.from-1)] && c.text.joined(p.to) {
		if i := slices.IndexFunc(wishes, func(w *wish) bool { return w.span().from == p.to }); i >= 0 {
			return i
		}
	}
	if !forWords[c.text.word(p.to)] || !c.text.joined(p.to) {
		return -1
	}
	at := p.to + 1
	if c.text.word(at) == "the" {
		at++
	}
	m, _ := longestIn(c.catalog.mentions, span{at, at + 1})
	return slices.IndexFunc(wishes, func(w *wish) bool { return w.span().from == at || w.names(m) })
}

func (c *check) modelGives(p price, w *wish) bool {
	isPrice := func(m agora.Mention) bool { return m.Err == nil && m.Amount.Equal(p.Amount) }
	return slices.ContainsFunc(w.things, func(t *thing) bool { return slices.ContainsFunc(t.prices, isPrice) })
}

// setCeiling gives a price inside a choice to the alternative before it, as it does the last of several.
func (c *check) setCeiling(w *wish, p price) {
	things, before := w.things, 0
	for before < len(things) && things[before].from < p.from {
		before++
	}
	hasOwn := slices.ContainsFunc(things, func(t *thing) bool { return t.goal.MaxPrice != nil })
	if before > 0 && (before < len(things) || hasOwn) {
		things = things[before-1 : before]
	}
	if !p.perUnit && len(things) > 1 {
		w.terms.MaxPrice = lower(w.terms.MaxPrice, p.Amount)
		return
	}
	for _, t := range things {
		total, err := p.Amount.Times(t.goal.Quantity)
		switch {
		case !p.perUnit:
			total = p.Amount
		case err != nil || t.goal.Amount != "":
			c.ask("What is the most to pay for all of the %s?", quote(t.Item))
			continue
		}
		t.goal.MaxPrice = lower(t.goal.MaxPrice, total)
	}
}

func lower(known *agora.Money, other agora.Money) *agora.Money {
	if known != nil && known.Compare(other) < 0 {
		return known
	}
	return &other
}

// budgetOf returns what goals can cost at most, for a buyer that has no other budget.
func (c *check) budgetOf(goals []agora.Goal) *agora.Money {
	sum := c.Rules.Currency.FromMinor(0)
	for _, goal := range goals {
		ceilings := goal.MaxPrices()
		if slices.Contains(ceilings, nil) {
			c.ask("What is the most to spend in all? The buyer has no budget.")
			return nil
		}
		sum = sum.Add(*slices.MaxFunc(ceilings, func(a, b *agora.Money) int { return a.Compare(*b) }))
	}
	if len(goals) == 0 {
		return nil
	}
	return &sum
}
