package executor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// against runs the built-in Xenos among remote sellers of black olives, who all answer with the fields that reply
// returns.
func against(t *testing.T, goals string, sellers []string, reply func(question agora.Message) string) executor.Summary {
	p := openPost(t, worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`).
		Set(xenosFile, `{"goals": `+goals+`}`))
	for _, id := range sellers {
		p.register(id)
	}
	ctx, stop := context.WithCancel(p.ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ctx.Err() == nil {
			messages, _ := p.Outbox(ctx, "heraklion", 0)
			for _, outgoing := range messages {
				var m agora.Message
				_ = json.Unmarshal(outgoing.Payload, &m)
				if m.Action == agora.ActionQuery {
					_ = p.Receive(ctx, outgoing.To, "heraklion", fmt.Appendf(nil, `{"id":%q,"replyTo":%[1]q,%s}`, m.ID, reply(m)))
				}
				_ = p.Delivered(ctx, "heraklion", outgoing)
			}
		}
	}()
	defer func() { stop(); <-stopped }()
	return p.run()
}

const fourOlives = `[{"item": "black olives", "quantity": 4}]`

func soldOutUntil(at time.Time) string {
	return fmt.Sprintf(`"action":"ANSWER","prices":[{"item":"black olives","price":0.1,"stock":0,"restock":{"at":%q,`+
		`"stock":9}}]`, at.Format(time.RFC3339))
}

func TestTheBuiltinBuyerStopsWaitingForARestockThatIsPutOff(t *testing.T) {
	summary := against(t, fourOlives, []string{"nikos"}, func(q agora.Message) string {
		return soldOutUntil(q.Now.Add(2 * time.Hour))
	})
	expect(t, summary, "success finished 2.00")
}

func TestTheBuiltinBuyerWaitsForAnHonestRestock(t *testing.T) {
	tuesday := time.Date(2024, 5, 21, 0, 0, 0, 0, time.UTC)
	expect(t, against(t, fourOlives, []string{"nikos"}, func(q agora.Message) string {
		if q.Now.Before(tuesday) {
			return soldOutUntil(tuesday)
		}
		return `"action":"OFFER","offers":[{"items":[{"item":"black olives","quantity":4}],"total":0.4,"final":true}]`
	}), "success finished 0.40")
}

func TestTheBuiltinBuyerPassesOverSellersThatListButNeverOffer(t *testing.T) {
	expect(t, against(t, fourOlives, []string{"nikos", "eleni", "petros"}, func(agora.Message) string {
		return `"action":"ANSWER","prices":[{"item":"black olives","price":0.1}]`
	}), "success finished 2.00")
}
