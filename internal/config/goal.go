package config

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

var goalKeys = []string{
	"item", "variant", "quantity", "anyOf", "allOf", "sellerTags", "value", "maxPrice",
	"sku", "gtin", "size", "amount", "deliverBy",
}

func (a *Agora) readGoals(v value) (goals []agora.Goal) {
	for _, entry := range v.list(agora.MaxGoals) {
		var goal agora.Goal
		if entry.readsCleanly(func() { goal = a.readGoal(entry) }) {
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
		AnyOf: a.readParts(o.get("anyOf"), agora.MaxWays), AllOf: a.readParts(o.get("allOf"), agora.MaxOrderLines),
		SellerTags: o.get("sellerTags").labels(), Value: a.readMoney(o.get("value")),
		MaxPrice: a.readMoney(o.get("maxPrice")), DeliverBy: o.get("deliverBy").time(agora.ParseDeadline, a.Rules.Zone),
		SKU: o.get("sku").sku(), GTIN: o.get("gtin").gtin(),
		Size: o.get("size").measure(), Amount: o.get("amount").measure(),
	}
	kinds := len(o.present("anyOf", "allOf"))
	namesGoods := o.has("item") || !o.get("sku").isBlank() || !o.get("gtin").isBlank()
	switch {
	case namesGoods && kinds > 0 || !namesGoods && kinds != 1:
		o.fail(`a goal has exactly one of "item", "anyOf" and "allOf"; "sku" or "gtin" can stand for "item"`)
	case !namesGoods:
		o.refuse(`a key of an item: move it into the entries of "anyOf" or "allOf"`,
			"variant", "quantity", "size", "amount")
	case goal.Amount != "":
		o.refuse(`a number of units, and this goal has an "amount": keep one of them`, "quantity")
	default:
		goal.Quantity = max(goal.Quantity, 1)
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
	if slices.ContainsFunc(ways, func(way agora.Way) bool { return len(way.Needs) > agora.MaxOrderLines }) {
		at.fail("this goal needs too many items on one receipt: the limit is %d", agora.MaxOrderLines)
	}
}
