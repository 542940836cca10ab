package engine

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

// Prefixes of variables that live longer or shorter than a conversation.
const (
	appPrefix  = "app:"
	userPrefix = "user:"
	tempPrefix = "temp:"
)

// Variables returns what conditions, set values and placeholders can name.
func (c *Conversation) Variables(at Moment) map[string]any {
	vars := agent.Variables(at.Rules, c.Values)
	for name, value := range builtIns {
		vars[name] = value(c, at)
	}
	for name, value := range orderVariables {
		if _, own := vars[name]; !own && at.Rules.Escrow != nil {
			vars[name] = value(c)
		}
	}
	return vars
}

// builtIns are the variables that the engine provides. They hide an agent's own of the same names.
var builtIns = map[string]func(*Conversation, Moment) any{
	"budget": func(c *Conversation, at Moment) any {
		return c.Budget().Remaining(at.Rules.Currency.FromMinor(0)).Decimal()
	},
	"remaining": func(c *Conversation, _ Moment) any {
		_, committed := c.Committed()
		return c.Budget().Remaining(committed).Decimal()
	},
	"spent":      func(c *Conversation, _ Moment) any { return c.Spent.Decimal() },
	"goalsMet":   func(c *Conversation, _ Moment) any { return agora.CountMet(c.Met) },
	"goalsTotal": func(c *Conversation, _ Moment) any { return len(c.Mandate.Goals) },
	"offers":     func(c *Conversation, at Moment) any { return c.countOpenOffers(at.Now) },
	"step":       func(c *Conversation, _ Moment) any { return c.Usage.Steps },
	"reason":     func(c *Conversation, _ Moment) any { return string(c.Ending) },
	"now":        func(_ *Conversation, at Moment) any { return at.Now.In(at.Rules.Zone) },
	"deadline": func(c *Conversation, at Moment) any {
		if c.Mandate.Deadline.IsZero() {
			return nil
		}
		return c.Mandate.Deadline.In(at.Rules.Zone)
	},
}

// UserValues returns the variables that the agent keeps for its next conversation.
func (c *Conversation) UserValues() map[string]any {
	kept := maps.Clone(c.Values)
	maps.DeleteFunc(kept, func(name string, _ any) bool { return !strings.HasPrefix(name, userPrefix) })
	return kept
}

func (c *Conversation) forgetTempValues() {
	maps.DeleteFunc(c.Values, func(name string, _ any) bool { return strings.HasPrefix(name, tempPrefix) })
}

// scope gives user: and temp: variables the value null until they are set, since
// no file can give them a first one.
type scope struct{ expr.Vars }

func (s scope) Lookup(name string) (any, bool) {
	value, ok := s.Vars[name]
	return value, ok || startsAsNull(name)
}

func startsAsNull(name string) bool {
	return strings.HasPrefix(name, userPrefix) || strings.HasPrefix(name, tempPrefix)
}

// stepScope is the scope of one evaluation within a step. It reads each variable where it lies, so an
// evaluation costs nothing for those that it does not name. All evaluations of a step share one budget.
type stepScope struct {
	step     *step
	computed map[string]any // the built-in variables that were asked for
}

func (s *step) scope() stepScope { return stepScope{s, map[string]any{}} }

func (s stepScope) Budget() *expr.Budget { return &s.step.work }

func (s stepScope) Names() []string { return expr.Vars(s.step.Variables(s.step.Moment)).Names() }

func (s stepScope) Lookup(name string) (any, bool) {
	if compute, isBuiltIn := builtIns[name]; isBuiltIn {
		if _, known := s.computed[name]; !known {
			s.computed[name] = compute(s.step.Conversation, s.step.Moment)
		}
		return s.computed[name], true
	}
	if bare, isAgoras := strings.CutPrefix(name, appPrefix); isAgoras {
		if value, ok := s.step.Rules.State[bare]; ok {
			return value, true
		}
	}
	value, ok := scope{s.step.Values}.Lookup(name)
	// A conversation keeps its flow, and so these, when its agora goes back to instant sales.
	if compute, isOfOrders := orderVariables[name]; isOfOrders && !ok {
		return compute(s.step.Conversation), true
	}
	return value, ok
}

// longestWatched is the most bytes of JSON that the record of a condition keeps of one variable.
const longestWatched = 200

// watchedScope notes the variables that are read, unless they are long.
type watchedScope struct {
	stepScope
	read map[string]any
}

func (w watchedScope) Lookup(name string) (any, bool) {
	value, ok := w.stepScope.Lookup(name)
	if _, noted := w.read[name]; !ok || noted || roomAfter(value, longestWatched) < 0 {
		return value, ok
	}
	if text, err := json.Marshal(value); err == nil && len(text) <= longestWatched {
		w.read[name] = json.RawMessage(text)
	}
	return value, true
}

// roomAfter takes from some room the fewest bytes that a value needs as JSON. It stops once the
// room is negative, so a large value is never walked to its end.
func roomAfter(value any, room int) int {
	switch v := value.(type) {
	case string:
		room -= len(v)
	case json.Number:
		room -= len(v)
	case []any:
		room -= len(v)
		for i := 0; i < len(v) && room >= 0; i++ {
			room = roomAfter(v[i], room)
		}
	case map[string]any:
		room -= len(v)
		for key, member := range v {
			if room < 0 {
				break
			}
			room = roomAfter(member, room-len(key))
		}
	}
	return room
}
