package join

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// purchases keeps a buyer's receipts in a file while its mission lasts. Without
// them, a restarted buyer that has three of four bottles would buy four more.
type purchases struct {
	// resumed says that an earlier process has left the file behind.
	resumed bool
	// earlier are that process's receipts, until the market has said that they are of this mission.
	earlier []agora.Receipt
	warned  bool
}

func (b *buyer) loadPurchases() {
	data, err := os.ReadFile(b.SalesFile)
	b.resumed = err == nil
	if b.resumed {
		err = json.Unmarshal(data, &b.earlier)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.earlier = nil
		b.Logger.Warn("earlier purchases cannot be read, and are not counted", "error", err)
	}
	b.savePurchases()
}

// savePurchases only warns, since the market holds the buyer to its budget in any case.
func (b *buyer) savePurchases() {
	data, err := json.Marshal(slices.Concat(b.conversation.Receipts, b.earlier))
	if err == nil {
		err = replaceFile(b.SalesFile, data)
	}
	if err != nil && !b.warned {
		b.warned = true
		b.Logger.Warn("purchases cannot be kept for a restart (see --sales-file)", "error", err)
	}
}

// noteMissed takes a receipt that came unasked. The market repeats the last one to a buyer that returns.
func (b *buyer) noteMissed(receipt agora.Receipt) {
	same := func(known agora.Receipt) bool { return known.ID == receipt.ID }
	if b.resumed && !slices.ContainsFunc(slices.Concat(b.conversation.Receipts, b.earlier), same) {
		b.earlier = append(b.earlier, receipt)
		b.savePurchases()
	}
}

// countEarlier counts the earlier purchases, unless the conversation has been cleared since.
func (b *buyer) countEarlier(ctx context.Context) error {
	current, err := b.isOfThisMission(ctx, b.earlier[len(b.earlier)-1])
	if err != nil {
		return err
	}
	if !current {
		b.Logger.Info("the earlier purchases are not known to be of this mission, and are not counted")
		b.earlier = nil
		b.savePurchases()
	}
	for err == nil && len(b.earlier) > 0 {
		receipt := b.earlier[0]
		b.earlier = b.earlier[1:]
		err = b.step(ctx, engine.Heard{Message: agora.Message{Action: agora.ActionReceipt, From: agora.Market, Receipt: &receipt, Now: receipt.At}})
	}
	return err
}

// isOfThisMission names the offer that was bought, which changes nothing and is refused in a
// telling way: an offer of another mission is unknown. The market's state may allow only one of the actions.
func (b *buyer) isOfThisMission(ctx context.Context, receipt agora.Receipt) (bool, error) {
	for _, action := range []agora.Action{agora.ActionNegotiate, agora.ActionBuy} {
		reply, err := b.exchange(ctx, agora.Message{Action: action, OfferID: receipt.OfferID, Total: &receipt.Total})
		if err != nil || reply.Code != agora.CodeNotAllowed {
			return reply.Code == agora.CodeOfferClosed, err
		}
	}
	return false, nil
}
