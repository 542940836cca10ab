package config

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// mission plays a buyer's model, the market and the clock at random, for one conversation.
type mission struct {
	t      *testing.T
	random *rand.Rand
	flow   *engine.Flow
	c      *engine.Conversation
	at     engine.Moment
	// bought is the test's own record of receipts, by item.
	bought map[string]bool
	// triggers is how many may still come from outside.
	triggers, messages int
}

func newMission(t *testing.T, a *Agora, seed uint64) *mission {
	m := &mission{
		t: t, random: rand.New(rand.NewPCG(seed, 1)), bought: map[string]bool{}, triggers: 4,
		at: engine.Moment{Rules: a.Rules, Now: a.Rules.Start, Wall: a.Rules.Start},
	}
	// A conversation follows the flow as it was stored.
	var spec engine.FlowSpec
	var err error
	m.store(a.Flow.Spec(), &spec)
	m.flow, err = engine.NewFlow(spec)
	if err != nil || m.flow.ID() != a.Flow.ID() {
		t.Fatalf("the stored flow is another one (%v)", err)
	}
	buyer := *a.Agents[0]
	buyer.Mandate.Deadline = pick(m.random, time.Time{}, m.at.Now.Add(30*time.Hour))
	m.c = m.flow.Begin(a.Name, a.Rules, &buyer, 1, nil)
	return m
}

func (m *mission) store(value, into any) {
	data, err := json.Marshal(value)
	must(m.t, err)
	must(m.t, json.Unmarshal(data, into))
}

// runToTheEnd returns the final state, or the status if there is none.
func (m *mission) runToTheEnd() string {
	// Each of 12 plans may be followed by the 1,000 timeouts that the engine allows.
	const mostEvents = 20_000
	var event engine.Event = engine.Call{Drive: engine.ToTheEnd}
	for events := 0; event != nil; event, events = m.next(), events+1 {
		if events > mostEvents {
			m.t.Fatalf("the conversation does not end: %+v", m.c)
		}
		m.apply(event)
	}
	summary := m.c.Summary()
	if summary.Reason == "" || summary.Status == engine.Running || summary.Status == engine.Idle {
		m.t.Fatalf("the conversation stands still without a reason: %+v", m.c)
	}
	if m.c.Finished {
		return m.c.State
	}
	return string(summary.Status)
}

// apply is one transaction, on the conversation as it is read from its stored form.
func (m *mission) apply(event engine.Event) {
	c := new(engine.Conversation)
	m.store(m.c, c)
	for event != nil {
		effects, err := m.flow.Step(c, m.at, event)
		if _, fired := event.(engine.Fire); fired && agora.CodeOf(err) != "" {
			return
		}
		must(m.t, err)
		event = nil
		if effects.Send != nil {
			event = m.route(*effects.Send)
		}
	}
	m.c = c
	m.check()
}

func (m *mission) check() {
	state, known := m.flow.State(m.c.State)
	switch {
	case m.c.State == engine.Success && (!m.bought["tea"] || !m.bought["figs"]):
		m.t.Fatalf("success with receipts for only %v", m.bought)
	case !known && m.c.Pause == "" || state.Final != m.c.Finished:
		m.t.Fatalf("in the state %q, finished is %v", m.c.State, m.c.Finished)
	case m.c.Usage.Steps > m.c.Mandate.Limits.Steps:
		m.t.Fatalf("%d steps were taken", m.c.Usage.Steps)
	}
}

// next returns what the conversation waits for, or nil if nothing more will happen.
func (m *mission) next() engine.Event {
	timers, triggers := m.c.Timers(), m.flow.Triggers(m.c.State)
	switch {
	case m.triggers > 0 && len(triggers) > 0 && m.random.IntN(4) == 0:
		m.triggers--
		return engine.Fire{Trigger: pick(m.random, triggers...)}
	case m.c.WantsPlan():
		return m.plan()
	case !timers.ReplyBy.IsZero():
		m.at.Wall = timers.ReplyBy
	case !timers.Wake.IsZero():
		m.at.Now = timers.Wake
	default:
		return nil
	}
	return engine.Tick{}
}

// plan always claims to have everything.
func (m *mission) plan() engine.Event {
	plan := agent.Plan{Results: json.RawMessage(`["tea", "figs"]`)}
	for range m.random.IntN(4) {
		action := pick(m.random,
			append(agora.BuyerActions(), agora.ActionBuy, agora.ActionBuy, agora.ActionBuy, agora.ActionQuery)...)
		plan.Actions = append(plan.Actions,
			agent.Proposal{Message: agora.Message{Action: action, Topic: pick(m.random, "tea", "figs")}})
	}
	return engine.Evaluated{Attempt: m.c.Attempt, Plan: plan}
}

func (m *mission) route(p agent.Proposal) engine.Routed {
	m.messages++
	p.ID, p.From = fmt.Sprint("m", m.messages), m.c.Agent
	routed, items := engine.Routed{Message: p.Message}, []agora.Item{{Item: p.Topic, Quantity: 1}}
	switch {
	case p.Fault != nil:
		routed.Replies = []agora.Message{p.Refusal(p.Fault)}
	case m.random.IntN(5) == 0:
		routed.Replies = []agora.Message{p.Refusal(agora.Errorf(agora.CodeInvalid, "refused"))}
	case p.Action == agora.ActionBuy:
		m.bought[p.Topic] = true
		routed.Replies = []agora.Message{{Action: agora.ActionReceipt, Receipt: &agora.Receipt{ID: p.ID, Items: items}}}
	case p.Action == agora.ActionQuery:
		offer := agora.Offer{ID: p.ID, Items: items, Expires: m.at.Now.Add(time.Hour)}
		routed.Replies = []agora.Message{{Action: agora.ActionOffer, From: "Moe", Offers: []agora.Offer{offer}}}
	case p.Action == agora.ActionNegotiate:
		routed.Awaited = []engine.Awaited{{Seller: "Moe", Question: p.Message, ReplyBy: m.at.Wall.Add(time.Second)}}
	}
	return routed
}
