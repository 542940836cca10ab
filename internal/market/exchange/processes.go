package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

// processes steps the market's own processes, and carries out their effects.
type processes struct {
	*Turn
	table process.Table
}

func holdOf(key process.Key) ledger.Reason { return ledger.Reason{Kind: string(key.Kind), ID: key.ID} }

func damageOf(h process.Header, cause error) error {
	return &store.Damage{Agent: h.Agent, Mission: h.Mission, Cause: cause}
}

// stateOf puts a process that cannot be read down to its conversation, which cannot go on without it.
func stateOf(row process.Row) (process.State, error) {
	state, err := row.State()
	if err != nil {
		return nil, damageOf(row.Header, err)
	}
	return state, nil
}

// step stores the next state before it carries out the effects, since those may lead back to the process.
func (t processes) step(state process.State, event process.Event) error {
	if order, ok := state.(process.Order); ok {
		return t.Orders.advance(order, event)
	}
	if period, ok := state.(process.Period); ok {
		return t.Periods.step(period, event)
	}
	state, effects, err := state.Step(event, process.Moment{Now: t.Now, Wall: t.Wall})
	if err != nil {
		return err
	}
	t.save(state)
	for _, effect := range effects {
		if err := t.carryOut(state, effect); err != nil {
			return err
		}
	}
	return nil
}

func (t processes) save(state process.State) {
	t.table.Save(state)
	t.processSteps++
	h := state.Header()
	t.Alarm = agora.Earliest(t.Alarm, t.AlarmFor(engine.Timers{Wake: h.Wake, ReplyBy: h.Due}))
}

func (t processes) carryOut(state process.State, effect process.Effect) error {
	h := state.Header()
	switch effect := effect.(type) {
	case process.PostHold:
		receipts, err := t.Ledger.Post(holdOf(h.Key), t.Now)
		if err != nil {
			return damageOf(h, err)
		}
		return t.step(state, process.Posted{Receipts: receipts})
	case process.VoidHold:
		if err := t.Ledger.Void(holdOf(h.Key)); err != nil {
			return damageOf(h, err)
		}
	case process.Publish:
		t.announce(store.Event{Type: store.EventApproval, Agent: effect.Approval.Buyer, Approval: &effect.Approval})
		t.webhooks.approval(effect.Approval)
	case process.Tell:
		return t.tell(h, effect.Messages)
	}
	return nil
}

func (t processes) tell(h process.Header, messages []agora.Message) error {
	// A purchase is approved only while its conversation is there.
	c := t.Conversations.Mission(h.Agent, h.Mission)
	if c == nil {
		return nil
	}
	return Blame(c, func() error {
		if messages[0].Receipt == nil {
			refusal := t.stamp(messages[0], agora.Market)
			return t.Conversations.Step(c, engine.Decided{Messages: []agora.Message{refusal}})
		}
		paid, err := t.Orders.open(c, messages)
		if err != nil {
			return err
		}
		return t.Conversations.Step(c, engine.Decided{Messages: paid})
	})
}

// tellAll gives an event to every open process that a mission waits for. Its orders go on without it.
func (t processes) tellAll(mission int64, event process.Event) error {
	var reason string
	if event == (process.AgentDeleted{}) {
		reason = "the buyer was deleted or given away"
	}
	if err := t.Auctions.withdrawAll(mission, reason); err != nil {
		return err
	}
	for _, row := range t.table.OpenFor(mission) {
		if row.Kind == process.KindOrder {
			continue
		}
		if err := t.stepIfOpen(row.Key, event); err != nil {
			return err
		}
	}
	return nil
}

func (t processes) runTimers() error {
	for _, key := range t.table.Due(process.Moment{Now: t.Now, Wall: t.Wall}, t.work.timers()) {
		if t.work.exhausted() {
			break
		}
		t.work.add(stepWork)
		if err := t.stepIfOpen(key, process.TimerFired{}); err != nil {
			return err
		}
	}
	return nil
}

// stepIfOpen reads a process anew, since the step of another may have ended it.
func (t processes) stepIfOpen(key process.Key, event process.Event) error {
	row, _ := t.table.Get(key)
	if !row.Open {
		return nil
	}
	if key.Kind == process.KindAuction {
		return t.Auctions.stepRow(row, event)
	}
	state, err := stateOf(row)
	if err != nil && key == process.PeriodKey {
		t.table.Abandon(key) // no conversation is to blame, and the audit reports it
		return nil
	}
	if err != nil {
		return err
	}
	return t.step(state, event)
}

// abandonAll ends the processes of a mission that is set aside, also those that are themselves the damage.
func (t processes) abandonAll(mission int64) {
	_ = t.Auctions.withdrawAll(mission, "") // only telling a conversation can fail
	for _, row := range t.table.OpenFor(mission) {
		if row.Kind == process.KindOrder {
			t.Orders.abandonIfDamaged(row)
		} else if t.stepIfOpen(row.Key, process.MissionEnded{}) != nil {
			t.table.Abandon(row.Key)
			_ = t.Ledger.Void(holdOf(row.Key)) // if that is damaged too, an audit will show it
		}
	}
}
