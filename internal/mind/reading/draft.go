package reading

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

var shape = reply.Shape{
	Function: "submit_goals", List: "goals", ItemKey: "item", Extras: []string{"sellerMust", "seller", "dates"},
}

// draft is a model's reply, of which nothing is believed yet.
type draft struct {
	goals            []draftItem
	qualities, dates []string
	seller           string
}

type draftItem struct {
	Item, Listed string
	Quantity     loose
	MaxPrice     loose
	// AnyOf and AllOf are not asked for. A model that writes them anyway has their items read like any others.
	AnyOf, AllOf []draftItem
}

// loose is a string or a number.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	*l = loose(strings.Trim(string(data), `"`))
	return nil
}

func readDraft(result llm.Result) (d draft, repairs []string, err error) {
	found, err := reply.Read(result, shape)
	if err != nil {
		return d, found.Repairs, err
	}
	for i, raw := range found.Items {
		var goal draftItem
		if json.Unmarshal(raw, &goal) != nil || len(goal.flat()) == 0 {
			return d, found.Repairs, fmt.Errorf(`goal %d needs an "item"`, i+1)
		}
		d.goals = append(d.goals, goal.flat()...)
	}
	for i, into := range []any{&d.qualities, &d.seller, &d.dates} {
		if raw := found.Extras[shape.Extras[i]]; raw != nil && json.Unmarshal(raw, into) != nil {
			return d, found.Repairs, fmt.Errorf("%q must be written as in the examples", shape.Extras[i])
		}
	}
	if max(len(d.goals), len(d.qualities), len(d.dates)) > agora.MaxOrderLines {
		return d, found.Repairs, fmt.Errorf("a list can have at most %d entries", agora.MaxOrderLines)
	}
	return d, found.Repairs, nil
}

func (g draftItem) flat() (all []draftItem) {
	if strings.TrimSpace(g.Item) != "" {
		all = append(all, g)
	}
	for _, part := range slices.Concat(g.AnyOf, g.AllOf) {
		all = append(all, part.flat()...)
	}
	return all
}

func (d draft) items() (items []string) {
	for _, goal := range d.goals {
		items = append(items, goal.Item)
	}
	return items
}
