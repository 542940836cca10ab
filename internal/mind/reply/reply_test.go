package reply_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/agora/agora/llm"
)

type sample struct {
	Case   string
	Result llm.Result
	Items  []json.RawMessage
	Error  string
}

func samples(t testing.TB) (all []sample) {
	t.Helper()
	data, err := os.ReadFile("testdata/replies.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var compact bytes.Buffer
		if err := json.Compact(&compact, line); err != nil {
			t.Fatal(err)
		}
		var one sample
		if err := json.Unmarshal(compact.Bytes(), &one); err != nil {
			t.Fatal(err)
		}
		all = append(all, one)
	}
	return all
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.Case, func(t *testing.T) {
			if s.Error != "" {
				wantError(t, s.Result, planShape, s.Error)
			} else {
				wantItems(t, s.Result, planShape, joined(s.Items))
			}
		})
	}
}

func TestStrictRepliesHaveNoRepairs(t *testing.T) {
	for name, result := range map[string]llm.Result{
		"content":            content(queryPlan),
		"space around":       content("\r\n " + queryPlan + "\n"),
		"response alone":     {Response: queryPlan},
		"separate reasoning": {Content: queryPlan, Reasoning: buyPlan},
		"another key":        content(`{"thought":` + encoded(buyPlan) + `,"actions":[` + query + `]}`),
		"call":               calls(queryPlan),
		"call over content":  {Content: buyPlan, Calls: calls(queryPlan).Calls},
	} {
		t.Run(name, func(t *testing.T) {
			if repairs := wantItems(t, result, planShape, query).Repairs; len(repairs) > 0 {
				t.Errorf("repairs = %q", repairs)
			}
		})
	}
}

func TestRepairs(t *testing.T) {
	const prose, reasoning = "text around", "skipped reasoning"
	for name, test := range map[string]struct {
		result llm.Result
		note   string
	}{
		"fence":                 {content("```json\n" + queryPlan + "\n```"), "code fence"},
		"fence never closed":    {content("```\n" + queryPlan), "code fence"},
		"byte order mark":       {content("\ufeff" + queryPlan), prose},
		"apostrophes in prose":  {content("Here's Moe's: " + queryPlan + " That's all."), prose},
		"open quote in prose":   {content(`A 5" olive: ` + queryPlan), prose},
		"brackets in prose":     {content("[1] [x] [] [a](b) {name} ['tis] [#2]\n" + queryPlan + " :-] {"), prose},
		"quoted brace in prose": {content(`It starts with "{" so: ` + queryPlan), prose},
		"inside a bracket":      {content("[see " + queryPlan + "]"), prose},
		"aside":                 {content("{note: it's cheap} " + queryPlan), prose},
		"echo of the format":    {content(`As {"actions": [...], "results": [...]}: ` + queryPlan), prose},
		"unrelated object":      {content(`{"answer":"see [1]"} ` + queryPlan), prose},
		"one brace too many":    {content(queryPlan + "}"), prose},

		"think":                  {content("<think>" + buyPlan + "</think>" + queryPlan), reasoning},
		"thinking, upper case":   {content("<THINKING>" + buyPlan + "</thinking>" + queryPlan), reasoning},
		"tag with an attribute":  {content(`<reasoning n="1">` + buyPlan + "</reasoning>" + queryPlan), reasoning},
		"closing tag only":       {content(buyPlan + "</think>" + queryPlan), reasoning},
		"broken draft, no start": {content(`{"actions":[{"action": hmm </think>` + queryPlan), reasoning},
		"draft with open string": {content(`<think>{"actions":[{"topic":"oli</think>` + queryPlan), reasoning},
		"nested reasoning":       {content("<think><think>a</think>" + buyPlan + "</think>" + queryPlan), reasoning},
		"reasoning afterwards":   {content(queryPlan + "<think>or " + buyPlan), reasoning},

		"tool_call tags":      {content("<tool_call>\n" + written(queryPlan) + "\n</tool_call>"), "tool call tags"},
		"function tag":        {content("<function=submit_plan>" + queryPlan + "</function>"), "tool call tags"},
		"list of calls":       {content("[TOOL_CALLS][" + written(queryPlan) + "]"), "written as text"},
		"parameters":          {content(`{"name":"submit_plan","parameters":` + queryPlan + `}`), "written as text"},
		"arguments as string": {content(written(encoded(queryPlan))), "as a string"},
		"wire form of a call": {content(`{"tool_calls":[{"id":"c","function":` + written(queryPlan) + `}]}`), "wrapper"},
		"call as code":        {content("submit_plan(" + queryPlan + ")"), prose},
		"encoded twice":       {calls(encoded(queryPlan)), "as a string"},
		"fenced arguments":    {calls("```json\n" + queryPlan + "```"), "code fence"},
		"namespaced name":     {named("functions.Submit_Plan", queryPlan), "inexact name"},
		"no name":             {named("", queryPlan), "inexact name"},

		"trailing commas": {content(`{"actions":[` + query + `,],}`), "trailing comma"},
		"comments":        {content("{ // it's }\n\"actions\": /* ] */ [" + query + " # last\n]}"), "comment"},
		"single quotes":   {content(strings.ReplaceAll(queryPlan, `"`, "'")), "single quotes"},
		"bare keys":       {content(`{actions:[{orderNo:1,action:"QUERY",topic:"olives"}]}`), "bare key"},
		"letter case":     {content(`{"Actions":[{"orderNo":1,"ACTION":"QUERY","topic":"olives"}]}`), "letter case"},

		"bare list":           {content("Plan [1]: [" + query + "]"), "bare list"},
		"bare action":         {content(query), "single action"},
		"action for the list": {content(`{"actions":` + query + `}`), "single action"},
		"list as a string":    {content(`{"actions":` + encoded("["+query+"]") + `}`), "as a string"},
		"action as a string":  {content(`{"actions":[` + encoded(query) + `]}`), "as a string"},
		"wrapper":             {content(`{"why":"cheap","plan":` + queryPlan + `}`), "wrapper"},
		"any sole wrapper":    {content(`{"shopping":` + queryPlan + `}`), "wrapper"},
		"wrapped bare list":   {content(`{"plan":[` + query + `]}`), "wrapper"},
		"plan in a list":      {content("[" + queryPlan + "]"), "out of a list"},

		"same plan twice": {
			content(queryPlan + ` so {"actions":[{"topic":"\u006flives","action":"QUERY","orderNo":1}]}`), "repetition",
		},
		"same call twice":    {calls(queryPlan, queryPlan), "repetition"},
		"prose cut off":      {cutOff(queryPlan + " because of rule [1"), "cut off after"},
		"reasoning cut off":  {cutOff(queryPlan + "<think>or"), "cut off after"},
		"cut at the closing": {cutOff(queryPlan), "cut off after"},
	} {
		t.Run(name, func(t *testing.T) {
			repairs := wantItems(t, test.result, planShape, query).Repairs
			if !strings.Contains(strings.Join(repairs, "; "), test.note) {
				t.Errorf("repairs = %q, want one about %q", repairs, test.note)
			}
		})
	}
}

