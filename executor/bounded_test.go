package executor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func withOliveSellers(w worktest.Workspace, count int) worktest.Workspace {
	for n := range count {
		w.With(worktest.Files{
			fmt.Sprintf("heraklion/agents/s%d.JSON", n): `{"catalog": [{"item": "black olives", "price": 1}]}`,
		})
	}
	return w
}

// feed returns the events so far, without what differs from run to run or counts transactions.
func (m market) feed() (lines []string) {
	about, err := m.Agora(m.ctx, "heraklion")
	check(m.t, err)
	m.eventually(func(e executor.Event) bool {
		line := fmt.Sprint(e.ID, e.Type)
		if said := e.Message; said != nil {
			line += fmt.Sprint(said.ID, said.From, said.ReplyTo, said.Action, said.Offers)
		}
		if s := e.Summary; s != nil {
			line += fmt.Sprint(s.Status, s.Offers, s.Receipts)
		}
		lines = append(lines, line)
		return e.ID == about.LastEvent
	})
	return lines
}

func TestAPlanThatYieldsSaysTheSameAsOneThatDoesNot(t *testing.T) {
	var feeds [2][]string
	var revisions [2]int64
	for i, lockstep := range []bool{true, false} {
		long := plan("QUERY|*|4 black olives", "QUERY|*|3 black olives", "QUERY|*|4 black olives", "LEAVE||deferred")
		m := openWith(t, withOliveSellers(scripted(t, long), 100), executor.Options{Lockstep: lockstep})
		summary := m.call()
		equal(t, "offers", len(summary.Offers) >= 200, true)
		feeds[i], revisions[i] = m.feed(), summary.Revision
	}
	if !slices.Equal(feeds[0], feeds[1]) {
		t.Errorf("in lockstep:\n%s\nyielding:\n%s", strings.Join(feeds[0], "\n"), strings.Join(feeds[1], "\n"))
	}
	equal(t, "the plan took more transactions", revisions[1] > revisions[0]+2, true)
}

func TestARemoteBuyersNextMessageWaitsForItsQueryToReachEveryone(t *testing.T) {
	p := openPost(t, withOliveSellers(remoteXenos(t), 200))
	p.send("xenos", `{"id":"1","action":"QUERY","targetAgent":"*","topic":"4 black olives"}`)
	p.send("xenos", `{"id":"2","action":"QUERY","targetAgent":"Moe","topic":"4 black olives","replyTo":"m1"}`)
	equal(t, "all have answered", len(p.next("xenos", "OFFER 1").Replies) > 200, true)
	p.next("xenos", "OFFER 2")
}

func TestManyBuyersStartAndWakeAtOneMarketTime(t *testing.T) {
	w := worktest.Heraklion(t)
	for n := range 120 {
		w.With(worktest.Files{
			fmt.Sprintf("heraklion/agents/b%d.JSON",
				n): `{"role": "buyer", "model": "m", "budget": 5, "goals": [{"item": "figs"}]}`,
		})
	}
	server := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Prompt, "You: WAIT") {
			return plan("LEAVE||done")
		}
		return plan("WAIT||")
	})
	m := open(t, w.With(modelsFile(server, "")))
	summaries, err := m.RunAll(m.ctx, "heraklion")
	check(t, err)
	equal(t, "buyers", len(summaries), 121)
	times := map[string]bool{}
	for _, summary := range summaries[:120] {
		expect(t, summary, "failure finished 0.00", "left the market")
		for _, entry := range m.file(summary.Agent).Conversation {
			if said := entry.Message; said != nil {
				times[fmt.Sprint(said.Action, said.Now)] = true
			}
		}
	}
	equal(t, "moments of a WAIT or a LEAVE", len(times), 2)
}

