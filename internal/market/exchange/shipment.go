package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// shipment decides, at the purchase, when and what a hosted seller delivers. Nil would mean never.
// Built-in sellers and models alike send the goods on the receipt, at the time that they promised.
func (t Sellers) shipment(_ *roster.Member, order agora.Order) *process.Shipment {
	return &process.Shipment{At: order.DeliveryAt}
}
