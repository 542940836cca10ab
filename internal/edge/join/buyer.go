package join

import (
	"context"
	"errors"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/wording"
)

// Outcome is what came of a buyer's mission, as far as this process saw it.
type Outcome struct {
	engine.Summary
	// Closed is the market's word that the mission was over before the buyer thought so.
	Closed string
}

// buyer steps a conversation of its own through the agora's flow, which gives it a
// hosted buyer's states, deferrals and limits. The market's conversation is the one that counts.
type buyer struct {
	Options
	post         *post
	conversation *engine.Conversation
	talk         []agent.Line
	clock        clock
	// messages counts what was sent. To the market each is a step.
	messages int
	// notices came unasked, and wait for the plan to end.
	notices []agora.Message
	// held are the BUYs that were held, by the id of their approval.
	held   map[string]agora.Message
	orders orders
	closed string
	// hasBid says that the buyer has had a bid in an auction.
	hasBid bool
}

// Buy runs a buyer's mission to its end.
func Buy(ctx context.Context, o Options) (Outcome, error) {
	own := *o.Agent
	own.Remote = false // it is here that its plans are made
	if own.Model == agent.Builtin && len(own.Mandate.Goals) == 0 {
		return Outcome{}, agora.Errorf(agora.CodeBadConfig, `to run here as a built-in buyer, %s needs "goals"`, own.Name)
	}
	b := &buyer{
		Options: o, clock: clock{rules: o.Agora.Rules}, held: map[string]agora.Message{},
		conversation: o.Agora.Flow.Begin(o.Agora.Name, o.Agora.Rules, &own, 1, nil),
	}
	err := connect(ctx, o, b.shop)
	return Outcome{b.conversation.Summary(), b.closed}, err
}

func (b *buyer) shop(ctx context.Context, p *post) error {
	b.post = p
	b.orders = orders{heard: map[string]int{}, verdicts: map[string]agora.Message{}}
	b.orders.post = func(m agora.Message) error { return p.send(ctx, m) }
	err := b.resume(ctx)
	for err == nil && !b.conversation.Finished {
		err = b.advance(ctx)
	}
	gaveUp := b.conversation.State != engine.Success && b.conversation.Ending != engine.EndedByLeave
	if err == nil && (gaveUp || b.orders.owesLeave) {
		topic := wording.Shorten(b.conversation.Reason, agora.MaxText-1)
		_, err = b.exchange(ctx, agora.Message{Action: agora.ActionLeave, Topic: topic})
	}
	if errors.Is(err, errMissionOver) {
		err = b.catchUp(ctx)
	}
	// The flow may have had more to send on hearing of its orders.
	if errors.Is(err, errMissionOver) {
		return nil
	}
	return err
}

func (b *buyer) advance(ctx context.Context) error {
	switch c := b.conversation; {
	case len(b.notices) > 0:
		notice := b.notices[0]
		b.notices = b.notices[1:]
		if notice.Action == agora.ActionOrder {
			return b.hearOrder(ctx, notice)
		}
		return b.step(ctx, eventOf(notice))
	case c.WantsPlan() && c.Computing != nil:
		mind := b.mind()
		computed := mind.Callback(ctx, c)
		computed.Work = mind.Bill.Claim()
		return b.step(ctx, computed)
	case c.WantsPlan() && len(c.ToolCalls) > 0:
		return b.useTool(ctx)
	case c.WantsPlan():
		return b.step(ctx, b.evaluate(ctx))
	case c.Unconfirmed():
		return b.confirm(ctx)
	case c.Holding():
		return b.awaitDecision(ctx, c.Holds[0])
	case c.Timers().Pulls && b.hasOpenOrders():
		return b.awaitGoods(ctx)
	case c.Timers().Pulls:
		return b.sleepUntil(ctx, c.Timers().Wake)
	}
	return errors.New(b.Agent.Name + " cannot go on: " + b.conversation.Summary().Reason)
}

// sleepUntil serves a WAIT and a state's timeout alike. Only the market can say that its time has come.
func (b *buyer) sleepUntil(ctx context.Context, wake time.Time) error {
	if err := b.waitUntil(ctx, wake); err != nil {
		return err
	}
	return b.step(ctx, engine.Tick{})
}

func (b *buyer) waitUntil(ctx context.Context, wake time.Time) error {
	if !wake.After(b.clock.now()) {
		return nil
	}
	reply, err := b.exchange(ctx, agora.Message{Action: agora.ActionWait, Until: wake})
	if err == nil && reply.Action == agora.ActionError {
		return b.turnedAway(reply)
	}
	return err
}

// step applies an event, and carries out the actions that follow from it.
func (b *buyer) step(ctx context.Context, event engine.Event) error {
	router := &remoteRouter{ctx: ctx, buyer: b, at: b.clock.moment()}
	return exchange.RunSteps(b.Agora.Flow, b.conversation, event, router)
}

func (b *buyer) record(entries []engine.Entry) {
	for _, entry := range entries {
		if entry.Message != nil {
			b.talk = append(b.talk, agent.Line{Message: *entry.Message, Deferred: entry.Deferred})
		}
	}
}

func (b *buyer) evaluate(ctx context.Context) (result engine.Evaluated) {
	c, at := b.conversation, b.clock.moment()
	state, _ := b.Agora.Flow.State(c.State)
	instructions := agent.Instructions{
		System: b.Agent.System, Agora: b.Agora.Prompt, Task: b.Agent.Task, State: state.Prompt,
	}
	if c.Mandate.BuiltinPlanner {
		instructions.State = agent.Instruction{} // it is advice on planning, and no part of what is wanted
	}
	mind := b.mind()
	mind.Search = b.searcher(ctx)
	prompt, err := instructions.Resolve(ctx, b.state(c.Variables(at)))
	if err == nil {
		result, err = mind.Plan(ctx, b.view(at), prompt, nil)
	}
	result.Attempt, result.Fault = c.Attempt, err
	return result
}