func TestLooseValues(t *testing.T) {
	for loose, want := range map[string]string{
		`[True, False, None]`:    `[true,false,null]`,
		`'True, None,]'`:         `"True, None,]"`,
		`'Moe\'s "best" \xe9'`:   `"Moe's \"best\" \u00e9"`,
		`"Moe\'s"`:               `"Moe's"`,
		"\"two\nlines\"":         `"two\u000alines"`,
		`"http://a/* b */ # c"`:  `"http://a/* b */ # c"`,
		`[2.50, 1e400, -0]`:      `[2.50,1e400,-0]`,
		`"<think> </reasoning>"`: `"<think> </reasoning>"`,
	} {
		wantItems(t, content(`So: {"actions":[{"v":`+loose+`}]}`), planShape, `{"v":`+want+`}`)
	}
}

func TestEmptyPlans(t *testing.T) {
	for _, text := range []string{`{"actions":[]}`, `[]`, "```json\n[]\n```", `{"actions":"[]"}`} {
		wantItems(t, content(text), planShape, "")
	}
}

func TestParallelCallsContinueEachOther(t *testing.T) {
	for _, result := range []llm.Result{
		calls(queryPlan, buyPlan),
		calls(queryPlan, buyPlan, queryPlan),
		calls(query, buy),
		content(tagged(queryPlan) + tagged(buyPlan)),
	} {
		wantItems(t, result, planShape, query+","+buy)
	}
}

func TestExtras(t *testing.T) {
	with := func(item, results string) string { return `{"actions":[` + item + `],"results":` + results + `}` }
	for name, test := range map[string]struct {
		result      llm.Result
		items, want string
	}{
		"absent":            {content(queryPlan), query, ""},
		"in the object":     {content(with(query, `["a"]`)), query, `["a"]`},
		"second object":     {content(queryPlan + `, {"Results": ["a"]}`), query, `["a"]`},
		"first object":      {content(`{"results":["a"]}` + with(query, `[]`)), query, `["a"]`},
		"beside a wrapper":  {content(`{"plan":` + queryPlan + `,"results":["a"]}`), query, `["a"]`},
		"in reasoning":      {content(`{"results":["a"]}</think>` + queryPlan), query, ""},
		"in another object": {content(`{"search":"x","results":["a"]}` + queryPlan), query, ""},
		"of joined calls":   {calls(with(query, `["a"]`), with(buy, `["b"]`)), query + "," + buy, `["a","b"]`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := wantItems(t, test.result, planShape, test.items).Extras["results"]; string(got) != test.want {
				t.Errorf("results = %s, want %s", got, test.want)
			}
		})
	}
}

func TestGoals(t *testing.T) {
	const either, one = `{"anyOf":[{"item":"pink"},{"item":"black"}]}`, `{"item":"ticket"}`
	reading := wantItems(t, content(`{"goals":[`+either+`],"deadline":"25.05.2024"}`), goalShape, either)
	if got := string(reading.Extras["deadline"]); got != `"25.05.2024"` {
		t.Errorf("deadline = %s", got)
	}
	wantItems(t, content("["+either+","+one+"]"), goalShape, either+","+one)
	wantError(t, content(either), goalShape, `no "goals" list`)
	wantError(t, content(either+"\n"+one), goalShape, "in pieces")
	wantError(t, content(`{"goals":[],"deadline":"a"}{"deadline":"b"}`), goalShape, `different values for "deadline"`)
}
