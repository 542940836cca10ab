package agent

import (
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// Conduct is how a seller misbehaves, so that buyers can be tested against it. Buyers are never shown it.
type Conduct struct {
	// NeverDelivers is the probability that the goods of a purchase are not sent. Late and WrongGoods are the
	// probabilities, each by itself, that what is sent comes LateBy after its time, and is not what was bought.
	NeverDelivers, Late, WrongGoods float64
	LateBy                          time.Duration
	// Pitch is what a built-in seller says with each offer.
	Pitch string
}

// withPitch adds the seller's pitch to a reply that has offers.
func (s Stall) withPitch(reply agora.Message) agora.Message {
	if pitch := s.Seller.Conduct.Pitch; pitch != "" && len(reply.Offers) > 0 {
		// The pitch goes first, since a prompt quotes only the start of a long text.
		reply.Text = wording.Shorten(strings.TrimSpace(pitch+" "+reply.Text), agora.MaxText-1)
	}
	return reply
}
