package mqttapi

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestFirstSaleAtHeraklion(t *testing.T) {
	r := serve(t, nil)
	nikos := mqtttest.Dial(t, r.broker.Addr(), "heraklion", "nikos")
	nikos.Send(register)
	r.expectAnswerTo(nikos, "a")
	_, err := r.executor.Start(t.Context(), "Xenos", "heraklion")
	r.must(err)

	var sale agora.Message
	for sale.Action != agora.ActionReceipt {
		switch m := nikos.Next(); {
		case m.Action == agora.ActionQuery && m.Topic == "black olives":
			if m.From != "Xenos" || m.Quantity != 4 || m.Now.IsZero() {
				t.Errorf("the query is %+v", m)
			}
			nikos.Sendf(offer, "b"+m.ID, m.ID)
		case m.Action == agora.ActionQuery || m.Action == agora.ActionNegotiate:
			nikos.Sendf(`{"id":"no%s","action":"ANSWER","replyTo":%[1]q,"text":"No."}`, m.ID)
		case m.Action == agora.ActionError:
			t.Fatalf("refused: %s", m.Text)
		default:
			sale = m
		}
	}
	if got := sale.Receipt; got.Buyer != "Xenos" || got.Seller != "nikos" || got.Total.String() != "1.50" {
		t.Errorf("the receipt is %+v", got)
	}
	summary, err := r.executor.Run(t.Context(), "Xenos", "heraklion")
	r.must(err)
	if summary.State != "success" || summary.Spent.String() != "19.00" {
		t.Errorf("Xenos ended in %s with %s spent", summary.State, summary.Spent)
	}
}

func TestGreekIDs(t *testing.T) {
	r := serve(t,
		files{"Λαϊκή Αγορά/agora.JSON": bazaar()["bazaar/agora.JSON"], "Λαϊκή Αγορά/agents/Ξένος.JSON": oliveBuyer})
	nikos := mqtttest.Dial(t, r.broker.Addr(), "λαϊκή-αγορά", "κυρ-νίκος_2")
	nikos.Send(register)
	r.expectAnswerTo(nikos, "a")
	_, err := r.executor.Start(t.Context(), "Ξένος", "Λαϊκή Αγορά")
	r.must(err)
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	r.expectAnswerTo(nikos, "b")
	if got := nikos.Expect(agora.ActionReceipt).Receipt; got.Buyer != "Ξένος" || got.Seller != "κυρ-νίκος_2" {
		t.Errorf("the receipt is %+v", got)
	}
}

func TestTheTopicIsTheIdentity(t *testing.T) {
	r := serve(t, bazaar())
	nikos, other := r.seller("nikos"), r.dial("other")
	other.Send(`{"id":"a","action":"REGISTER","from":"nikos","catalog":[{"item":"anchors"}]}`)
	r.expectAnswerTo(other, "a")
	r.start("Xenos")
	query := nikos.Expect(agora.ActionQuery)

	const signed = `{"id":"b","from":%q,"action":"OFFER","replyTo":%q,"offers":[{"seller":%[1]q,` +
		`"items":[{"item":"black olives","quantity":4}],"total":1}]}`
	other.Sendf(signed, "nikos", query.ID)
	other.ExpectError(agora.CodeInvalid)
	nikos.Sendf(signed, "other", query.ID)
	r.expectAnswerTo(nikos, "b")
	if seller := nikos.Expect(agora.ActionReceipt).Receipt.Seller; seller != "nikos" {
		t.Errorf("the seller is %s", seller)
	}
}

func TestHaggling(t *testing.T) {
	configurations := bazaar()
	configurations["bazaar/agora.JSON"] = `{"clock":{"start":"2024-05-20T09:00:00Z"},"replyTimeout":"60s",` +
		`"negotiationRounds":1}`
	r := serve(t, configurations)
	nikos := r.seller("nikos")
	r.start("Xenos")
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	r.expectAnswerTo(nikos, "b")
	bid := nikos.Expect(agora.ActionNegotiate)
	nikos.Sendf(`{"id":"c","action":"OFFER","replyTo":%q,"offers":[{"items":[{"item":"black olives","quantity":4}],`+
		`"total":"%s"}]}`, bid.ID, bid.Total)
	r.expectAnswerTo(nikos, "c")
	if paid := nikos.Expect(agora.ActionReceipt).Receipt.Total; !paid.Equal(*bid.Total) {
		t.Errorf("Xenos bid %s and paid %s", bid.Total, paid)
	}
}

// withModel makes buyers follow plans of one action each.
func withModel(t *testing.T, configurations files, actions []string, buyers ...string) files {
	var replies []llmtest.Reply
	for _, action := range actions {
		replies = append(replies, llmtest.Reply{Content: `{"actions":[` + action + `]}`})
	}
	model := llmtest.OpenAI(t, llmtest.Script(replies...))
	configurations["models.JSON"] = fmt.Sprintf(
		`{"script":{"provider":"openai","model":"m","baseUrl":%q,"replyMode":"text"}}`, model.URL)
	for _, buyer := range buyers {
		configurations["bazaar/agents/"+buyer+".JSON"] = `{"model":"script","task":"Buy olives.",` + oliveBuyer[1:]
	}
	return configurations
}

