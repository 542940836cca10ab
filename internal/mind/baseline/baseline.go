// Package baseline has buyers that follow one simple rule, to measure other buyers against. They are the three
// of Magentic Marketplace. Each takes its goals in order, asks all sellers for the whole of a goal, and buys one
// offer at the price that was asked. It never haggles or waits.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Prefix begins the model name of each baseline.
const Prefix = "baseline:"

// The baselines, by their model names.
const (
	// Random buys from a random seller that has the items, whatever its tags.
	Random = Prefix + "random"
	// Cheapest buys from the cheapest seller that has the items, whatever its tags.
	Cheapest = Prefix + "cheapest"
	// RandomTagged buys from a random seller that has the items and the goal's sellerTags.
	RandomTagged = Prefix + "random-tagged"
)

// Names returns the baselines' model names.
func Names() []string { return []string{Random, Cheapest, RandomTagged} }

// Is reports whether a model's name is that of a baseline.
func Is(model string) bool { return slices.Contains(Names(), model) }

// NeedsNoModel reports whether a model's name stands for rules: those of the built-in agents, or a baseline's.
func NeedsNoModel(model string) bool { return model == agent.Builtin || Is(model) }

// buyer is a baseline during one plan.
type buyer struct {
	agent.View
	rule string
	seed int64
}

// Plan returns a baseline's next plan. It buys for the goal that the last plan asked about, and asks about the next.
func Plan(model string, seed int64, view agent.View) (plan agent.Plan) {
	b, goals := buyer{view, model, seed}, view.Mandate.Goals
	asked, questions := b.progress()
	var actions []agora.Message
	if asked > 0 && asked <= len(goals) {
		if offer, found := b.choose(asked-1, questions); found {
			actions = append(actions, agora.Message{Action: agora.ActionBuy, TargetAgent: offer.Seller, OfferID: offer.ID})
		}
	}
	switch {
	case asked < len(goals):
		actions = append(actions, b.queries(goals[asked])...)
	case len(actions) == 0:
		actions = append(actions, agora.Message{Action: agora.ActionLeave, Topic: "each goal has been tried once"})
	}
	for i, action := range actions {
		action.OrderNo = i + 1
		plan.Actions = append(plan.Actions, agent.Proposal{Message: action})
	}
	return plan
}

// progress returns how many plans have asked about a goal, and the ids of the last plan's questions.
func (b buyer) progress() (asked int, questions []string) {
	for _, line := range b.Talk {
		if line.From != b.Name {
			continue
		}
		if line.OrderNo == 1 {
			questions = nil
		}
		if line.Action == agora.ActionQuery {
			questions = append(questions, line.ID)
			if len(questions) == 1 {
				asked++
			}
		}
	}
	return asked, questions
}

// queries asks for each way to meet a goal, as one offer.
func (b buyer) queries(goal agora.Goal) (all []agora.Message) {
	for _, way := range goal.Ways() {
		query := agora.Message{Action: agora.ActionQuery, TargetAgent: agora.Everyone, Items: itemsOf(way)}
		if b.rule == RandomTagged {
			query.Tags = tagsOf(way)
		}
		all = append(all, query)
	}
	return all
}

// itemsOf adds up the needs that name the same thing, since a query lists each once.
func itemsOf(way agora.Way) (items []agora.Item) {
	for _, need := range way.Needs {
		i := slices.IndexFunc(items, func(item agora.Item) bool { return item.Is(need.Item) && need.Is(item) })
		if i < 0 {
			items = append(items, need.Item)
		} else {
			items[i].Quantity += need.Quantity
		}
	}
	return items
}

func tagsOf(way agora.Way) (tags []string) {
	for _, need := range way.Needs {
		tags = append(tags, need.SellerTags...)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// choose picks among the answers to a goal's questions. Of one seller's offers it takes the cheapest.
func (b buyer) choose(goal int, questions []string) (chosen agora.Offer, found bool) {
	if goal < len(b.Met) && b.Met[goal] {
		return chosen, false
	}
	candidates := slices.DeleteFunc(b.offersIn(questions), func(offer agora.Offer) bool {
		return !b.canAfford(offer) || !hasItems(offer, b.Mandate.Goals[goal])
	})
	if len(candidates) == 0 {
		return chosen, false
	}
	return slices.MinFunc(candidates, func(x, y agora.Offer) int {
		byPrice, byLot := x.Total.Compare(y.Total), strings.Compare(b.draw(goal, x.Seller), b.draw(goal, y.Seller))
		if b.rule == Cheapest {
			return cmp.Or(byPrice, byLot)
		}
		return cmp.Or(byLot, byPrice)
	}), true
}

// offersIn returns the offers that answered some questions and are still open.
func (b buyer) offersIn(questions []string) []agora.Offer {
	answered := map[string]bool{}
	for _, line := range b.Talk {
		if slices.Contains(questions, line.ReplyTo) {
			for _, offer := range line.Offers {
				answered[offer.ID] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(b.Offers), func(offer agora.Offer) bool { return !answered[offer.ID] })
}

func (b buyer) canAfford(offer agora.Offer) bool {
	budget := b.Mandate.Budget
	return budget.Unlimited || offer.Total.Compare(budget.Remaining(b.Spent)) <= 0
}

// hasItems reports whether an offer would meet a goal if its seller had every tag.
func hasItems(offer agora.Offer, goal agora.Goal) bool {
	receipt := agora.Receipt{Seller: offer.Seller, Items: offer.Items, Total: offer.Total}
	for _, way := range goal.Ways() {
		receipt.SellerTags = append(receipt.SellerTags, tagsOf(way)...)
	}
	return agora.Progress([]agora.Goal{goal}, []agora.Receipt{receipt})[0]
}

// draw gives a seller its lot for one goal of one buyer. It depends on the seed, and not on the order of offers.
func (b buyer) draw(goal int, seller string) string {
	digest := sha256.Sum256(fmt.Append(nil, b.seed, "/", b.Name, "/", goal, "/", seller))
	return string(digest[:])
}
