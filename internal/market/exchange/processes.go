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
	state, effects, err := state.Step(event, process.Moment{Now: t.Now, Wall: t.Wall})
	if err != nil {
		return err
	}
	t.table.Save(state)
	h := state.Header()
	t.Alarm = agora.Earliest(t.Alarm, t.AlarmFor(engine.Timers{Wake: h.Wake, ReplyBy: h.Due}))
	for _, effect := range effects {
		if err := t.carryOut(state, effect); err != nil {
			return err
		}
	}
	return nil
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
	for _, m := range messages {
		if m.Receipt != nil {
			t.Sellers.sold(*m.Receipt)
		}
	}
	c := t.Conversations.Mission(h.Agent, h.Mission)
	if c == nil {
		return nil
	}
	var decided engine.Decided
	for _, m := range messages {
		decided.Messages = append(decided.Messages, t.stamp(m, agora.Market))
	}
	return Blame(c, func() error { return t.Conversations.Step(c, decided) })
}

// tellAll gives an event to every open process that a mission waits for.
func (t processes) tellAll(mission int64, event process.Event) error {
	return t.stepAll(t.table.OpenFor(mission), event)
}

func (t processes) runTimers() error {
	for _, row := range t.table.Due(process.Moment{Now: t.Now, Wall: t.Wall}) {
		if t.work.exhausted() {
			break
		}
		t.work.add(stepWork)
		if err := t.stepAll([]process.Row{row}, process.TimerFired{}); err != nil {
			return err
		}
	}
	return nil
}

// stepAll reads each row again, since the step of one may have ended another.
func (t processes) stepAll(rows []process.Row, event process.Event) error {
	for _, row := range rows {
		row, _ = t.table.Get(row.Key)
		if !row.Open {
			continue
		}
		state, err := stateOf(row)
		if err == nil {
			err = t.step(state, event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// abandonAll ends the processes of a mission that is set aside, also those that are themselves the damage.
func (t processes) abandonAll(mission int64) {
	for _, row := range t.table.OpenFor(mission) {
		if t.stepAll([]process.Row{row}, process.MissionEnded{}) != nil {
			t.table.Abandon(row.Key)
			_ = t.Ledger.Void(holdOf(row.Key)) // if that is damaged too, an audit will show it
		}
	}
}
