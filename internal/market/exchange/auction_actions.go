package exchange

import (
	"errors"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/internal/market/ledger"
)

// actionsFor returns the actions of an agora with or without orders, and with or without auctions.
func actionsFor(escrow, auctions bool) action.Table {
	var features []action.Feature
	if escrow {
		features = append(features, action.Escrow)
	}
	if auctions {
		features = append(features, action.Auctions)
	}
	return action.All().Enabled(features...)
}

// actionsOn returns the actions by which one that was sent is judged. An agora whose files have no auction
// gets their actions with the first that is opened.
func (t Auctions) actionsOn(known action.Table, sent agora.Action) (_ action.Table, widened bool) {
	_, enabled := known.Find(string(agora.ActionBid))
	concerned := sent == agora.ActionBid || sent == agora.ActionAsk || sent == agora.ActionStatus
	if enabled || !concerned || !t.Exist() {
		return known, false
	}
	_, escrow := known.Find(string(agora.ActionDeliver))
	return actionsFor(escrow, true), true
}

// admitToAuctions reads a message again if the agora has got auctions since it was configured.
func (t Mail) admitToAuctions(in *Incoming, known action.Table) action.Table {
	actions, widened := t.Auctions.actionsOn(known, in.message.Action)
	if widened && in.message.ID != "" {
		in.message, in.err = t.Rules.DecodeMessage(in.payload, action.Names[agora.Action](actions, action.AnyRole))
	}
	return actions
}

// withoutSealed takes the figures out of an over_limit refusal if they would tell of another buyer's sealed bid.
func (t Auctions) withoutSealed(refusal error, c *engine.Conversation) error {
	over, isOver := errors.AsType[*ledger.LimitError](refusal)
	if !isOver || t.Ledger.Quotes().SealedFrom(agora.ID(c.Agent), t.allowanceOf(c.Agent)) == 0 {
		return refusal
	}
	return agora.Errorf(agora.CodeOverLimit,
		"that is more than is left of what all buyers of %s may spend, while some of it is reserved for sealed bids",
		over.Owner)
}
