package reply_test

import (
	"strings"
	"testing"

	"github.com/agora/agora/llm"
)

func TestRefusals(t *testing.T) {
	const unclosed, different = "ends before", "2 different lists"
	quotedPlan := strings.ReplaceAll(buyPlan, `"`, "'")
	for name, test := range map[string]struct {
		result llm.Result
		want   string
	}{
		"empty":            {content(" \n"), "nothing was written"},
		"prose":            {content("I will ask Archos."), `no JSON: write one object, {"actions": [{"action": ...}]}`},
		"tick box":         {content("[] ask Archos"), `no "actions" list`},
		"results only":     {content(`{"results":[` + buy + `]}`), `no "actions" list`},
		"list of the past": {content(`{"history":[` + buy + `]}`), `no "actions" list`},
		"null list":        {content(`{"actions":null}`), "must be a list of objects, not `null`"},
		"list of words":    {content(`{"actions":[` + query + `,"BUY"]}`), "element 2"},
		"key twice":        {content(`{"actions":[{"action":"QUERY","Action":"BUY"}]}`), "two different values for `Action`"},

		"reasoning apart":       {llm.Result{Reasoning: buyPlan}, noAnswer},
		"reasoning only":        {content("<think>" + buyPlan + "</think>"), noAnswer},
		"never closed":          {content("<think>" + buyPlan), noAnswer},
		"closed by another tag": {content("<think></reasoning>" + buyPlan), noAnswer},
		"only closed":           {content(buyPlan + "</think>"), noAnswer},
		"tag in a draft":        {content(`<think>{"topic":"</think>"} ` + buyPlan), noAnswer},
		"tag in an open draft":  {content(`<think>{"topic":"</think> ` + quotedPlan), noAnswer},
		"reasoning as a key":    {content(`{"reasoning":` + buyPlan + `}`), `no "actions" list`},

		"outer never closed":    {content(`{"actions":[` + query + `]`), unclosed},
		"wrapper never closed":  {content(`{"plan":` + queryPlan), unclosed},
		"list never closed":     {content(`[` + query + `,` + buy), unclosed},
		"plan in open string":   {content(`{"topic":"</think> ` + quotedPlan), unclosed},
		"plan in broken object": {content(`{"a" :x,"topic":"}</think> ` + quotedPlan + `"}`), "expected a JSON value"},
		"missing comma": {
			content("{\"actions\":[\n" + query + buy + `]}`), "line 2: expected a comma or ] at `{\"orderNo\":2",
		},
		"missing colon":         {content(`{"actions" [` + query + `]}`), "in pieces"},
		"missing first brace":   {content(`"actions":[` + query + `]}`), "in pieces"},
		"closed too early":      {content(queryPlan + `,` + buy + `]}`), "in pieces"},
		"quote ends the object": {content(`{"why":"a " } b","actions":[` + query + `]}`), "in pieces"},
		"quotes in a string":    {content(`{"why":"he said "go"","actions":[` + query + `]}`), "expected a comma or }"},
		"apostrophe in quotes":  {content(`{'actions':[{'action':'Moe's'}]}`), "expected a comma or }"},
		"ellipsis":              {content(`{"actions":[` + query + `, ...]}`), "expected a JSON value at `...]}`"},
		"bare value":            {content(`{"actions":[{"action":QUERY}]}`), "expected a JSON value"},
		"unknown escape":        {content(`{"actions":[{"action":"\$2"}]}`), "a valid escape"},
		"curly quotes":          {content(`{“actions”: []}`), "a key in double quotes"},
		"good and broken":       {content(queryPlan + ` no: {"actions":[{"action":BUY}]}`), "expected a JSON value"},
		"good and unfinished":   {content(queryPlan + ` no: {"actions":[`), unclosed},
		"encoded too often":     {content(encoded(encoded(encoded(encoded(encoded(queryPlan)))))), "inside a string"},

		"two plans":        {content(queryPlan + " or " + buyPlan), different},
		"two bare actions": {content(query + " or " + buy), different},
		"list key twice":   {calls(`{"actions":[` + query + `],"actions":[` + buy + `]}`), different},

		"unknown function": {named("buy", queryPlan), "no function `buy`: call submit_plan"},
		"unknown, as text": {
			content(`{"name":"buy","arguments":` + queryPlan + `}`), "no function `buy`: call submit_plan",
		},
		"empty call":           {llm.Result{Content: queryPlan, Calls: calls("{}").Calls}, "in the arguments of submit_plan"},
		"empty call, as text":  {content(written("{}")), "the arguments of submit_plan have no"},
		"one call of two bad":  {calls(queryPlan, `{"actions":[`), unclosed},
		"cut off in reasoning": {cutOff("<think>" + buyPlan), "reason more briefly, or raise maxTokens in models.JSON"},
		"cut off after a call": {llm.Result{Calls: calls(queryPlan).Calls, CutOff: true}, "maxTokens"},
		"cut off after action": {cutOff(query + "\n"), "maxTokens"},
		"cut off after a tag":  {cutOff(written(queryPlan) + "\n<tool_call>\n"), "maxTokens"},
		"cut off after fence":  {cutOff(queryPlan + " Better:\n```json\n"), "maxTokens"},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, test.result, planShape, test.want) })
	}
}

func TestNoPrefixOfAPlanIsUsable(t *testing.T) {
	const list = "[" + query + ", " + buy + "]"
	const plan = `{"actions": ` + list + `, "results": ["a\u00e9\n", true]}`
	for _, whole := range []string{plan, list, written(plan), written(encoded(plan)), strings.ReplaceAll(plan, `"`, "'")} {
		for end := 1; end < len(whole); end++ {
			wantError(t, content(whole[:end]), planShape, "")
			wantError(t, calls(whole[:end]), planShape, "")
			wantError(t, cutOff("Here: "+whole[:end]), planShape, "maxTokens")
			wantError(t, cutOff(queryPlan+" or "+whole[:end]), planShape, "maxTokens")
		}
	}
}

func TestNestingLimit(t *testing.T) {
	const planDepth = 3
	item := func(depth int) string {
		return `{"v":` + strings.Repeat("[", depth-planDepth) + strings.Repeat("]", depth-planDepth) + `}`
	}
	wantItems(t, content(`{"actions":[`+item(32)+`]}`), planShape, item(32))
	wantError(t, content(`{"actions":[`+item(33)+`]}`), planShape, "more than 32 levels")
}

// Quadratic work on any of these would outlast the test run.
func TestHugeRepliesAreRefused(t *testing.T) {
	for unit, want := range map[string]string{
		"[":                    "more than 32 levels",
		`{"a":`:                "more than 32 levels",
		"[/*":                  "too many unclosed",
		"<think>[//":           noAnswer,
		"<|channel|>":          "unknown markup",
		analysis + `"\`:        noAnswer,
		"Dict(b=":              "more than 32 levels",
		"f(a=1) ":              "no function",
		"[f(a=1),":             "no function",
		"{":                    "expected a key",
		"]":                    "no JSON",
		`["`:                   "no JSON",
		"<think ":              "no JSON",
		"[]":                   `no "actions" list`,
		`{"results":[1]}`:      `no "actions" list`,
		"{a:?}":                "expected a JSON value",
		`{"a":?</think>`:       "reasoning but no answer",
		queryPlan + buyPlan:    "2 different lists",
		`{"action":"x",a:'b',`: "expected a key",
	} {
		wantError(t, content(strings.Repeat(unit, 1<<20/len(unit))), planShape, want)
	}
}
