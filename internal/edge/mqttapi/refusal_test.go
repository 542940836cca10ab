package mqttapi

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestRepeatGetsTheFirstAnswer(t *testing.T) {
	r := serve(t, bazaar())
	nikos := r.seller("nikos")
	r.start("Xenos")
	query := nikos.Expect(agora.ActionQuery)
	nikos.Sendf(offer, "b", query.ID)
	first := nikos.Expect(agora.ActionAnswer)
	nikos.Expect(agora.ActionReceipt)

	nikos.Sendf(offer, "b", query.ID)
	if again := nikos.Next(); !reflect.DeepEqual(again, first) {
		t.Errorf("got %+v, want %+v", again, first)
	}
	nikos.Send(`{"id":"b","action":"LEAVE"}`)
	nikos.ExpectError(agora.CodeIDReused)
	if receipts := r.finish("Xenos").Receipts; len(receipts) != 1 || !r.listed("nikos") {
		t.Errorf("%d receipts, listed: %t", len(receipts), r.listed("nikos"))
	}
}

func TestBadMessagesChangeNothing(t *testing.T) {
	r := serve(t, bazaar())
	nikos := r.seller("nikos")
	r.start("Xenos")
	query := nikos.Expect(agora.ActionQuery)
	offering := func(id, quantity, total string) string {
		return fmt.Sprintf(`{"id":%q,"action":"OFFER","replyTo":%q,"offers":[{"items":[{"item":"black olives",`+
			`"quantity":%s}],"total":%s}]}`, id, query.ID, quantity, total)
	}
	for _, c := range []struct {
		payload        string
		code           agora.Code
		replyTo, names string
	}{
		{``, agora.CodeInvalid, "", "JSON"},
		{`{"id":"1",`, agora.CodeInvalid, "", "JSON"},
		{"\xff\x00", agora.CodeInvalid, "", "JSON"},
		{`{"action":"LEAVE"}`, agora.CodeInvalid, "", "id"},
		{`{"id":"2","action":"DANCE"}`, agora.CodeUnknownAction, "2", "DANCE"},
		{`{"id":"3","action":"RECEIPT"}`, agora.CodeNotAllowed, "3", "RECEIPT"},
		{offering("4", "4", `"-1.50"`), agora.CodeInvalid, "4", "total"},
		{offering("5", "0", `1`), agora.CodeInvalid, "5", "quantity"},
		{offering("6", "4", `"92233720368547758.08"`), agora.CodeInvalid, "6", "total"},
		{offering("7", "9223372036854775808", `1`), agora.CodeInvalid, "7", "quantity"},
		{strings.Repeat(" ", agora.MaxMessage) + register, agora.CodeTooLarge, "a", fmt.Sprint(agora.MaxMessage)},
		{strings.Repeat(" ", 7*agora.MaxMessage), agora.CodeTooLarge, "", fmt.Sprint(agora.MaxMessage)},
	} {
		nikos.Send(c.payload)
		if m := nikos.Expect(agora.ActionError); m.Code != c.code || m.ReplyTo != c.replyTo ||
			!strings.Contains(m.Text, c.names) {
			t.Errorf("%.60q got %s (%s) in reply to %q", c.payload, m.Code, m.Text, m.ReplyTo)
		}
	}
	nikos.Sendf(offer, "b", query.ID)
	if id := nikos.Expect(agora.ActionAnswer).Offers[0].ID; id != "o1" {
		t.Errorf("the first good offer is %s", id)
	}
}

func TestHostedNamesAreTaken(t *testing.T) {
	r := serve(t, nil)
	for _, id := range []string{"moe", "xenos", "archos", "market"} {
		impostor := mqtttest.Dial(t, r.broker.Addr(), "heraklion", id)
		impostor.Send(register)
		impostor.ExpectError(agora.CodeNameTaken)
	}
}

