package config

import (
	"time"

	"github.com/agora/agora/agora"
)

// readSettlement returns nil for instant sales. The times are checked even then, and may stay in the
// file, so that an experiment can vary the settlement alone.
func readSettlement(o object) *agora.Escrow {
	const day = 24 * time.Hour
	escrow := &agora.Escrow{
		InspectionTime: o.get("inspectionTime").duration(day),
		DeliveryGrace:  o.get("deliveryGrace").duration(day),
		DisputeTimeout: o.get("disputeTimeout").duration(7 * day),
	}
	if o.get("settlement").choice("settlement", "instant", "escrow") != "escrow" {
		return nil
	}
	return escrow
}
