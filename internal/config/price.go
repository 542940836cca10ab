package config

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

var (
	priceVariables = []string{"quantity", "stock", "now"}
	floorVariables = []string{"quantity", "stock", "now", "price"}

	// A variable, an operator or a call. Without one, "1.600" or "-5" would pass
	// as an expression instead of being refused as money.
	expressionSign = regexp.MustCompile(`\$[\pL_]|\*|[\d)]\s*[-+/%]\s*[\d(]|\pL\(`)
)

// amount is a price or floor; fixed is nil for an expression.
type amount struct {
	agent.Amount
	fixed *agora.Money
}

func (f agentFile) readAmount(v value, builtin []string) (amount, bool) {
	if v.is(jsonfile.String) && expressionSign.MatchString(v.node.Text) {
		formula, err := agent.Formula(v.node.Text)
		return amount{Amount: formula}, v.check(err) && f.checkFormula(v, formula, builtin)
	}
	money := remembered(f.known, v, f.agora.readPrice)
	if money == nil {
		return amount{}, false
	}
	return amount{agent.Fixed(*money), money}, true
}

// checkFormula reports whether all of the formula's variables have values.
func (f agentFile) checkFormula(at value, formula agent.Amount, builtin []string) bool {
	values, complete := agent.Variables(f.agora.Rules, f.definition.State), true
	for _, name := range formula.Variables() {
		if _, ok := values[name]; ok || slices.Contains(builtin, name) {
			continue
		}
		complete = false
		if isApp := strings.HasPrefix(name, appPrefix); isApp && !f.agora.unread.state || !isApp && f.stateRead {
			known := slices.AppendSeq(slices.Clone(builtin), maps.Keys(values))
			u := use{name: name, at: at}
			at.fail("unknown %s%s",
				u, cmp.Or(u.hint(known), ": it can use $"+strings.Join(builtin, ", $")+" and the seller's state"))
		}
	}
	return complete
}

// tryPricing quotes one lot at the start, so that a formula that is negative or
// cannot be computed shows now and not in the first trade.
func (f agentFile) tryPricing(at value, pricing agent.Pricing, ware agora.Ware) bool {
	start := f.agora.Rules.Start
	if start.IsZero() {
		start = time.Now()
	}
	trial := agent.Definition{State: f.definition.State, Shop: agent.Shop{Prices: []agent.Pricing{pricing}}}
	_, _, err := trial.LotPrice(f.agora.Rules, 0, ware.After(0, start), ware.Quantity, start)
	if err != nil {
		at.fail("for one lot at the start: %v", cmp.Or(errors.Unwrap(err), err))
	}
	return err == nil
}
