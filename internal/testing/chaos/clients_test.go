package chaos

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

// clients are the people at REST. They repeat a request until it is answered, and remember the answers.
type clients struct {
	unanswered []request
	requests   int
	// waitingFor has the agents that a request is under way for.
	waitingFor map[string]bool
	// summaries are the last answers, runs the missions that were asked to go to the end, and
	// cleared says whose conversation may be gone.
	summaries map[string]executor.Summary
	runs      map[string]int64
	cleared   map[string]bool
	// deleted has the agents that may be off the agora.
	deleted  map[string]bool
	receipts []agora.Receipt
	decided  []agora.Approval
	resolved []agora.Order
	guests   []string
	reloads  int
	// plans counts the requests for one plan of Stepper.
	plans int
}

type request struct {
	name, agent string
	send        func(context.Context, *executor.Executor) (any, error)
}

func newClients() clients {
	return clients{
		waitingFor: map[string]bool{}, summaries: map[string]executor.Summary{}, runs: map[string]int64{},
		cleared: map[string]bool{}, deleted: map[string]bool{},
	}
}

func (c *clients) act(w *world) {
	who := pick(w, hosted...)
	switch n := w.IntN(100); {
	case n < 15:
		c.decide(w)
	case n < 20:
		guest := fmt.Sprint("guest", c.requests)
		c.ask("put", guest, func(ctx context.Context, e *executor.Executor) (any, error) {
			a, _, err := e.PutAgent(ctx, guest, fair, []byte(`{"catalog": [{"item": "plum", "price": 1}]}`))
			return a, err
		})
	case n < 25:
		c.clear(who)
	case n < 32:
		if c.onConversation("pause", who, (*executor.Executor).Pause) {
			delete(c.runs, who)
		}
	case n < 36:
		c.ask("reload", "files", func(ctx context.Context, e *executor.Executor) (any, error) { return e.Reload(ctx) })
	case who == "Stepper" || n < 48:
		c.step(who)
	default:
		c.onConversation("run", who, (*executor.Executor).Start)
	}
}

func (c *clients) clear(who string) {
	c.cleared[who] = true
	c.ask("clear", who+" clear", func(ctx context.Context, e *executor.Executor) (any, error) {
		return nil, e.ClearConversation(ctx, who, fair)
	})
}

// remove deletes an agent, for good or until it is restored.
func (c *clients) remove(who string) {
	c.deleted[who] = true
	c.ask("delete", who+" file", func(ctx context.Context, e *executor.Executor) (any, error) {
		return nil, e.DeleteAgent(ctx, who, fair)
	})
}

func (c *clients) restore(who string) {
	c.ask("restore", who+" file", func(ctx context.Context, e *executor.Executor) (any, error) {
		return nil, e.DeleteOverride(ctx, who, fair)
	})
}

func (c *clients) step(who string) {
	if !c.onConversation("step", who, (*executor.Executor).Conversation) {
		return
	}
	// If a fault has paused the run, this wakes it for one plan only.
	delete(c.runs, who)
	if who == "Stepper" {
		c.plans++
	}
}

func (c *clients) decide(w *world) {
	var pending []agora.Approval
	w.look(func(b *store.Books) {
		for _, row := range process.In(b).Open(process.KindApproval, 0, 10) {
			pending = append(pending, approvalIn(row))
		}
	})
	if len(pending) > 0 {
		id, approve := pick(w, pending...).ID, w.chance(70)
		c.ask("decide", fmt.Sprint(id, " ", approve), func(ctx context.Context, e *executor.Executor) (any, error) {
			return e.Decide(ctx, fair, id, approve)
		})
	}
}

func (c *clients) onConversation(
	name, who string, method func(*executor.Executor, context.Context, string, string) (executor.Summary, error),
) bool {
	return c.ask(name, who,
		func(ctx context.Context, e *executor.Executor) (any, error) { return method(e, ctx, who, fair) })
}

// ask makes one request at a time about a subject, with an idempotency key.
func (c *clients) ask(name, subject string, send func(context.Context, *executor.Executor) (any, error)) bool {
	if c.waitingFor[subject] {
		return false
	}
	c.requests++
	c.waitingFor[subject] = true
	key := fmt.Sprint("k", c.requests)
	c.unanswered = append(c.unanswered,
		request{name, subject, func(ctx context.Context, e *executor.Executor) (value any, err error) {
			_, _, onceErr := e.Once(ctx, key, name, func(ctx context.Context) []byte {
				value, err = send(ctx, e)
				if err != nil {
					return nil
				}
				answer, _ := json.Marshal(value)
				return answer
			})
			return value, errors.Join(err, onceErr)
		}})
	return true
}

// retry sends one of the unanswered requests to a server.
func (c *clients) retry(w *world, l *life, i int) {
	r, e := c.unanswered[i], l.executor
	c.unanswered = slices.Delete(c.unanswered, i, i+1)
	call(w, l, r.name+" "+r.agent, func(ctx context.Context) (any, error) { return r.send(ctx, e) },
		func(value any, err error) {
			if errors.Is(err, errInjected) {
				c.unanswered = append(c.unanswered, r)
				return
			}
			delete(c.waitingFor, r.agent)
			if err == nil {
				c.remember(r, value)
				if opened, isAuction := value.(agora.Auction); isAuction {
					w.auctions.opened = append(w.auctions.opened, opened.ID)
				}
			}
		})
}

func (c *clients) remember(r request, value any) {
	switch value := value.(type) {
	case executor.Summary:
		c.summaries[r.agent], c.receipts = value, append(c.receipts, value.Receipts...)
		// A run that is sent again after a clear has had its effect, and only reports the conversation that is there now.
		ranBeforeClear := c.cleared[r.agent] && value.Status == engine.Idle
		if r.name == "run" && !ranBeforeClear {
			c.runs[r.agent] = value.Mission
		}
	case agora.Approval:
		c.decided = append(c.decided, value)
	case agora.Order:
		c.resolved = append(c.resolved, value)
	case executor.Reload:
		c.reloads++
	case executor.Agent:
		c.guests = append(c.guests, value.Name)
	}
}

// approvalIn returns the zero approval for a row that holds none.
func approvalIn(row process.Row) agora.Approval {
	state, _ := row.State()
	approval, _ := state.(process.Approval)
	return approval.Approval
}