func TestAReplyIsLateByItsArrival(t *testing.T) {
	p := openPost(t, remoteXenos(t).Set("heraklion/agora.JSON", `{"replyTimeout": "1s"}`))
	p.register("nikos")
	p.register("eleni")
	p.send("xenos", `{"id":"1","action":"QUERY","targetAgent":"nikos","topic":"4 black olives"}`)
	arrival := p.Arrive("heraklion")
	p.send("xenos", `{"id":"2","action":"QUERY","targetAgent":"eleni","topic":"4 black olives"}`)
	inTime, late := p.next("nikos", "QUERY"), p.next("eleni", "QUERY")
	time.Sleep(1100 * time.Millisecond) // the timeout itself is what must pass

	const reply = `{"id":"a","action":"ANSWER","replyTo":%q,"text":"none"}`
	p.send("eleni", reply, late.ID)
	p.next("eleni", "ERROR a late")
	check(t, p.ReceiveQueued(p.ctx, "nikos", "heraklion", fmt.Appendf(nil, reply, inTime.ID), arrival))
	p.next("xenos", "ANSWER 1")
	arrival.Done()
	p.next("xenos", "ERROR 2 no_reply")
}

func TestASellersCallCountsAfterItsBuyerHasGone(t *testing.T) {
	for name, leave := range map[string]func(*post){
		"cleared": func(p *post) { check(p.t, p.ClearConversation(p.ctx, "Xenos", "heraklion")) },
		"left":    func(p *post) { p.send("xenos", `{"id":"3","action":"LEAVE"}`) },
		"paused":  func(p *post) { p.must(p.Pause(p.ctx, "Xenos", "heraklion")) },
	} {
		t.Run(name, func(t *testing.T) {
			model := newGate()
			server := llmtest.OpenAI(t, model.respond)
			w := remoteXenos(t).With(modelsFile(server, "")).
				Set("heraklion/agents/Moe.JSON", `{"model": "m", "limits": {"steps": 1}}`)
			p := openPost(t, w)
			p.send("xenos", `{"id":"1","action":"QUERY","targetAgent":"Moe","topic":"4 black olives"}`)
			<-model.asked
			// This one waits behind the first, and is never sent.
			p.send("xenos", `{"id":"2","action":"QUERY","targetAgent":"Moe","topic":"3 black olives"}`)
			leave(p)
			model.replies <- plan(fmt.Sprintf(`{"action":%q,"text":"none"}`, agora.ActionAnswer))
			moe := *p.eventually(func(e executor.Event) bool { return e.Agent == "Moe" && e.Summary != nil }).Summary
			expect(t, moe, "selling paused 0.00", "the limit of 1 step")
			equal(t, "calls, steps and tokens", fmt.Sprint(moe.Calls, moe.Steps, moe.Tokens), "1 1 425")
			equal(t, "requests", len(server.Requests()), 1)
		})
	}
}

func TestATriggerComesAfterTheWholeOfAPlanThatYields(t *testing.T) {
	var queries []string
	for n := range 10 {
		queries = append(queries, fmt.Sprintf("QUERY|*|%d black olives", n+1))
	}
	m := open(t, withOliveSellers(scripted(t, plan(queries...)), 100).With(worktest.Files{
		"heraklion/states.JSON": `{"initial": "a", "states": [` + evaluating + `, {"name": "z", "final": true}],
			"transitions": [["stop", "a", "z"], ["replied", "a", "z"]]}`,
	}))
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	m.eventually(func(e executor.Event) bool { return e.Message != nil && e.Message.Action == agora.ActionOffer })
	expect(t, m.must(m.Trigger(m.ctx, "Xenos", "heraklion", "stop")), "z finished 0.00")
	answers := 0
	for _, entry := range m.file("Xenos").Conversation {
		if entry.Message != nil && entry.Message.From == "s0" {
			answers++
		}
	}
	equal(t, "answers of one seller", answers, len(queries))
}

func TestEachCostlySearchOfAPlanHasATurnOfItsOwn(t *testing.T) {
	const searches = 10
	unknown := "QUERY||" + strings.Repeat("qwfpgj ", 500)
	summary := open(t, scripted(t, plan(slices.Repeat([]string{unknown}, searches)...))).call()
	equal(t, "at least as many transactions as searches", summary.Revision >= searches, true)
}
