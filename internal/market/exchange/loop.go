package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/process"
)

// Router is the market as a conversation's steps see it: within a transaction, or from another process.
type Router interface {
	// Moment is the time of the next step.
	Moment() engine.Moment
	// Keep takes what a step has recorded and voided.
	Keep(engine.Effects) error
	// Route carries out an action.
	Route(agent.Proposal) (engine.Routed, error)
}

// RunSteps applies an event, and passes the conversation between the engine and a router until it has nothing more to
// send.
func RunSteps(flow *engine.Flow, c *engine.Conversation, event engine.Event, router Router) error {
	for {
		effects, err := flow.Step(c, router.Moment(), event)
		if err != nil {
			return err
		}
		err = router.Keep(effects)
		if err != nil || effects.Send == nil {
			return err
		}
		event, err = router.Route(*effects.Send)
		if err != nil {
			return err
		}
	}
}

// turnRouter routes a buyer's actions within a turn, and gathers its new entries.
type turnRouter struct {
	turn    *Turn
	buyer   *engine.Conversation
	entries []engine.Entry
}

func (r *turnRouter) Moment() engine.Moment { return r.turn.Moment }

func (r *turnRouter) Keep(effects engine.Effects) error {
	r.entries = append(r.entries, effects.Entries...)
	if len(effects.Void) == 0 {
		return nil
	}
	return r.turn.processes.tellAll(r.buyer.Mission, process.MissionEnded{})
}

func (r *turnRouter) Route(action agent.Proposal) (engine.Routed, error) {
	routed, err := route(r.turn, r.buyer, action, true)
	if err == nil && r.buyer.Remote {
		r.buyer.Requests = append(r.buyer.Requests, requestFor(action.Message, routed.Message))
	}
	return routed, err
}
