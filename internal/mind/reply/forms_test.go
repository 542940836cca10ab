package reply_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

const (
	// firstBuy is buy as a call writes it that counts from 1.
	firstBuy     = `{"orderNo":1,"action":"BUY","topic":"ticket"}`
	firstBuyPlan = `{"actions":[` + firstBuy + `]}`
	queryKeys    = `orderNo=1, action="QUERY", topic='olives'`
	toSubmit     = "<|start|>assistant<|channel|>commentary to=functions.submit_plan<|message|>"
)

func pythonic(items string) string { return "submit_plan(actions=[" + items + "])" }

func tagged(plan string) string { return "<tool_call>" + written(plan) + "</tool_call>\n" }

// joinedForms all mean query and then buy.
var joinedForms = map[string]llm.Result{
	"lines":             content(query + "\n" + buy),
	"no space":          content(query + buy),
	"commas":            content(query + ",\r\n" + buy + ","),
	"after a lead-in":   content("Here is my plan:\n```json\n" + query + "\n" + buy + "\n```\nDone."),
	"a fence for each":  content("```json\n" + query + "\n```\n```json\n" + buy + "\n```"),
	"after reasoning":   content("<think>either " + buy + "</think>" + query + "\n" + buy),
	"merged arguments":  calls(query + buy),
	"calls from 1":      calls(queryPlan, firstBuyPlan),
	"a quoted number":   calls(queryPlan, `{"actions":[{"order_no":"1","action":"BUY","topic":"ticket"}]}`),
	"merged calls":      calls(queryPlan + firstBuyPlan),
	"written calls":     content(tagged(queryPlan) + tagged(firstBuyPlan)),
	"a list of calls":   content("[TOOL_CALLS][" + written(queryPlan) + "," + written(firstBuyPlan) + "]"),
	"Llama's semicolon": content("<|python_tag|>" + written(queryPlan) + "; " + written(firstBuyPlan)),
	"Mistral's calls": content("[TOOL_CALLS]submit_plan[ARGS]" + queryPlan +
		"[TOOL_CALLS]submit_plan[ARGS]" + firstBuyPlan),
	"harmony's calls":    content(toSubmit + queryPlan + "<|call|>" + toSubmit + firstBuyPlan),
	"Python":             content(pythonic(query + ", " + buy)),
	"Python in a list":   content("[" + pythonic(query) + ", " + pythonic(firstBuy) + "]"),
	"Llama 4":            content("<|python_start|>[" + pythonic(query+","+buy) + "]<|python_end|>"),
	"LFM":                content("I'll ask.<|tool_call_start|>[" + pythonic(query+","+buy) + "]<|tool_call_end|>"),
	"OLMo":               content("<function_calls>" + pythonic(query) + "\n" + pythonic(firstBuy) + "</function_calls>"),
	"an action's fields": content("[submit_plan(" + queryKeys + "), submit_plan(actions=" + buy + ",)]"),
	"dict":               content(pythonic("dict(" + queryKeys + "), " + buy)),
	"Gemini": content("```tool_code\nprint(default_api.submit_plan(actions = [\n  default_api.SubmitPlanActions(" +
		queryKeys + "), # first\n" + buy + "], results=None))\n```"),
}

func TestPartsOfOnePlanAreJoined(t *testing.T) {
	for name, result := range joinedForms {
		t.Run(name, func(t *testing.T) {
			if reading := wantItems(t, result, planShape, query+","+buy); len(reading.Repairs) == 0 {
				t.Error("no repair is noted")
			}
		})
	}
}

func TestEachCallKeepsItsOwnOrder(t *testing.T) {
	wantItems(t, calls(
		`[{"orderNo":2,"action":"b"},{"action":"c"},{"orderNo":1,"action":"a"}]`,
		`[{"action":"d"}]`,
		`[{"orderNo":2,"action":"f"},{"orderNo":1,"action":"e"}]`,
	), planShape, `{"orderNo":1,"action":"a"},{"orderNo":2,"action":"b"},{"action":"c"},{"action":"d"},`+
		`{"orderNo":5,"action":"e"},{"orderNo":6,"action":"f"}`)
}

