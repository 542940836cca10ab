package config

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

var goalKeys = []string{"item", "variant", "quantity", "anyOf", "allOf", "sellerTags", "value", "maxPrice"}

func (a *Agora) readGoals(v value) (goals []agora.Goal) {
	for _, entry := range v.list(agora.MaxGoals) {
		var goal agora.Goal
		if entry.faultless(func() { goal = a.readGoal(entry) }) {
			checkWays(entry, goal)
		}
		goals = append(goals, goal)
	}
	return goals
}

func (a *Agora) readGoal(v value) agora.Goal {
	if v.is(jsonfile.String) {
		return agora.Goal{Item: v.oneLine(), Quantity: 1}
	}
	if !v.is(jsonfile.Object) {
		v.wrongKind("an item's name or an object")
		return agora.Goal{}
	}
	o, _ := v.object(goalKeys...)
	goal := agora.Goal{
		Item: o.get("item").oneLine(), Variant: o.get("variant").optionalLine(), Quantity: o.get("quantity").quantity(),
		AnyOf: a.readParts(o.get("anyOf"), agora.MaxWays), AllOf: a.readParts(o.get("allOf"), agora.MaxItems),
		SellerTags: o.get("sellerTags").labels(), Value: a.readMoney(o.get("value")),
		MaxPrice: a.readMoney(o.get("maxPrice")),
	}
	switch {
	case len(o.present("item", "anyOf", "allOf")) != 1:
		o.fail(`a goal has exactly one of "item", "anyOf" and "allOf"`)
	case o.has("item"):
		goal.Quantity = max(goal.Quantity, 1)
	default:
		o.refuse(`a key of an item: move it into the entries of "anyOf" or "allOf"`, "variant", "quantity")
	}
	return goal
}

func (a *Agora) readParts(v value, limit int) (parts []agora.Goal) {
	for _, entry := range v.filled().list(limit) {
		parts = append(parts, a.readGoal(entry))
	}
	return parts
}

func checkWays(at value, goal agora.Goal) {
	ways := goal.Ways()
	if len(ways) > agora.MaxWays {
		at.fail("this goal can be met in too many ways: the limit is %d", agora.MaxWays)
	}
	if slices.ContainsFunc(ways, func(way agora.Way) bool { return len(way.Needs) > agora.MaxItems }) {
		at.fail("this goal needs too many items on one receipt: the limit is %d", agora.MaxItems)
	}
}
