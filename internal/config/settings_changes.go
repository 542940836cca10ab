package config

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

// SettingsChanges are a buyer's settings as a person has typed them. One that is left out stays as it is, and one that
// is empty is removed.
type SettingsChanges struct {
	Task          *string `json:"task,omitempty"`
	Model         *string `json:"model,omitempty"`
	Budget        *string `json:"budget,omitempty" example:"20,50"`
	Deadline      *string `json:"deadline,omitempty" example:"2024-05-25"`
	ApprovalLimit *string `json:"approvalLimit,omitempty" doc:"A purchase above this total waits for a person."`
	// Goals are written as in an agent's file.
	Goals []map[string]any `json:"goals,omitzero" doc:"As in an agent file."`
}

// FieldProblem is a mistake in one field of a form.
type FieldProblem struct {
	// Field is a path such as "budget" or "goals.0.maxPrice".
	Field   string `json:"field"`
	Message string `json:"message"`
}

// CheckChanges reads amounts, times and goals as a file's are read, and refuses a time that has passed. The settings
// hold those that could be read, and every goal in its place.
func (a *Agora) CheckChanges(changes SettingsChanges, now time.Time) (Settings, []FieldProblem) {
	var problems Problems
	changes.Task, changes.Model = nil, nil
	data, _ := json.Marshal(changes) // it has come from JSON
	root := parse("", data, &problems)
	o, _ := root.object("budget", "deadline", "approvalLimit", "goals")
	typed := func(key string) value {
		if o.get(key).isBlank() {
			return value{}
		}
		return o.get(key)
	}
	s := Settings{
		Deadline:      typed("deadline").time(agora.ParseDeadline, a.Rules.Zone),
		ApprovalLimit: a.readMoney(typed("approvalLimit")), Goals: a.readGoals(o.get("goals")),
	}
	if raw, ok := a.amountJSON(typed("budget")); ok {
		budget, err := a.Rules.Currency.ParseBudget(raw)
		if o.get("budget").check(err) {
			s.Budget = &budget
		}
	}
	found := a.checkAhead("deadline", s.Deadline, now)
	found = append(found, a.checkDeliveries("goals", s.Goals, now)...)
	return s, append(found, byField(root.node, problems)...)
}

func (a *Agora) checkAhead(field string, at, now time.Time) []FieldProblem {
	if at.IsZero() || !at.Before(now) {
		return nil
	}
	const layout = "2006-01-02 15:04"
	return []FieldProblem{{field, fmt.Sprintf("%s has passed: in this market it is %s",
		at.In(a.Rules.Zone).Format(layout), now.In(a.Rules.Zone).Format(layout))}}
}

func (a *Agora) checkDeliveries(field string, goals []agora.Goal, now time.Time) (problems []FieldProblem) {
	for i, goal := range goals {
		at := field + "." + strconv.Itoa(i)
		problems = append(problems, a.checkAhead(at+".deliverBy", goal.DeliverBy, now)...)
		problems = append(problems, a.checkDeliveries(at+".anyOf", goal.AnyOf, now)...)
		problems = append(problems, a.checkDeliveries(at+".allOf", goal.AllOf, now)...)
	}
	return problems
}

// byField names problems by their paths in a document, since nobody has seen its lines.
func byField(root *jsonfile.Node, problems Problems) (found []FieldProblem) {
	paths := map[jsonfile.Position][]string{}
	var walk func(node *jsonfile.Node, path []string)
	walk = func(node *jsonfile.Node, path []string) {
		path = path[:len(path):len(path)]
		paths[node.Position] = path
		for i, item := range node.Items {
			walk(item, append(path, strconv.Itoa(i)))
		}
		for _, member := range node.Members {
			walk(member.Key, append(path, member.Key.Text))
			walk(member.Value, append(path, member.Key.Text))
		}
	}
	if root != nil && len(problems) > 0 {
		walk(root, nil)
	}
	for _, problem := range problems.sorted() {
		path, message := paths[jsonfile.Position{Line: problem.Line, Column: problem.Column}], problem.Message
		for _, label := range path {
			message = strings.TrimPrefix(message, label+": ")
		}
		found = append(found, FieldProblem{strings.Join(path, "."), message})
	}
	return found
}

// ApplyChanges returns a buyer's file with other settings, and with its other keys and its comments as they were.
// A nil file stands for a new buyer's. The result has yet to pass ParseAgent.
func (a *Agora) ApplyChanges(file []byte, changes SettingsChanges, now time.Time) ([]byte, error) {
	read, problems := a.CheckChanges(changes, now)
	if len(problems) > 0 {
		return nil, agora.Errorf(agora.CodeInvalid, "%s: %s", problems[0].Field, problems[0].Message)
	}
	if file == nil {
		file = []byte("{}")
	}
	old, _ := parse("", file, new(Problems)).object(agentKeys...)
	edits := []jsonfile.Setting{{Path: []string{"role"}, Value: "buyer"}}
	set := func(key string, typed *string, value func() any) {
		switch {
		case typed != nil && strings.TrimSpace(*typed) != "":
			edits = append(edits, jsonfile.Setting{Path: []string{key}, Value: value()})
		case typed != nil && old.has(key):
			edits = append(edits, jsonfile.Setting{Path: []string{key}})
		}
	}
	set("task", changes.Task, func() any { return taskInPlaceOf(old.get("task"), *changes.Task) })
	set("model", changes.Model, func() any { return *changes.Model })
	set("budget", changes.Budget, func() any { return read.Budget })
	set("deadline", changes.Deadline, func() any { return *changes.Deadline })
	set("approval", changes.ApprovalLimit, func() any { return "$total > " + read.ApprovalLimit.String() })
	if changes.Goals != nil {
		edits = append(edits, jsonfile.Setting{Path: []string{"goals"}, Value: append([]agora.Goal{}, read.Goals...)})
	}
	edited, err := jsonfile.Edit(file, edits...)
	if err != nil {
		return nil, agora.Errorf(agora.CodeInvalid, "the buyer's file cannot be edited: %v", err)
	}
	return edited, nil
}

// taskInPlaceOf keeps placeholders working where the old text had them. Elsewhere, braces are only braces.
func taskInPlaceOf(old value, text string) any {
	if old.given() {
		instruction, _ := readInstructionKeys(old)
		if instruction.Injected() && len(agent.Placeholders(instruction.Text)) > 0 {
			return text
		}
	}
	return map[string]any{"text": text, "injectState": false}
}
