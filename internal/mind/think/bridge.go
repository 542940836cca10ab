package think

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/llm"
)

// maxQueries is how often one cell may ask for offers.
const maxQueries = 50

// Counter is how a buyer's cell reaches the market.
type Counter struct {
	Rules agora.Rules
	// Kernels are those that the buyer's conversation names.
	Kernels map[string]string
	// View returns what the buyer knows now.
	View func(context.Context) (agent.View, error)
	// Ask sends a QUERY, and returns the replies once all are in.
	Ask func(context.Context, agora.Message) ([]agora.Message, error)
}

// bridge serves the tool object of one cell. Nothing that a cell calls spends money.
type bridge struct {
	*Counter
	queries int
	plan    *agent.Plan
}

func (b *bridge) functions() map[string]kernel.Function {
	return map[string]kernel.Function{
		"offers":      b.reading(func(v agent.View) any { return offersOf(v.Offers) }),
		"goals":       b.reading(goalsOf),
		"money":       b.reading(moneyOf),
		"query":       {Call: b.query, Waits: true},
		"submit_plan": {Call: b.submitPlan},
	}
}

func (b *bridge) reading(read func(agent.View) any) kernel.Function {
	return kernel.Function{Call: func(ctx context.Context, _ json.RawMessage) (any, error) {
		view, err := b.View(ctx)
		if err != nil {
			return nil, err
		}
		return read(view), nil
	}}
}

var queryKeys = []string{"topic", "seller", "targetAgent", "quantity", "items", "tags"}

func (b *bridge) query(ctx context.Context, arguments json.RawMessage) (any, error) {
	b.queries++
	if b.queries > maxQueries {
		return nil, fmt.Errorf("the limit of %d queries in one cell is reached", maxQueries)
	}
	question, err := b.question(arguments)
	if err != nil {
		return nil, err
	}
	replies, err := b.Ask(ctx, question)
	if err != nil {
		return nil, err
	}
	var offers []agora.Offer
	for _, reply := range replies {
		if reply.Action == agora.ActionError && reply.Code != agora.CodeNoReply {
			return nil, fmt.Errorf("%s: %s", reply.Code, reply.Text)
		}
		offers = append(offers, reply.Offers...)
	}
	return offersOf(offers), nil
}

func (b *bridge) question(arguments json.RawMessage) (agora.Message, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(arguments, &fields) != nil || fields == nil {
		return agora.Message{}, errors.New(`give a topic, as in tool.query("3 olives")`)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(queryKeys, key) {
			return agora.Message{}, fmt.Errorf("tool.query takes topic, seller, quantity, items and tags, not %.40q", key)
		}
	}
	if seller := fields["seller"]; seller != nil && string(seller) != "null" {
		fields["targetAgent"] = seller
	}
	fields["action"] = json.RawMessage(`"QUERY"`)
	message, _ := json.Marshal(fields) // it came from JSON
	question, err := b.Rules.DecodeMessage(message, []agora.Action{agora.ActionQuery})
	question.OrderNo = b.queries
	if question.TargetAgent == "" {
		question.TargetAgent = agora.Everyone
	}
	return question, err
}

func (b *bridge) submitPlan(_ context.Context, arguments json.RawMessage) (any, error) {
	if b.plan != nil {
		return nil, errors.New("this cell has handed in its plan already: put all actions into one")
	}
	if bytes.HasPrefix(arguments, []byte("[")) {
		arguments = fmt.Appendf(nil, `{"actions":%s}`, arguments)
	}
	plan, _, err := agent.ReadPlan(llm.Result{Content: floatTotal.ReplaceAllStringFunc(string(arguments), withoutNoise)},
		b.Rules)
	for i, action := range plan.Actions {
		if action.Fault != nil {
			return nil, fmt.Errorf("action %d: %w", i+1, action.Fault)
		}
	}
	if err == nil {
		b.plan = &plan
	}
	return nil, err
}

// floatTotal cannot match inside a string, where the quotes are escaped.
var floatTotal = regexp.MustCompile(`"total":\d{1,15}\.\d{10,20}`)

// withoutNoise makes 3.3 of the 3.3000000000000003 that 1.1 + 2.2 is.
func withoutNoise(total string) string {
	key, amount, _ := strings.Cut(total, ":")
	return key + ":" + decimal.RequireFromString(amount).Round(9).String()
}

// A cell gets amounts as numbers, so that it can add them, and totals also in minor units, to be exact.

type cellOffer struct {
	agora.Offer
	Total json.Number `json:"total"`
	Minor int64       `json:"totalMinor"`
	Items []cellItem  `json:"items"`
	Final bool        `json:"final"`
}

type cellItem struct {
	agora.Item
	Variant string `json:"variant"`
}

func offersOf(offers []agora.Offer) []cellOffer {
	all := make([]cellOffer, len(offers))
	for i, offer := range offers {
		all[i] = cellOffer{Offer: offer, Total: number(offer.Total), Minor: offer.Total.Minor(), Final: offer.Final}
		for _, item := range offer.Items {
			all[i].Items = append(all[i].Items, cellItem{item, item.Variant})
		}
	}
	return all
}

func number(amount agora.Money) json.Number { return json.Number(amount.String()) }

// goalsOf shows no more than the prompt does: no value, and nothing under the mandate "score".
func goalsOf(v agent.View) any {
	goals := []engine.GoalStatus{}
	for i := 0; i < len(v.Mandate.Goals) && !v.Mandate.ScoreOnly; i++ {
		goals = append(goals, engine.GoalStatus{Goal: withoutValue(v.Mandate.Goals[i]), Met: v.Met[i]})
	}
	return goals
}

func withoutValue(goal agora.Goal) agora.Goal {
	goal.Value, goal.AnyOf, goal.AllOf = nil, slices.Clone(goal.AnyOf), slices.Clone(goal.AllOf)
	for _, parts := range [][]agora.Goal{goal.AnyOf, goal.AllOf} {
		for i := range parts {
			parts[i] = withoutValue(parts[i])
		}
	}
	return goal
}

// moneyOf has null for a budget that is unlimited, or not known yet.
func moneyOf(v agent.View) any {
	money := map[string]any{
		"currency":       v.Rules.Currency.String(),
		"spent":          number(v.Spent),
		"budget":         nil,
		"remaining":      nil,
		"remainingMinor": nil,
	}
	if budget := v.Mandate.Budget; budget != nil && !budget.Unlimited {
		money["budget"], money["remaining"] = number(budget.Limit), number(budget.Remaining(v.Spent))
		money["remainingMinor"] = budget.Remaining(v.Spent).Minor()
	}
	return money
}