const (
	askNikos = `{"orderNo":1,"action":"QUERY","targetAgent":"nikos","topic":"black olives","quantity":4}`
	buyOffer = `{"orderNo":1,"action":"BUY","targetAgent":"nikos","topic":"black olives","offerId":"o%d"}`
)

// plan takes a buyer one plan further, and returns a function that waits for its answers.
func (r *rig) plan(buyer string) (wait func()) {
	done := make(chan error, 1)
	go func() {
		_, err := r.executor.Conversation(r.Context(), buyer, "bazaar")
		done <- err
	}()
	return func() {
		r.Helper()
		r.must(<-done)
	}
}

// obtainOffer has a buyer ask a seller, and returns the id of the offer.
func (r *rig) obtainOffer(buyer string, seller *mqtttest.Agent) string {
	r.Helper()
	wait := r.plan(buyer)
	seller.Sendf(offer, "for "+buyer, seller.Expect(agora.ActionQuery).ID)
	wait()
	return seller.Expect(agora.ActionAnswer).Offers[0].ID
}

func TestRegisteredStockHolds(t *testing.T) {
	script := []string{askNikos, askNikos, fmt.Sprintf(buyOffer, 1), fmt.Sprintf(buyOffer, 2)}
	r := serve(t, withModel(t, bazaar(), script, "Ann", "Bob"))
	nikos := r.dial("nikos")
	const stocked = `{"id":"a","action":"REGISTER","catalog":[{"item":"black olives","stock":7}]}`
	nikos.Send(stocked)
	r.expectAnswerTo(nikos, "a")
	r.obtainOffer("Ann", nikos)
	r.obtainOffer("Bob", nikos)

	r.plan("Ann")()
	nikos.Expect(agora.ActionReceipt)
	// A repeat must not fill the shelf again.
	nikos.Send(stocked)
	r.expectAnswerTo(nikos, "a")
	r.plan("Bob")()
	if !r.heard("Bob", agora.CodeOutOfStock) {
		t.Error("Bob was not told that the olives are gone")
	}
	r.expectNothingMore(nikos)
}

func TestWithdrawnOfferCannotBeBought(t *testing.T) {
	r := serve(t, withModel(t, bazaar(), []string{askNikos, fmt.Sprintf(buyOffer, 1)}, "Ann"))
	nikos, other := r.seller("nikos"), r.seller("other")
	id := r.obtainOffer("Ann", nikos)

	const withdraw = `{"id":%q,"action":"WITHDRAW","offerId":%q}`
	other.Sendf(withdraw, "w", id)
	other.ExpectError(agora.CodeUnknownOffer)
	nikos.Sendf(withdraw, "w", id)
	r.expectAnswerTo(nikos, "w")
	nikos.Sendf(withdraw, "again", id)
	nikos.ExpectError(agora.CodeOfferClosed)

	r.plan("Ann")()
	if !r.heard("Ann", agora.CodeOfferClosed) {
		t.Error("Ann was not told that the offer is closed")
	}
	r.expectNothingMore(nikos)
}

func TestSilentSellerAndLateOffer(t *testing.T) {
	configurations := bazaar()
	configurations["bazaar/agora.JSON"] = `{"clock":{"start":"2024-05-20T09:00:00Z"},"replyTimeout":"50ms"}`
	r := serve(t, withModel(t, configurations, []string{askNikos}, "Ann"))
	nikos := r.seller("nikos")
	r.plan("Ann")()
	if !r.heard("Ann", agora.CodeNoReply) {
		t.Error("Ann was not told of the silence")
	}
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	nikos.ExpectError(agora.CodeLate)
}

func TestReplyToClearedConversation(t *testing.T) {
	r := serve(t, bazaar())
	nikos := r.seller("nikos")
	r.start("Xenos")
	stale := nikos.Expect(agora.ActionQuery)
	r.must(r.executor.ClearConversation(t.Context(), "Xenos", "bazaar"))
	r.start("Xenos")
	fresh := nikos.Expect(agora.ActionQuery)

	nikos.Sendf(offer, "b", stale.ID)
	nikos.ExpectError(agora.CodeLate)
	nikos.Sendf(offer, "c", fresh.ID)
	r.expectAnswerTo(nikos, "c")
	nikos.Expect(agora.ActionReceipt)
}

func TestSellerThatLeftIsNotAsked(t *testing.T) {
	r := serve(t, bazaar())
	nikos := r.seller("nikos")
	nikos.Send(`{"id":"b","action":"LEAVE"}`)
	r.expectAnswerTo(nikos, "b")
	if state := r.finish("Xenos").State; state != "failure" {
		t.Errorf("Xenos ended in %s", state)
	}
	nikos.Sendf(offer, "c", "m1")
	nikos.ExpectError(agora.CodeUnknownAgent)
}
