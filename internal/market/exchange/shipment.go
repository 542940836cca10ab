package exchange

import (
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/conduct"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// shipment decides, at the purchase, when and what a hosted seller delivers. Nil means never.
// Unless its conduct says otherwise, a seller sends the goods on the receipt, at the time that it promised.
func (t Sellers) shipment(seller *roster.Member, order agora.Order) *process.Shipment {
	outcome := conduct.Draw(seller.Conduct, t.Seed, seller.Name, order.ID)
	if outcome.Never {
		return nil
	}
	return &process.Shipment{At: order.DeliveryAt.Add(outcome.Delay), Items: outcome.Items(order)}
}

// lateAt returns when a remote seller sends the goods that its conduct makes late, or the zero time if it has none.
func (t Sellers) lateAt(order agora.Order) time.Time {
	seller := t.Roster.ByID(agora.ID(order.Seller))
	if seller == nil || seller.Conduct.Late == 0 {
		return time.Time{}
	}
	return order.DeliveryAt.Add(seller.Conduct.LateBy)
}
