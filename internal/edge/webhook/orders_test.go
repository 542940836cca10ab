package webhook

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// say sends a remote agent's message, and returns the last reply.
func (s *server) say(name, message string) agora.Message {
	s.t.Helper()
	replies, err := s.executor.Post(s.t.Context(), name, "depot", []byte(message))
	must(s.t, err)
	messages, err := replies(s.t.Context())
	must(s.t, err)
	last := messages[len(messages)-1]
	equal(s.t, "the refusal of "+message, last.Action == agora.ActionError, false)
	return last
}

func TestAnOrderAndItsRefundsAreToldToTheOwnerWhoBought(t *testing.T) {
	const events = `"events": ["approval", "receipt", "order", "refund"]`
	ralph, sue, chat := receive(t), receive(t), receive(t)
	w := depot(t, ralph.as("ralph", events, `"owner": "Ralph"`), sue.as("sue", events, `"owner": "Sue"`),
		chat.as("chat", `"events": ["refund", "order.cancelled"]`, `"format": "slack"`))
	w.Set("depot/agora.JSON", `{"settlement": "escrow", "replyTimeout": "1m"}`).
		Set("depot/agents/Ann.JSON", `{"approval": null}`).
		With(worktest.Files{"depot/agents/Mill.JSON": `{"role": "seller", "remote": true}`})
	s := start(t, w, setup{})
	s.say("Mill", `{"id": "1", "action": "REGISTER", "catalog": [{"item": "rope"}]}`)
	_, err := s.executor.Start(t.Context(), "Ann", "depot")
	must(t, err)
	s.say("Mill", fmt.Sprintf(`{"id": "2", "action": "OFFER", "replyTo": %q,
		"offers": [{"items": [{"item": "rope", "quantity": 2}], "total": 12}]}`, s.nextQuery("Mill")))
	equal(t, "first", ralph.next().Type, "receipt.created")
	equal(t, "second", ralph.next().Type, "order.paid")

	w.Set("depot/agents/Ann.JSON", `{"owner": "Sue"}`)
	s.reload()
	s.say("Mill", `{"id": "3", "action": "REFUND", "orderId": "r1", "total": 2}`)
	refund := ralph.next()
	equal(t, "refund", fmt.Sprint(refund.Type, " ", refund.Data["total"], " ", refund.Owner), "refund.created 2.00 Ralph")
	s.say("Mill", `{"id": "4", "action": "CANCEL", "orderId": "r1"}`)
	s.await("ralph", drained)
	equal(t, "Ralph's", ralph.types(), "order.cancelled Ralph, refund.created Ralph")
	equal(t, "Sue's", len(s.deliveries("sue", "")), 0)
	for _, want := range []string{
		"Ann (for Ralph) got 2.00 USD back on the order r1 from Mill.",
		"The order by Ann (for Ralph) from Mill for 12.00 USD is cancelled.",
		"Ann (for Ralph) got 10.00 USD back on the order r1 from Mill.",
	} {
		equal(t, "headline", slackOf(t, chat.next().body).Blocks[0].Text.Text, want)
	}
}

// nextQuery waits for a seller's first question, and returns its id.
func (s *server) nextQuery(seller string) string {
	for cursor := ""; ; {
		mail, next, err := s.executor.Inbox(s.t.Context(), seller, "depot", executor.Poll{Cursor: cursor, Wait: patience})
		must(s.t, err)
		for _, m := range mail {
			if m.Action == agora.ActionQuery {
				return m.ID
			}
		}
		if len(mail) == 0 {
			s.t.Fatal("no QUERY has come")
		}
		cursor = next
	}
}

func TestTheOwnerOfADeletedBuyerHearsThatItsApprovalIsVoid(t *testing.T) {
	r := receive(t)
	s := start(t, depot(t, r.as("ralph", `"owner": "Ralph"`)), setup{})
	s.run("Ann")
	must(t, s.executor.DeleteAgent(t.Context(), "Ann", "depot"))
	s.await("ralph", drained)
	equal(t, "events", r.types(), "approval.pending Ralph, approval.void Ralph")
}
