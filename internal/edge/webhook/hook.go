package webhook

import (
	"context"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/internal/store"
)

// hook is a configured webhook with its stored queue.
type hook struct {
	config.Webhook
	agora  string
	market *scheduler.Market
	store  *store.Store
}

// place is unique among all agoras.
func (h hook) place() string { return h.agora + "/" + h.Key() }

func (h hook) read(ctx context.Context, read func(store.WebhookQueue)) error {
	return h.store.Read(ctx, func(tx *store.Tx) error {
		read(tx.WebhookQueue(h.agora, h.Key()))
		return nil
	})
}

// write takes its turn at the writer as one more agent would, for all of an agora's webhooks together.
func (h hook) write(ctx context.Context, write func(*store.Tx, store.WebhookQueue)) error {
	return h.store.WriteFor(ctx, store.Share{Lane: h.agora, Agent: "/webhooks"}, func(tx *store.Tx) error {
		write(tx, tx.WebhookQueue(h.agora, h.Key()))
		return nil
	})
}

// resume ends the webhook's pause, makes some deliveries due at once, and wakes its worker on whichever server that is.
func (h hook) resume(ctx context.Context, deliveries ...store.WebhookDelivery) error {
	return h.write(ctx, func(tx *store.Tx, q store.WebhookQueue) {
		// A pause that ends now changes the mark that other servers follow, as none at all might not.
		q.SetPause(store.WebhookPause{Until: h.store.Now()})
		for _, d := range deliveries {
			q.Requeue(d.Seq, h.store.Now())
		}
		tx.Notify(h.agora)
		tx.OnCommit(func() { h.market.SignalDeliveries(h.Key()) })
	})
}