func TestSendersWithoutAnOutboxAreAnswered(t *testing.T) {
	configurations := bazaar()
	configurations["broken/agora.JSON"] = `{"secret": 1}`
	r := serve(t, configurations)
	for to, code := range map[address]agora.Code{
		{"atlantis", "nikos"}:               agora.CodeUnknownAgora,
		{"broken", "nikos"}:                 agora.CodeBadConfig,
		{"Bazaar", "nikos"}:                 agora.CodeInvalid,
		{"bazaar", "Nikos"}:                 agora.CodeInvalid,
		{"bazaar", ".."}:                    agora.CodeInvalid,
		{"bazaar", strings.Repeat("n", 65)}: agora.CodeInvalid,
	} {
		a := mqtttest.Dial(t, r.broker.Addr(), to.agora, to.agent)
		a.Send(register)
		m := a.ExpectError(code)
		if m.ID == "" || m.From != agora.Market || m.ReplyTo != "a" || m.Text == "" || strings.Contains(m.Text, "secret") {
			t.Errorf("%v got %+v", to, m)
		}
		a.Send("not JSON")
		if other := a.ExpectError(code); other.ReplyTo != "" || other.ID == m.ID {
			t.Errorf("%v got %+v", to, other)
		}
	}
}

func TestUnsafeTopicsAreNotAnswered(t *testing.T) {
	for _, level := range []string{
		"", "a b", "a\tb", "a\x00", "+", "#", "*", ">", "\xff", strings.Repeat("n", maxLevelBytes+1),
	} {
		for _, sender := range []address{{"bazaar", level}, {level, "nikos"}} {
			// With no link, an attempt to answer would panic.
			if !new(Bridge).refuse(delivery{sender: sender}, agora.Errorf(agora.CodeInvalid, "bad id")) {
				t.Errorf("the message of %q would come again", sender)
			}
		}
	}
}

func TestOddTopicsDoNotCostTheConnection(t *testing.T) {
	r := serve(t, bazaar())
	nikos, link := r.dial("nikos"), r.bridge.link.Load()
	for _, topic := range []string{
		"bazaar/from/", "/from/nikos", "bazaar/from/a*", "bazaar/from/.", "bazaar/from/$x", "bazaar/gossip/nikos",
		"atlantis/presence/nikos",
	} {
		nikos.Publish(root+topic, "online")
	}
	r.expectNothingMore(nikos)
	r.must(link.err())
}

func TestLongRepliesDoNotSpoilAQueryToEveryone(t *testing.T) {
	r := serve(t, withAnn(""))
	// JSON writes each "<" as six bytes.
	var items, offers []string
	for n := range 3 {
		items = append(items, fmt.Sprintf(`{"item":"%d%s","variant":"%[2]s"}`, n, strings.Repeat("<", agora.MaxLabel-1)))
	}
	for n := range agora.MaxOffers {
		offers = append(offers, fmt.Sprintf(`{"items":[{"item":"black olives","quantity":%d},%s],"total":1}`,
			n+4, strings.Join(items, ",")))
	}
	ann, sellers := r.dial("ann"), []*mqtttest.Agent{r.dial("first"), r.dial("second"), r.dial("third")}
	for _, seller := range sellers {
		seller.Sendf(`{"id":"a","action":"REGISTER","catalog":[{"item":"black olives"},%s]}`, strings.Join(items, ","))
		r.expectAnswerTo(seller, "a")
	}
	ann.Send(askAll)
	for _, seller := range sellers {
		seller.Sendf(`{"id":"b","action":"OFFER","replyTo":%q,"offers":[%s]}`,
			seller.Expect(agora.ActionQuery).ID, strings.Join(offers, ","))
		r.expectAnswerTo(seller, "b")
	}

	offering := map[string]bool{}
	for _, offer := range ann.Expect(agora.ActionOffer).Offers {
		offering[offer.Seller] = true
	}
	if !offering["first"] || !offering["second"] || !offering["third"] {
		t.Errorf("there are offers only from %v", offering)
	}
}

func TestOutgoingMessageTooLargeForTheBrokerHoldsNothingUp(t *testing.T) {
	r := serve(t, withAnn(""))
	ann, nikos := r.dial("ann"), r.seller("nikos")
	ann.Send(`{"id":"q","action":"QUERY","targetAgent":"nikos","topic":"olives"}`)
	aliases := strings.Repeat(`"`+strings.Repeat("<", agora.MaxLabel)+`",`, agora.MaxLabels-1)
	prices := strings.Repeat(`{"item":"olives","price":1,"aliases":[`+aliases+`"a"]},`, 10)
	nikos.Sendf(`{"id":"b","action":"ANSWER","replyTo":%q,"prices":[%s]}`,
		nikos.Expect(agora.ActionQuery).ID, strings.TrimSuffix(prices, ","))

	if m := ann.ExpectError(agora.CodeTooLarge); m.ReplyTo != "q" || !strings.Contains(m.Text, "cannot be sent") {
		t.Errorf("got %+v", m)
	}
	r.expectNothingMore(ann)
}
