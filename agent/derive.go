package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

const (
	goalsFunction  = "submit_goals"
	mostItemsShown = 200
)

var goalsShape = reply.Shape{Function: goalsFunction, List: "goals", ItemKey: "item", Extras: []string{"deadline"}}

// WithBudgetFrom returns the mandate with the one amount of money in the task as its budget.
// An amount that may mean something else is an error. No model has a say in this.
func (m Mandate) WithBudgetFrom(task string, currency agora.Currency) (Mandate, error) {
	limit, err := exact.Budget(task, currency)
	if err != nil {
		return m, err
	}
	m.Budget = &agora.Budget{Limit: limit}
	return m.marked("budget", "code"), nil
}

func (m Mandate) marked(part, by string) Mandate {
	derived := map[string]string{part: by}
	maps.Copy(derived, m.Derived)
	m.Derived = derived
	return m
}

// Briefing turns a task in prose into goals and a deadline.
type Briefing struct {
	Task  string
	Rules agora.Rules
	// Directory is nil if it is not known, and goals are then taken as they are written.
	Directory *agora.Directory
	Now       time.Time
	// Problem says why the model's last reply could not be used.
	Problem string
}

// Without an example, a small model puts the whole task into one anyOf.
const briefingRules = `Reply with one JSON object and nothing else. Write one goal for each thing that the task says to buy. Only a choice ("this or that") is one goal with "anyOf".
For example, "Buy either 2 pens or 5 pencils. Also buy 6 sheets of paper and a ruler. Pay at most 9$, by 1.3.2001" becomes:
{"goals": [{"anyOf": [{"item": "pens", "quantity": 2}, {"item": "pencils", "quantity": 5}]}, {"item": "paper", "quantity": 6}, {"item": "ruler", "quantity": 1}], "deadline": "2001-03-01"}
Spell an item as the marketplace lists it. If it is not listed, use the task's own words.
The deadline is the day by which the task must be done, or "" if the task names none. If the task asks to buy nothing, "goals" is [].`

// Request returns what the model is asked.
func (b Briefing) Request(model llm.Config) llm.Request {
	item := closed(property{"item", shortText}, property{"quantity", anyCount})
	if b.Rules.Detailed {
		name, by := property{"item", shortText}, property{"deliverBy", shortText}
		item = anyOf(
			closed(name, property{"quantity", anyCount}, property{"size", shortText}, by),
			closed(name, property{"amount", shortText}, by),
		)
	}
	choice := closed(property{"anyOf", listOf(item).with("minItems", 1).with("maxItems", maxConstrainedActions)})
	shape := closed(
		property{"goals", listOf(anyOf(item, choice)).with("maxItems", 2*maxConstrainedActions)},
		property{"deadline", shortText},
	)
	request := llm.Request{
		Prompt: llm.Prompt{
			System: "You turn a shopping task into a list of goals.",
			Agora:  paragraphs(briefingRules, ifDetailed(b.Rules, briefingDetails)), Task: "The task:\n" + b.Task,
		},
		Reply: &llm.Function{
			Name: goalsFunction, Description: "Hand in the task's goals and deadline.", Parameters: shape.raw(),
		},
	}
	closing := "Today is " + Day(b.Now.In(b.Rules.Zone)) + ".\n" + askFor("the goals", b.Problem)
	if b.Problem != "" {
		closing += " Take a listed name only if it is the very thing that the task asks for. Otherwise keep the task's words."
	}
	room := roomFor(request, model) - llm.EstimateTokens(closing)
	var names []string
	for _, name := range cmp.Or(b.Directory, agora.NewDirectory(nil)).ItemNames(b.Task, mostItemsShown) {
		room -= llm.EstimateTokens(quote(name)) + 2
		if room > 0 {
			names = append(names, quote(name))
		}
	}
	request.Prompt.Memory = paragraphs("The marketplace lists: "+strings.Join(names, ", "), closing)
	return request
}

