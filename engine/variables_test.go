package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// checking returns a conversation with a list of 400,000 items, and a flow whose trigger "check" has some conditions.
func checking(tb testing.TB, conditions ...string) (*Flow, *Conversation, Moment) {
	tb.Helper()
	flow, err := NewFlow(FlowSpec{
		Initial: "open", States: []State{{Name: "open"}},
		Transitions: []Transition{{Trigger: "check", Source: []string{"open"}, Conditions: conditions}},
	})
	if err != nil {
		tb.Fatal(err)
	}
	at := Moment{Rules: agora.DefaultRules("fair")}
	at.Rules.State = map[string]any{"list": slices.Repeat([]any{"x"}, 400_000), "short": []any{"a", 1}}
	c := flow.Begin("fair", at.Rules, &agent.Definition{Name: "Ann", Role: agent.Buyer}, 1, nil)
	c.State = "open"
	return flow, c, at
}

func TestTheExpressionsOfAStepShareOneLimitOnWork(t *testing.T) {
	const search = "'y' not in $app:list"
	flow, c, at := checking(t, search, search)
	for range 2 {
		if _, err := flow.Step(c, at, Fire{Trigger: "check"}); err != nil {
			t.Fatal(err)
		}
	}
	flow, c, at = checking(t, search, search, search)
	_, err := flow.Step(c, at, Fire{Trigger: "check"})
	if err == nil || !strings.Contains(err.Error(), "too much work") {
		t.Errorf("got %v", err)
	}
}

func TestACheckRecordsOnlyShortVariables(t *testing.T) {
	flow, c, at := checking(t, "$app:list and $app:short and $step == 0 and not $user:seen")
	effects, err := flow.Step(c, at, Fire{Trigger: "check"})
	if err != nil {
		t.Fatal(err)
	}
	recorded, _ := json.Marshal(effects.Entries[0].Move.Checks)
	if want := `{"app:short":["a",1],"step":0,"user:seen":null}`; !strings.Contains(string(recorded), want) {
		t.Errorf("got %.300s, want %s in it", recorded, want)
	}
}

func TestAStepSeesTheVariablesOfItsConversation(t *testing.T) {
	_, c, at := checking(t)
	c.Values = map[string]any{"own": 1, "step": "hidden", "app:short": "hidden", "app:other": 2}
	seen := (&step{Conversation: c, Moment: at}).scope()
	for name, want := range c.Variables(at) {
		if got, ok := seen.Lookup(name); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("$%s is %.50v, want %.50v", name, got, want)
		}
	}
}

func BenchmarkConditionsOfAStep(b *testing.B) {
	for name, condition := range map[string]string{"length": "len($app:list) > 0", "search": "'y' not in $app:list"} {
		b.Run(name, func(b *testing.B) {
			flow, c, at := checking(b, slices.Repeat([]string{condition}, 100)...)
			c.Values = map[string]any{}
			for i := range 1000 {
				c.Values[fmt.Sprint("v", i)] = i
			}
			for b.Loop() {
				_, _ = flow.Step(c, at, Fire{Trigger: "check"})
			}
		})
	}
}
