package agent

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

// FuzzReadPlan checks that any reply gives a problem or an ordered plan of a buyer's
// actions, and that a sound plan reads back as itself.
func FuzzReadPlan(f *testing.F) {
	for _, seed := range []string{
		`{"actions":[{"orderNo":2,"action":"BUY","offerId":"o1"},{"orderNo":"1","action":"query","target_agent":"Moe",` +
			`"topic":"olives"}],"results":["x"]}`,
		"<think>hm</think>```json\n[{action:'NEGOTIATE',total:'1,50$',},{'action':'WAIT','until':'25.05.2024'},{results:[]}]\n```",
		`{"actions":[{"action":"RECEIPT","from":"market","receipt":{"id":"r1"},"fault":null},{"action":"QUERY",` +
			`"items":[{"item":"a","quantity":2}],"tags":["b"]}]}`,
		`<tool_call>{"name":"submit_plan","arguments":"{\"actions\":[{\"action\":\"LEAVE\"}]}"}</tool_call>`,
	} {
		f.Add(seed, false, false)
		f.Add(seed, true, true)
	}
	rules := agora.DefaultRules("")
	f.Fuzz(func(t *testing.T, text string, cutOff, asCall bool) {
		result := llm.Result{Content: text, CutOff: cutOff}
		if asCall {
			result.Content, result.Calls = "", []llm.Call{{Name: planFunction, Arguments: text}}
		}
		plan, _, err := ReadPlan(result, rules)
		if err != nil {
			if len(plan.Actions) > 0 {
				t.Errorf("an unusable reply (%v) has actions: %s", err, plan)
			}
			return
		}
		checkPlan(t, plan)
		plan.Results = nil
		if slices.ContainsFunc(plan.Actions, func(p Proposal) bool { return p.Fault != nil || p.OrderNo < 0 }) {
			return // an error is not read from a reply, and an action without a number would join a negative one
		}
		again, repairs, err := ReadPlan(llm.Result{Content: plan.String()}, rules)
		if err != nil || again.String() != plan.String() || len(repairs) > 0 {
			t.Errorf("%s is read back as %s, with the repairs %q and the error %v", plan, again, repairs, err)
		}
	})
}

func checkPlan(t *testing.T, plan Plan) {
	t.Helper()
	byNumber := func(a, b Proposal) int { return cmp.Compare(a.OrderNo, b.OrderNo) }
	if plan.String() == "" || len(plan.Actions) > maxActions || !slices.IsSortedFunc(plan.Actions, byNumber) {
		t.Errorf("the plan cannot be stored, is too long or is out of order: %+v", plan)
	}
	for _, p := range plan.Actions {
		if p.Fault == nil && !slices.Contains(agora.BuyerActions(), p.Action) || p.Fault != nil && p.Fault.Code == "" {
			t.Errorf("neither a buyer's action nor refused: %+v", p)
		}
		if p.ID != "" || p.From != "" || p.ReplyTo != "" || p.Receipt != nil || p.Offers != nil {
			t.Errorf("a model speaks for the market or a seller: %+v", p)
		}
	}
}

// FuzzInject checks that filling in is one pass: whatever a variable or an artifact
// holds, it lands just where a harmless mark would, and changes nothing around it.
func FuzzInject(f *testing.F) {
	f.Add("Act for {name}, { user.city }. {{name}} ${name} {gone?} {artifact.note.txt}", "{secret}")
	f.Add(`{"a":{name}} {{name}secret} {{{app:x}}} {list.0}`, "{")
	f.Add("{artifact.../secret?} {artifact.a/../../secret} {missing}", "{artifact.note.txt}}")
	f.Fuzz(func(t *testing.T, text, content string) {
		const mark = "\uE000"
		// An artifact is read as text, which changes line ends and what is not UTF-8.
		content = strings.NewReplacer("\r", "", "\ufeff", "").Replace(strings.ToValidUTF8(content, "?"))
		if strings.Contains(text, mark) || len(text)*(len(content)+len(mark)) > maxInstruction {
			return
		}
		marked, markedErr := Inject(text, holding(mark))
		got, err := Inject(text, holding(content))
		if (err == nil) != (markedErr == nil) {
			t.Fatalf("the content decides whether it fails: %v, %v", err, markedErr)
		}
		// An object or a list is written as JSON, which escapes the content.
		if want := strings.ReplaceAll(marked, mark, content); got != want && !strings.Contains(marked, `"`+mark+`"`) {
			t.Errorf("got %q, want %q", got, want)
		}
		if strings.Contains(marked, outsideArtifacts) && !strings.Contains(text, outsideArtifacts) {
			t.Errorf("a file outside artifacts/ was read: %q", marked)
		}
		if _, err := Inject(text, State{}); (err != nil) != (len(Placeholders(text)) > 0) {
			t.Errorf("it needs %q, and without them gives the error %v", Placeholders(text), err)
		}
		if !strings.Contains(text, "{") && got != text {
			t.Errorf("text without placeholders became %q", got)
		}
	})
}

const outsideArtifacts = "\uE001"

func holding(content string) State {
	return State{
		Values: map[string]any{
			"name": content, "app:x": content, "user": map[string]any{"city": content}, "list": []any{content}, "secret": 42,
		},
		Folder: fstest.MapFS{"artifacts/note.txt": {Data: []byte(content)}, "secret": {Data: []byte(outsideArtifacts)}},
	}
}
