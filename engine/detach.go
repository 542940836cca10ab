package engine

import (
	"maps"
	"slices"

	"github.com/agora/agora/agora"
)

// detached returns a summary that shares nothing with this one. What a conversation
// shares with its clones and its configuration must not get into a caller's hands.
func (s Summary) detached() Summary {
	s.Derived, s.Variables, s.Cost = maps.Clone(s.Derived), copyObject(s.Variables), copyPointer(s.Cost)
	s.Orders, s.Refunded = slices.Clone(s.Orders), copyPointer(s.Refunded)
	s.Goals = copyEach(s.Goals, func(g GoalStatus) GoalStatus { return GoalStatus{copyGoal(g.Goal), g.Met} })
	s.DerivedGoals, s.DerivedBudget = copyEach(s.DerivedGoals, copyGoal), copyPointer(s.DerivedBudget)
	s.Questions, s.Dropped = slices.Clone(s.Questions), slices.Clone(s.Dropped)
	s.Receipts = copyEach(s.Receipts, func(r agora.Receipt) agora.Receipt {
		r.Items, r.SellerTags = copyEach(r.Items, copyItem), slices.Clone(r.SellerTags)
		return r
	})
	s.Offers = copyEach(s.Offers, func(o agora.Offer) agora.Offer {
		o.Items, o.SellerTags = copyEach(o.Items, copyItem), slices.Clone(o.SellerTags)
		o.Reputation = copyPointer(o.Reputation)
		return o
	})
	return s
}

func copyItem(item agora.Item) agora.Item {
	item.Aliases = slices.Clone(item.Aliases)
	return item
}

func copyGoal(g agora.Goal) agora.Goal {
	g.AnyOf, g.AllOf = copyEach(g.AnyOf, copyGoal), copyEach(g.AllOf, copyGoal)
	g.SellerTags, g.Value, g.MaxPrice = slices.Clone(g.SellerTags), copyPointer(g.Value), copyPointer(g.MaxPrice)
	return g
}

func copyObject(object map[string]any) map[string]any {
	copied := maps.Clone(object)
	for name, value := range object {
		copied[name] = copyValue(value)
	}
	return copied
}

func copyValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return copyObject(value)
	case []any:
		return copyEach(value, copyValue)
	}
	return value
}

func copyEach[T any](list []T, copyOne func(T) T) []T {
	copied := slices.Clone(list)
	for i, one := range list {
		copied[i] = copyOne(one)
	}
	return copied
}

func copyPointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