func TestAlternativesExamplesAndDraftsAreNotJoinedOrRun(t *testing.T) {
	const different, example = "different lists", "reads as an example"
	for name, test := range map[string]struct {
		result llm.Result
		want   string
	}{
		"words between":      {content(query + "\nNo, wait:\n" + buy), different},
		"a numbered list":    {content("1. " + query + "\n2. " + buy), different},
		"a choice":           {content("I can do one of these:\n" + query + "\n" + buy), different},
		"a choice after":     {content(query + "\n" + buy + "\nEither will do."), different},
		"one number twice":   {content(query + "\n" + firstBuy), different},
		"reasoning between":  {content(query + "<think>wrong</think>" + buy), different},
		"action beside plan": {content(query + buyPlan), "in pieces"},
		"two wrappers":       {calls(`{"plan":` + queryPlan + `,"answer":` + firstBuyPlan + `}`), different},
		"a revised call":     {calls(firstBuyPlan, `{"actions":[`+query+`,`+buy+`]}`), different},
		"numbers overlap":    {calls(`[`+query+`,`+buy+`]`, `{"orderNo":2,"action":"WAIT"}`), different},
		"a corrected call":   {content(tagged(queryPlan) + "Oops:" + tagged(firstBuyPlan)), different},
		"a draft and a call": {content("```json\n" + queryPlan + "\n```\n" + tagged(firstBuyPlan)), different},
		"a call and a final": {content(toSubmit + queryPlan + final + firstBuyPlan), different},
		"cut off in a row":   {cutOff(query + "\n" + buy), "maxTokens"},

		"an example":         {content("For example:\n" + pythonic(buy)), example},
		"declined":           {content("I won't call " + pythonic(buy) + " yet."), example},
		"in reasoning":       {content("<think>" + pythonic(buy) + "</think>"), noAnswer},
		"another function":   {content("[cancel(actions=[" + buy + "])]"), "no function `cancel`"},
		"an action's name":   {content(`BUY(offerId="o1")`), "no function `BUY`"},
		"beside another":     {content(pythonic(query) + "\n" + `pay(offer="o1")`), "no function `pay`"},
		"an expression":      {content("submit_plan(actions=[" + buy + "] * 3)"), "expected a comma or )"},
		"a variable":         {content(pythonic(`dict(action="BUY", offerId=best)`)), "expected a JSON value"},
		"a nested function":  {content(pythonic(`maybe(action="BUY")`)), "no function `maybe`"},
		"no arguments":       {content("submit_plan(results=[])"), `have no "actions" list`},
		"cut off after call": {cutOff(pythonic(query) + "\n"), "maxTokens"},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, test.result, planShape, test.want) })
	}
}

func TestNoPrefixOfAPythonCallIsUsable(t *testing.T) {
	whole := "[" + pythonic("dict("+queryKeys+")") + ", " + pythonic(buy) + "]"
	for end := 1; end < len(whole); end++ {
		wantError(t, content(whole[:end]), planShape, "")
		wantError(t, cutOff(whole[:end]), planShape, "maxTokens")
	}
}

func TestCallsInASentenceDoNotSpoilAPlan(t *testing.T) {
	wantItems(t, content("As cost(n=3) is low, and f(x = y) too:\n"+queryPlan), planShape, query)
}

func TestACommandRunsOnlyFromACallOfItsOwn(t *testing.T) {
	shape := reply.Shape{Function: "bash", List: "calls", ItemKey: "command", Single: true}
	wantItems(t, content("Let me look.\nbash(command='''echo \"a\" 'b'\nls''')"), shape,
		`{"command":"echo \"a\" 'b'\u000als"}`)
	for _, text := range []string{
		`I used bash(command="ls") before.`, "`bash(command='ls')`", "if done:\n    bash(command='ls')",
		"x = bash(command='ls')", "# bash(command='ls')", "> bash(command='ls')", "I could run:\nbash(command='ls')",
	} {
		wantError(t, content(text), shape, "reads as an example")
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{
		"functions.submit_plan", "functions/submit_plan", "default_api:submit_plan", "functions.submit_plan:0",
		"functions_submit_plan", "mcp__agora__submit_plan", "submit_plan<|channel|>commentary", "submit_planjson",
		"functions.submit_plan<|channel|>analysis", "submit_plan <|constrain|>json", "submitPlan", " submit-plan()\n",
		"assistant<|channel|>commentary to=functions.submit_plan<|constrain|>json",
	} {
		wantItems(t, named(name, queryPlan), planShape, query)
	}
	for _, name := range []string{
		"cancel_submit_plan", "submit_plans", "submit_plan.undo", "assistant<|channel|>commentary", "<|channel|>",
		"buy<|channel|>submit_plan",
	} {
		wantError(t, named(name, queryPlan), planShape, "no function")
	}
}

// FuzzParallelCalls checks that joining calls neither loses an item nor makes one up.
func FuzzParallelCalls(f *testing.F) {
	f.Add("functions.submit_plan:0", queryPlan, firstBuyPlan)
	f.Add("submit_plan<|channel|>commentary", buy+query, pythonic(`dict(action="WAIT")`))
	f.Fuzz(func(t *testing.T, name, first, second string) {
		both := llm.Result{Calls: []llm.Call{{Name: name, Arguments: first}, {Name: name, Arguments: second}}}
		reading, err := reply.Read(both, planShape)
		if err != nil {
			return
		}
		var apart []string
		for _, arguments := range []string{first, second} {
			alone, err := reply.Read(named(name, arguments), planShape)
			if err != nil {
				return
			}
			apart = append(apart, actionsOf(alone)...)
		}
		got := actionsOf(reading)
		if len(got) > len(apart) || !slices.Equal(sortedSet(got), sortedSet(apart)) {
			t.Fatalf("the calls have %q, and together %q", apart, got)
		}
	})
}

func actionsOf(reading reply.Reading) (actions []string) {
	for _, item := range reading.Items {
		var fields map[string]any
		_ = json.Unmarshal(item, &fields)
		action, _ := fields["action"].(string)
		actions = append(actions, strings.ToValidUTF8(action, ""))
	}
	return actions
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
