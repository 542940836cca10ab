package executor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

// post stands in for the broker: it hands in messages and sorts the outbox by agent.
type post struct {
	market
	boxes map[string][]agora.Message
}

func openPost(t *testing.T, w worktest.Workspace) *post {
	return &post{open(t, w), map[string][]agora.Message{}}
}

func remoteXenos(t *testing.T) worktest.Workspace {
	return worktest.Heraklion(t).Set(xenosFile, `{"remote": true}`).Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`)
}

func (p *post) send(from, format string, args ...any) {
	p.t.Helper()
	check(p.t, p.Receive(p.ctx, from, "heraklion", fmt.Appendf(nil, format, args...)))
}

// next returns an agent's next message, which must read "ACTION replyTo code".
func (p *post) next(to, want string) agora.Message {
	p.t.Helper()
	for len(p.boxes[to]) == 0 {
		messages, err := p.Outbox(p.ctx, "heraklion", 0)
		check(p.t, err)
		for _, outgoing := range messages {
			var m agora.Message
			check(p.t, json.Unmarshal(outgoing.Payload, &m))
			p.boxes[outgoing.To] = append(p.boxes[outgoing.To], m)
		}
		check(p.t, p.Delivered(p.ctx, "heraklion", messages[len(messages)-1]))
	}
	m := p.boxes[to][0]
	p.boxes[to] = p.boxes[to][1:]
	if got := strings.Join(strings.Fields(fmt.Sprint(m.Action, " ", m.ReplyTo, " ", m.Code)), " "); got != want {
		p.t.Fatalf("%s got %s (%s), want %s", to, got, m.Text, want)
	}
	return m
}

// ask sends Xenos's message, whose fields follow its id, and returns the reply.
func (p *post) ask(id, fields, wantAction string, code ...string) agora.Message {
	p.t.Helper()
	p.send("xenos", `{"id":%q,%s}`, id, fields)
	return p.next("xenos", strings.Join(append([]string{wantAction, id}, code...), " "))
}

func (p *post) register(id string) {
	p.t.Helper()
	p.send(id, `{"id":"r","action":"REGISTER","catalog":[{"item":"black olives"}]}`)
	p.next(id, "ANSWER r")
}

func (p *post) offer(id string) {
	p.t.Helper()
	query := p.next(id, "QUERY")
	p.send(id,
		`{"id":%q,"action":"OFFER","replyTo":%[2]q,"offers":[{"items":[{"item":"black olives","quantity":4}],"total":1.5}]}`,
		"for "+query.ID, query.ID)
	p.next(id, "ANSWER for "+query.ID)
}

func query(target, topic string) string {
	return fmt.Sprintf(`"action":"QUERY","targetAgent":%q,"topic":%q`, target, topic)
}

func buying(offer agora.Offer) string { return fmt.Sprintf(`"action":"BUY","offerId":%q`, offer.ID) }

func TestARemoteBuyerPlaysTheStory(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	equal(t, "sellers", len(p.ask("1", query("Archos", "olives"), "ANSWER").Agents), 2)
	expect(t, p.file("Xenos").Summary, "waiting-for-offers idle 0.00")
	p.ask("2", buying(p.ask("a", query("Moe", "olives"), "OFFER").Offers[0]), "RECEIPT")
	tickets := p.ask("3", query("Joker", "ticket"), "OFFER").Offers
	p.ask("4", buying(tickets[0])+`,"budget":"1000","goals":[]`, "ERROR", "over_budget")
	p.ask("5", buying(tickets[1]), "RECEIPT")
	restock := p.ask("6", query("Olivia", "3 red bull"), "ANSWER").AvailableAt
	equal(t, "the time after a WAIT", p.ask("7", `"action":"WAIT"`, "ANSWER").Now, restock)
	p.ask("8", buying(p.ask("b", query("Olivia", "3 red bull"), "OFFER").Offers[0]), "RECEIPT")
	p.ask("9", query("Moe", "olives"), "ERROR", "finished")
	check(t, p.Close())
	expect(t, p.onDisk().Summary, "success finished 19.50")
	equal(t, "model", p.onDisk().Model, "remote")
}

func TestABadMessageOpensNoConversation(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	p.ask("1", `"action":"QUERY","quantity":0`, "ERROR", "invalid")
	p.ask("2", `"action":"REGISTER"`, "ERROR", "not_allowed")
	p.send("stranger", `{"id":"3","action":"QUERY","budget":100}`)
	contains(t, p.next("stranger", "ERROR 3 not_allowed").Text, "agent file")
	_, err := p.File(p.ctx, "Xenos", "heraklion")
	equal(t, "the conversation", agora.CodeOf(err), agora.CodeNoConversation)
	_, err = p.Conversation(p.ctx, "Xenos", "heraklion")
	equal(t, "a call", agora.CodeOf(err), agora.CodeWrongRole)
}

func TestARepeatedBuyIsPaidOnceAlsoAfterARestart(t *testing.T) {
	w := remoteXenos(t)
	p := openPost(t, w)
	purchase := buying(p.ask("1", query("Moe", "olives"), "OFFER").Offers[0])
	first := p.ask("2", purchase, "RECEIPT")
	check(t, p.Close())
	p = openPost(t, w)
	equal(t, "the answer's id", p.ask("2", purchase, "RECEIPT").ID, first.ID)
	p.ask("2", query("Moe", "olives"), "ERROR", "id_reused")
	equal(t, "receipts", len(p.ledger()), 1)
}

func TestAQueryToEveryoneReturnsAllOffersTogether(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	p.register("nikos")
	p.send("xenos", `{"id":"1",%s}`, query("*", "olives"))
	// Another question is not held up meanwhile.
	p.ask("2", query("Joker", "ticket"), "OFFER")
	p.offer("nikos")
	all := p.next("xenos", "OFFER 1")
	equal(t, "offers", len(all.Offers), 3)
	equal(t, "the same again", p.ask("1", query("*", "olives"), "OFFER").ID, all.ID)
	contains(t, p.ask("3", query("*", "unicorns"), "ANSWER").Text, "Nobody")
}

func TestSilentSellersCostOneTimeout(t *testing.T) {
	p := openPost(t, remoteXenos(t).Set("heraklion/agora.JSON", `{"replyTimeout": "50ms"}`))
	p.register("nikos")
	p.register("eleni")
	all := p.ask("1", query("*", "black olives"), "OFFER")
	equal(t, "offers and replies", fmt.Sprint(len(all.Offers), len(all.Replies)), "1 3")
	p.ask("2", query("nikos", "olives"), "ERROR", "no_reply")
}

func TestAnOfflineSellerIsNotAskedAndGetsItsReceiptsOnItsReturn(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	p.register("nikos")
	p.send("xenos", `{"id":"1",%s}`, query("nikos", "4 black olives"))
	p.offer("nikos")
	offer := p.next("xenos", "OFFER 1").Offers[0]
	check(t, p.SetPresence(p.ctx, "nikos", "heraklion", false))
	equal(t, "sellers", fmt.Sprint(p.ask("2", query("Archos", "black olives"), "ANSWER").Agents), "[Moe]")
	contains(t, p.ask("3", query("nikos", "olives"), "ERROR", "no_reply").Text, "offline")
	p.ask("4", buying(offer), "RECEIPT")
	missed := p.next("nikos", "RECEIPT")

	p.send("nikos", `{"id":"back","action":"REGISTER"}`)
	p.next("nikos", "ANSWER back")
	equal(t, "the receipt's id", p.next("nikos", "RECEIPT").ID, missed.ID)
	equal(t, "sellers", len(p.ask("5", query("Archos", "black olives"), "ANSWER").Agents), 2)
}

func TestAWithdrawnOfferCannotBeBoughtAndAHeldOneCannotBeWithdrawn(t *testing.T) {
	p := openPost(t, remoteXenos(t).Set(xenosFile, `{"approval": true}`))
	p.register("nikos")
	getOffer := func(id string) agora.Offer {
		p.send("xenos", `{"id":%q,%s}`, id, query("nikos", "4 black olives"))
		p.offer("nikos")
		return p.next("xenos", "OFFER "+id).Offers[0]
	}
	first := getOffer("1")
	p.send("nikos", `{"id":"w1","action":"WITHDRAW","offerId":%q}`, first.ID)
	p.next("nikos", "ANSWER w1")
	p.next("xenos", "WITHDRAW")
	p.ask("2", buying(first), "ERROR", "offer_closed")

	second := getOffer("3")
	p.ask("4", buying(second), "ANSWER", "held")
	p.send("nikos", `{"id":"w2","action":"WITHDRAW","offerId":%q}`, second.ID)
	p.next("nikos", "ERROR w2 offer_closed")
	// The hold covers its goal.
	p.ask("5", buying(p.ask("6", query("Moe", "olives"), "OFFER").Offers[0]), "ERROR", "outside_mandate")
	p.decide(true)
	p.next("xenos", "RECEIPT 4")
	p.next("nikos", "RECEIPT")
}

func TestHoldsCountAgainstTheBudgetAndEndWithTheMission(t *testing.T) {
	p := openPost(t, remoteXenos(t).Set(xenosFile, `{"approval": true, "budget": 11}`))
	p.ask("2", buying(p.ask("1", query("Joker", "back row"), "OFFER").Offers[0]), "ANSWER", "held")
	p.ask("4", buying(p.ask("3", query("Moe", "olives"), "OFFER").Offers[0]), "ERROR", "over_budget")
	p.send("xenos", `{"id":"5","action":"LEAVE"}`)
	p.next("xenos", "ERROR 2 finished")
	p.next("xenos", "ANSWER 5")
	expect(t, p.file("Xenos").Summary, "failure finished 0.00")
	equal(t, "pending", len(p.pending()), 0)
}

func TestPauseStopsARemoteBuyerUntilItIsRunAgain(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	offer := p.ask("1", query("Moe", "olives"), "OFFER").Offers[0]
	p.must(p.Pause(p.ctx, "Xenos", "heraklion"))
	p.ask("2", buying(offer), "ERROR", "paused")
	expect(t, p.run(), "waiting-for-offers idle 0.00")
	p.ask("3", buying(offer), "RECEIPT")
}

func TestAWaitPastTheDeadlineEndsARemoteMission(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	contains(t, p.ask("1", `"action":"WAIT","until":"2030-01-01"`, "ERROR", "finished").Text, "deadline")
}

func TestNobodyRegistersUnderATakenNameOrItsLookAlike(t *testing.T) {
	p := openPost(t, worktest.Heraklion(t))
	p.register("nikos")
	for _, id := range []string{
		"joe", "xenos", "archos", "market", "j0e", "\u0430rchos", "rnarket", "n\u0456kos", "nikos_",
	} {
		p.send(id, `{"id":"a","action":"REGISTER"}`)
		p.next(id, "ERROR a name_taken")
	}
	_, _, err := p.PutAgent(p.ctx, "M0e", "heraklion", []byte(`{"role": "seller", "remote": true}`))
	equal(t, "put over REST", agora.CodeOf(err), agora.CodeNameTaken)
}

func TestARemoteBuyerCanBePausedBeforeItSpeaks(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	expect(t, p.must(p.Pause(p.ctx, "Xenos", "heraklion")), "entering paused 0.00")
	p.ask("1", query("Moe", "olives"), "ERROR", "paused")
}

func TestAThinkingRemoteBuyerDoesNotMoveTheClock(t *testing.T) {
	p := openPost(t,
		remoteXenos(t).Set("heraklion/states.JSON", `{"states": [{"name": "entering", "timeout": "6h", "on_timeout": "again"},
		{"name": "failure", "final": true}], "transitions": [["again", "entering", "="], ["ended", "*", "failure"]]}`))
	p.ask("2", buying(p.ask("1", query("Moe", "olives"), "OFFER").Offers[0]), "RECEIPT")
	equal(t, "the clock", p.now(), "05-20 09:00:00")
}

func TestTheClockCannotBeRunOutOfRange(t *testing.T) {
	p := openPost(t, remoteXenos(t).Set(xenosFile, `{"deadline": null}`))
	p.ask("1", `"action":"WAIT","until":"2999-01-01"`, "ANSWER")
	p.ask("2", `"action":"WAIT","topic":"9999 weeks"`, "ERROR", "invalid")
}

func TestASellerCannotBuryABuyer(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	p.send("nikos",
		`{"id":"r","action":"REGISTER","tags":["a"],"catalog":[{"item":"olive","aliases":["padding","Black Olive"]}]}`)
	p.next("nikos", "ANSWER r")
	p.send("xenos", `{"id":"1",%s}`, query("nikos", "olives"))
	question := p.next("nikos", "QUERY")
	for i, want := range []string{"ANSWER 0", "ANSWER 1", "ANSWER 2", "ERROR 3 too_large"} {
		p.send("nikos", `{"id":"%d","action":"OFFER","replyTo":%q,"offers":[{"items":[{"item":"olive"}],"total":1}]}`,
			i, question.ID)
		p.next("nikos", want)
	}
	offer := p.next("xenos", "OFFER 1").Offers[0]
	equal(t, "aliases and tags", fmt.Sprint(offer.Items[0].Aliases, offer.SellerTags), "[Black Olive] []")
}

func TestAReceiptIsRepeatedForAnAgentWhoseAbsenceWasNotSeen(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	online := func() { check(t, p.SetPresence(p.ctx, "nikos", "heraklion", true)) }
	online()
	p.register("nikos")
	p.send("xenos", `{"id":"1",%s}`, query("nikos", "4 black olives"))
	p.offer("nikos")
	p.ask("2", buying(p.next("xenos", "OFFER 1").Offers[0]), "RECEIPT")
	lost := p.next("nikos", "RECEIPT")
	online()
	equal(t, "the receipt's id", p.next("nikos", "RECEIPT").ID, lost.ID)
	online()
	p.send("nikos", `{"id":"last","action":"LEAVE"}`)
	p.next("nikos", "ANSWER last")
}
