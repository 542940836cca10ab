package reply_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

var (
	planShape = reply.Shape{Function: "submit_plan", List: "actions", ItemKey: "action", Extras: []string{"results"}}
	goalShape = reply.Shape{Function: "submit_goals", List: "goals", ItemKey: "item", Extras: []string{"deadline"}}
)

const (
	query     = `{"orderNo":1,"action":"QUERY","topic":"olives"}`
	buy       = `{"orderNo":2,"action":"BUY","topic":"ticket"}`
	queryPlan = `{"actions":[` + query + `]}`
	buyPlan   = `{"actions":[` + buy + `]}`
)

func content(text string) llm.Result { return llm.Result{Content: text} }

func cutOff(text string) llm.Result { return llm.Result{Content: text, CutOff: true} }

func calls(arguments ...string) llm.Result {
	var result llm.Result
	for _, text := range arguments {
		result.Calls = append(result.Calls, llm.Call{Name: planShape.Function, Arguments: text})
	}
	return result
}

func named(name, arguments string) llm.Result {
	return llm.Result{Calls: []llm.Call{{Name: name, Arguments: arguments}}}
}

func written(arguments string) string {
	return `{"name":"submit_plan","arguments":` + arguments + `}`
}

func encoded(text string) string {
	literal, _ := json.Marshal(text)
	return string(literal)
}

func joined(items []json.RawMessage) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, ",")
}

func wantItems(t *testing.T, result llm.Result, shape reply.Shape, want string) reply.Reading {
	t.Helper()
	reading, err := reply.Read(result, shape)
	if err != nil {
		t.Fatalf("%+v: %v", result, err)
	}
	if got := joined(reading.Items); got != want {
		t.Fatalf("%+v: items = %s, want %s", result, got, want)
	}
	return reading
}

func wantError(t *testing.T, result llm.Result, shape reply.Shape, want string) {
	t.Helper()
	reading, err := reply.Read(result, shape)
	if err == nil {
		t.Fatalf("%.200q: read %.200s, want an error", result.Content, joined(reading.Items))
	}
	if !strings.Contains(err.Error(), want) {
		t.Fatalf("%.200q: error = %q, want it to contain %q", result.Content, err, want)
	}
}
