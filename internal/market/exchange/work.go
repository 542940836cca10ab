package exchange

import (
	"math"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
)

// Work is counted in units of about what it takes to store a message. It is never timed, so that
// the same turn stops at the same place on any machine.
const (
	// turnWork is the work after which a turn leaves the rest of a plan, or of the timers, to another.
	turnWork = 128
	// stepWork and actionWork are for storing a conversation and for routing an action.
	stepWork, actionWork = 3, 4
	// readsPerUnit is how many goals, receipts or matches can be looked through for one unit.
	readsPerUnit = 8
	// bytesPerUnit is how much of a topic can be searched for in one unit, if none of its words is known.
	bytesPerUnit = 16
)

// work is what a turn has done.
type work struct {
	done      int
	unbounded bool
}

func (w *work) add(units int)   { w.done += units }
func (w *work) exhausted() bool { return !w.unbounded && w.done >= turnWork }

// timers returns more timers than the turn can see to.
func (w *work) timers() int64 {
	if w.unbounded {
		return math.MaxInt64
	}
	return turnWork
}

// addSearch counts the looking up of what a message asks for, in the directory or in one catalog.
func (w *work) addSearch(m agora.Message) { w.add(len(m.Topic)/bytesPerUnit + len(m.Items)/2) }

// askEach puts a QUERY to "*" to sellers in order, and yields once the turn has done its share.
func (r *request) askEach(sellers []string) error {
	for i, name := range sellers {
		if i%turnWork == 0 {
			r.gatherOffers(sellers[i:min(i+turnWork, len(sellers))]...)
		}
		if i > 0 && r.mayYield && r.work.exhausted() {
			r.Yield = &engine.Yield{Question: new(r.Message), Unasked: sellers[i:]}
			return nil
		}
		// A seller may have gone while the plan has yielded.
		seller := r.Roster.ByID(agora.ID(name))
		if !r.isReachable(seller) {
			continue
		}
		if err := r.ask(seller); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) isReachable(seller *roster.Member) bool {
	return seller != nil && seller.Listing != nil && !r.Presence.isOffline(seller)
}

// PlanUnfinished undoes a turn that has to come after the rest of an agent's plan, which has yielded.
// The caller must Resume that plan, and then try again.
type PlanUnfinished struct{ Agent string }

func (p *PlanUnfinished) Error() string { return "the plan of " + p.Agent + " has yet to be resumed" }

// Trigger fires a trigger from outside, between two plans.
func (t Conversations) Trigger(name, trigger string) error {
	c, err := t.Get(name)
	if err != nil {
		return err
	}
	if c.Yielded() {
		return &PlanUnfinished{c.Agent}
	}
	return t.Step(c, engine.Fire{Trigger: trigger})
}

// Resume runs the next part of an agent's plan, if it has one that has yielded.
func (t Conversations) Resume(name string) (err error) {
	c := t.books.Conversations.Get(agora.ID(name))
	if c == nil || !c.Yielded() {
		return nil
	}
	r := &request{Turn: t.Turn, buyer: c, mayYield: true}
	if yield := c.Round.Yield; yield.Question != nil {
		r.Message = *yield.Question
		err = r.askEach(yield.Unasked)
	}
	routed, err := r.report(err)
	if err != nil {
		return err
	}
	return t.Step(c, engine.Resumed{Routed: routed})
}