// Read returns the mandate with the goals in a model's reply and, unless it has
// one, the deadline. An error says why the reply is unusable. It has the code
// agora.CodeUnknownItem if a goal asks for what no seller lists, and the mandate then has the goals as its Draft.
func (b Briefing) Read(result llm.Result, m Mandate) (_ Mandate, repairs []string, err error) {
	reading, err := reply.Read(result, goalsShape)
	if err != nil {
		return m, reading.Repairs, err
	}
	if len(reading.Items) == 0 || len(reading.Items) > agora.MaxGoals {
		return m, reading.Repairs, fmt.Errorf("there must be 1 to %d goals, not %d", agora.MaxGoals, len(reading.Items))
	}
	derived := m.marked("goals", "model")
	for i, item := range reading.Items {
		goal, err := b.Rules.DecodeGoal(withoutDetails(item, b.Rules))
		if err == nil && isOverdue(goal, b.Now) {
			err = errors.New("deliverBy: that time is past")
		}
		if err != nil {
			return m, reading.Repairs, fmt.Errorf("goal %d: %w", i+1, err)
		}
		derived.Goals = append(derived.Goals, b.respell(goal, &reading.Repairs))
	}
	if deadline, err := b.deadline(reading.Extras["deadline"]); m.Deadline.IsZero() && err != nil {
		return m, reading.Repairs, fmt.Errorf("deadline: %w", err)
	} else if m.Deadline.IsZero() && !deadline.IsZero() {
		derived = derived.marked("deadline", "model")
		derived.Deadline = deadline
	}
	if b.Directory == nil {
		return derived, reading.Repairs, nil
	}
	if err := exact.CheckRevision(m.Draft, derived.Goals); err != nil {
		return m, reading.Repairs, unlistedError(append(exact.Unlisted(m.Draft, b.Directory), err.Error()))
	}
	if unlisted := exact.Unlisted(derived.Goals, b.Directory); len(unlisted) > 0 {
		m.Draft = derived.Goals
		return m, reading.Repairs, unlistedError(unlisted)
	}
	derived.Draft = nil
	return derived, reading.Repairs, nil
}

func isOverdue(goal agora.Goal, now time.Time) bool {
	return slices.ContainsFunc(goal.Ways(), func(way agora.Way) bool {
		return slices.ContainsFunc(way.Needs, func(need agora.Need) bool { return !need.InTime(now) })
	})
}

func unlistedError(notes []string) error {
	return agora.Errorf(agora.CodeUnknownItem, "%s", strings.Join(notes, "; "))
}

func (b Briefing) deadline(raw json.RawMessage) (time.Time, error) {
	var text string
	if raw != nil && json.Unmarshal(raw, &text) != nil {
		return time.Time{}, errors.New(`it must be a date or ""`)
	}
	if text == "" {
		return time.Time{}, nil
	}
	deadline, err := agora.ParseDeadline(text, b.Rules.Zone)
	if err == nil && deadline.Before(b.Now) {
		err = fmt.Errorf("%s is past", text)
	}
	return deadline, err
}

// respell writes an item as the directory does, where the two differ only in spacing or in
// having the variant in the name. It never makes a goal into another product.
func (b Briefing) respell(goal agora.Goal, repairs *[]string) agora.Goal {
	for _, parts := range [][]agora.Goal{goal.AnyOf, goal.AllOf} {
		for i := range parts {
			parts[i] = b.respell(parts[i], repairs)
		}
	}
	if goal.Item == "" || b.Directory == nil {
		return goal
	}
	items := b.Directory.Meant(goal.Item)
	if len(items) == 0 || items[0].Name() == goal.Item || items[0].Variant != "" && goal.Variant != "" {
		return goal
	}
	*repairs = append(*repairs, fmt.Sprintf("read the item %q as %q", goal.Item, items[0].Name()))
	goal.Item, goal.Variant = items[0].Item, cmp.Or(goal.Variant, items[0].Variant)
	return goal
}
