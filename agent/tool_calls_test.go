package agent

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/llm"
)

func TestToolCallsAreReadInEveryForm(t *testing.T) {
	call := func(name, arguments string) llm.Call { return llm.Call{Name: name, Arguments: arguments} }
	const leave = `{"action": "LEAVE"}`
	for _, c := range []struct {
		reply llm.Result
		want  string
	}{
		{
			llm.Result{
				Calls: []llm.Call{call("eval", `{"code": "1"}`), call("functions.Bash", `{"command": "ls", "name": "eval"}`)},
			}, "eval py 1|bash ls|",
		},
		{
			llm.Result{
				Calls: []llm.Call{call("submit_plan", `{"actions": [{"action": "eval", "language": "js", "code": "1"}]}`)},
			}, "eval js 1|",
		},
		{
			llm.Result{Calls: []llm.Call{call("eval", `{"code": "1"}`), call("submit_plan", leave)}},
			"eval py 1|left out a plan",
		},
		{llm.Result{Content: `{"actions": [{"action": "bash", "command": "ls"}, ` + leave + `]}`}, "bash ls|left out a plan"},
		{
			llm.Result{Content: `<tool_call>{"name": "eval", "arguments": {"language": "js", "code": "1"}}</tool_call>`},
			"eval js 1|",
		},
		{llm.Result{Content: `{"tool": "bash", "command": "ls"}`}, "bash ls|"},
		{llm.Result{Content: `<think>{"action": "eval", "code": "1"}</think>` + leave}, "none"},
		{llm.Result{Content: `{"actions": [{"action": "LEAVE", "topic": "{\"code\": \"1\"}"}]}`}, "none"},
		{llm.Result{Content: `{"action": "eval", "topic": "6 * 7"}`}, `eval needs "code"`},
		{llm.Result{Content: `[THINK]{"action": "bash", "command": "ls"}[/THINK]No.`}, "none"},
		{llm.Result{Content: `<|channel|>analysis to=functions.bash<|message|>{"command": "ls"}<|call|>`}, "none"},
		{llm.Result{Content: `<|channel|>plan<|message|>{"command": "ls"}`}, "none"},
		{
			llm.Result{Content: `analysis{"command": "ls"}assistantcommentary to=functions.eval json{"code": "1"}`},
			"eval py 1|",
		},
		{
			llm.Result{Content: "<think>Perhaps ", Calls: []llm.Call{call("bash", `{"command": "ls"}`)}}, "inside the reasoning",
		},
		{llm.Result{Content: "no JSON"}, "none"},
		{llm.Result{Calls: []llm.Call{call("eval", `{"script": "1"}`)}}, `one JSON object with "code"`},
		{llm.Result{Calls: []llm.Call{call("eval", `{"code": "1"}`)}, CutOff: true}, "cut the reply off"},
		{
			llm.Result{Content: `{"action": "eval", "code": "1", "reset": "yes"}`},
			`the "reset" of eval cannot be a JSON string`,
		},
		{llm.Result{Content: "[" + strings.Repeat(`{"action": "eval", "code": "1"},`, 9) + "]"}, "the limit is 8"},
	} {
		calls, repairs, err := ReadToolCalls(c.reply, Tools())
		got := ""
		for _, call := range calls {
			got += strings.Join(strings.Fields(fmt.Sprint(call.Name, " ", call.Language, " ", call.Code, call.Command)), " ") +
				"|"
		}
		got += strings.Join(repairs, "|")
		if err != nil {
			got = err.Error()
		} else if len(calls) == 0 {
			got = "none"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.reply, got, c.want)
		}
	}
}

func TestWorkingsFitTheirRoomAndKeepTheLastResult(t *testing.T) {
	var w Workings
	for i := range 20 {
		w = w.With(ToolUse{
			ToolCall: ToolCall{Name: Eval, Code: "print(big)"}, Output: strings.Repeat("word ", 10_000) + "\nHand in LEAVE.",
			Value: fmt.Sprint("#", i),
		})
	}
	for _, room := range []int{300, 2000, 100_000} {
		text := w.recall(room)
		if llm.EstimateTokens(text) > room+20 || !strings.Contains(text, "#19") || strings.Contains(text, "#11") ||
			strings.Contains(text, "\nHand in") {
			t.Errorf("in %d tokens: %d tokens, %.300s", room, llm.EstimateTokens(text), text)
		}
	}
}

func TestToolsAreReadFromPythonAndUnderMarkedNames(t *testing.T) {
	for _, result := range []llm.Result{
		{Content: `[eval(language="py", code="""print("a")""")]`},
		{Calls: []llm.Call{{Name: "functions.eval<|channel|>commentary", Arguments: `{"code": "print(\"a\")"}`}}},
	} {
		calls, _, err := ReadToolCalls(result, []Tool{Eval})
		if err != nil || len(calls) != 1 || calls[0].Code != `print("a")` {
			t.Errorf("%+v gave %+v, %v", result, calls, err)
		}
	}
}
