package think

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/sequence"
	"github.com/agora/agora/llm"
)

// pricingCooldown keeps buyers' questions from spending a model's tokens on a rule that it cannot write.
const pricingCooldown = time.Minute

// Answer has a seller answer a question, by its rules or its model, at the prices of its pricing.
// The work counts even with an error, which means that a model or an interpreter could not be had.
func (m Mind) Answer(
	ctx context.Context, stall agent.Stall, prompt llm.Prompt,
) (answer agora.Message, work []engine.Entry, err error) {
	pricer := &pricer{Mind: m, stall: stall, prices: map[string]price{}}
	if stall.Seller.Pricing != nil {
		stall.Reprice = func(quote json.RawMessage) (agora.Money, error) { return pricer.price(ctx, quote) }
	}
	if m.Model == agent.Builtin {
		answer = stall.BuiltinReply()
	} else {
		answer, work, err = m.consult(ctx, stall, prompt)
	}
	err = errors.Join(err, pricer.err)
	if err != nil {
		answer = NoOffer()
	}
	return answer, append(pricer.failures, work...), err
}

// pricer runs a seller's pricing for one answer, once for each quote.
type pricer struct {
	Mind
	stall  agent.Stall
	prices map[string]price
	// failures has the first run that gave no price, for the seller's conversation.
	failures []engine.Entry
	err      error
}

type price struct {
	amount agora.Money
	err    error
}

func (p *pricer) price(ctx context.Context, quote json.RawMessage) (agora.Money, error) {
	known, ok := p.prices[string(quote)]
	if p.err != nil {
		return known.amount, p.err
	}
	if !ok {
		known.amount, known.err = p.compute(ctx, quote)
		p.prices[string(quote)] = known
	}
	return known.amount, known.err
}

func (p *pricer) compute(ctx context.Context, quote json.RawMessage) (amount agora.Money, err error) {
	s := *p.stall.Seller.Pricing
	s.Values = slices.Concat([]json.RawMessage{quote}, s.Values)
	if s.Model == "" {
		s.Model = p.Model
	}
	host := p.host(s.Model, "")
	host.Preface, host.Cooldown = agent.PricingPreface, pricingCooldown
	host.Accept = func(result json.RawMessage) (err error) {
		amount, err = agent.ReadPrice(result, p.stall.Rules.Currency)
		return err
	}
	computed, err := sequence.Run(ctx, host, s)
	switch {
	case err != nil:
		p.err = fmt.Errorf("its pricing cannot be run: %w", err)
		return amount, p.err
	case len(computed.Failures) == 0:
		return amount, nil
	case len(p.failures) == 0:
		use := callOf(s)
		describe(&use, computed)
		p.failures = []engine.Entry{{Tool: &use}}
	}
	// The error is the seller's own, and may quote its rule.
	return amount, errors.New("the pricing gives no price for that")
}
