package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// isOrphan reports whether an order's hosted seller is gone. The order then passes to an
// agent that the operator gives the name, but not to one that only registers under it.
func (t Orders) isOrphan(order process.Order) bool {
	if !order.HostedSeller {
		return false
	}
	heir := t.Roster.ByID(agora.ID(order.Seller))
	return heir == nil || heir.Source == roster.FromRegister
}

// checkNameIsFree keeps the id of a hosted seller that is gone from others, for as long as it has open orders.
func (t Orders) checkNameIsFree(id string) error {
	for _, oldest := range t.processes.table.OrderIDs(process.OrderFilter{Seller: id, OpenOnly: true}, 1) {
		order, err := t.process(oldest)
		if err == nil && t.isOrphan(order) {
			return agora.Errorf(agora.CodeNameTaken,
				"the name %q belongs to a seller that this server ran, until its orders have ended", id)
		}
	}
	return nil
}
