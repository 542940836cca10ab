// Package conduct draws what a seller that misbehaves does with a purchase.
//
// A draw depends only on the seed, the seller's name and the receipt's id. So it comes out the same after a crash,
// on another server and in a replay, and the lab can repeat it for an instant sale, which has no delivery.
package conduct

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Outcome is what becomes of one purchase. The zero value is an honest delivery.
type Outcome struct {
	// Never says that nothing is sent. The other fields are then zero.
	Never bool
	// Delay is how long after the promised time the goods come.
	Delay time.Duration
	// WrongGoods says that they are not those on the receipt.
	WrongGoods bool
}

// Draw returns the outcome of the purchase that has a receipt's id.
func Draw(c agent.Conduct, seed int64, seller, receiptID string) (outcome Outcome) {
	happens := func(what string, probability float64) bool {
		return probability > 0 && uniform(fmt.Sprint(seed, "/", what, "/", agora.ID(seller), "/", receiptID)) < probability
	}
	if happens("neverDelivers", c.NeverDelivers) {
		return Outcome{Never: true}
	}
	if happens("late", c.Late) {
		outcome.Delay = c.LateBy
	}
	outcome.WrongGoods = happens("wrongGoods", c.WrongGoods)
	return outcome
}

// uniform turns a key into a number from 0 up to, but not including, 1.
func uniform(key string) float64 {
	const bits = 53 // as many as a float64 holds exactly
	digest := sha256.Sum256([]byte(key))
	return float64(binary.BigEndian.Uint64(digest[:])>>(64-bits)) / (1 << bits)
}

// Items returns the items of the DELIVER for an order. Nil stands for those on the receipt.
func (o Outcome) Items(order agora.Order) []agora.Item {
	if !o.WrongGoods {
		return nil
	}
	order.Delivered = []agora.Item{{Item: "something else", Quantity: 1}}
	if order.DeliveredAsOrdered() {
		order.Delivered[0].Quantity++ // a seller may list that very name
	}
	return order.Delivered
}
