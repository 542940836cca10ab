package mqttapi

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mailbox"
)

func TestASellerChangesItsTransportBothWaysAndLosesNothing(t *testing.T) {
	r := serve(t, bazaar())
	boxes := mailbox.New(r.executor, nil)
	r.seller("nikos").Close()
	r.start("Xenos")
	mail, cursor, err := boxes.Inbox(t.Context(), "bazaar", "nikos", "1", mailbox.MaxWait)
	r.must(err)
	r.awaitEmptyOutbox()
	again, _, err := boxes.Inbox(t.Context(), "bazaar", "nikos", "1", 0)
	if len(again) != 1 || again[0].ID != mail[0].ID || err != nil {
		t.Fatalf("once the question is published, the inbox has %+v, %v", again, err)
	}
	_, err = boxes.Send(t.Context(), "bazaar", "nikos", fmt.Appendf(nil, offer, "b", mail[0].ID))
	r.must(err)
	r.finish("Xenos")
	r.awaitEmptyOutbox()

	// The broker has had no subscriber for the receipt. The repeat of the OFFER gets its first answer.
	nikos := r.dial("nikos")
	nikos.Sendf(offer, "b", mail[0].ID)
	nikos.Expect(agora.ActionReceipt)
	r.expectAnswerTo(nikos, "b")
	mail, _, err = boxes.Inbox(t.Context(), "bazaar", "nikos", cursor, 0)
	if len(mail) != 2 || err != nil {
		t.Errorf("the inbox has not just the answer and the receipt: %+v, %v", mail, err)
	}
}

func TestTransportsShareAnAgentsRate(t *testing.T) {
	r, limits := newRig(t, bazaar()), mailbox.NewLimits(1e-6)
	r.connectWith(Options{Broker: "tcp://" + r.broker.Addr(), Limits: limits})
	r.seller("nikos")
	replies, err := mailbox.New(r.executor, limits).Send(t.Context(), "bazaar", "nikos", []byte(register))
	if err != nil || replies[0].Code != agora.CodeRateLimited {
		t.Errorf("got %+v, %v", replies, err)
	}
}
