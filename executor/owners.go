package executor

import (
	"context"
	"maps"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
)

// Owners lists how each owner's limit stands, by id. It has those that agora.JSON lists,
// that a buyer has, or whose buyers have bought.
func (e *Executor) Owners(ctx context.Context, agoraName string, page Page) (List[agora.Spending], error) {
	cursor := func(s agora.Spending) string { return agora.ID(s.Owner) }
	return list(ctx, e, agoraName, page, cursor, func(t *exchange.Turn, count int) (owners []agora.Spending) {
		names := ownerNames(ctx, t)
		for _, id := range slices.Sorted(maps.Keys(names)) {
			if len(owners) < count && id > page.After {
				owners = append(owners, t.Views.Spending(names[id]))
			}
		}
		return owners
	})
}

// Owner says how an owner's limit stands in the present period.
func (e *Executor) Owner(ctx context.Context, agoraName, ownerName string) (spending agora.Spending, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return spending, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		name, known := ownerNames(ctx, t)[agora.ID(ownerName)]
		if !known {
			return agora.Errorf(agora.CodeUnknownOwner, "there is no owner %.80q on the agora %s", ownerName, t.Config.Name)
		}
		spending = t.Views.Spending(name)
		return nil
	})
	return spending, err
}
