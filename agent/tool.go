package agent

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agora/agora/llm"
)

// Tool is something that a model can use before it answers.
type Tool string

// The tools.
const (
	// Eval runs a cell of Python or JavaScript.
	Eval Tool = "eval"
	// Bash runs a short command.
	Bash Tool = "bash"
	// Compute has a script written for an instruction in plain language, and runs it.
	Compute Tool = "compute"
)

// ToolCall is a model's use of a tool.
type ToolCall struct {
	Name Tool `json:"name"`
	// Language, Code and Reset are for Eval.
	Language string `json:"language,omitempty"`
	Code     string `json:"code,omitempty"`
	Reset    bool   `json:"reset,omitempty"`
	// Command and PTY are for Bash.
	Command string `json:"command,omitempty"`
	PTY     bool   `json:"pty,omitempty"`
	// Instruction and the four after it are for Compute, as in a Sequence.
	Instruction  string            `json:"instruction,omitempty"`
	Values       []json.RawMessage `json:"values,omitempty"`
	Selectors    []Selector        `json:"value_selectors,omitempty"`
	WithThinking bool              `json:"with_thinking,omitempty"`
	IsRelation   bool              `json:"is_relation_output,omitempty"`
	// Timeout is in seconds, and zero for the default.
	Timeout float64 `json:"timeout,omitempty"`
}

// ToolUse is a call with what came of it.
type ToolUse struct {
	ToolCall
	// Output is what was printed, and Value a cell's last expression or a sequence's result in JSON.
	Output   string    `json:"output,omitempty"`
	Value    string    `json:"value,omitempty"`
	Displays []Display `json:"displays,omitempty"`
	Error    string    `json:"error,omitempty"`
	ExitCode *int      `json:"exitCode,omitempty"`
	TimedOut bool      `json:"timedOut,omitempty"`
	// StateKept is false if a cell's kernel was lost, before the cell or in it.
	StateKept *bool `json:"stateKept,omitempty"`
	// Notice is what the server has to say besides.
	Notice string `json:"notice,omitempty"`
	// Scripts and Trace are those of a sequence, and Into is the variable that a callback has set to its result.
	Scripts []Script `json:"scripts,omitempty"`
	Trace   []Stage  `json:"trace,omitempty"`
	Into    string   `json:"into,omitempty"`
	// Planned says that the cell handed in the step's plan.
	Planned bool  `json:"planned,omitempty"`
	Millis  int64 `json:"millis,omitempty"`
}

// Display is what a cell has shown.
type Display struct {
	// Type is application/json or that of an image, whose Data is a string in base64.
	Type string          `json:"type"`
	Data json.RawMessage `json:"data"`
}

// toolKind is how a model learns of a tool.
type toolKind struct {
	name Tool
	// summary declares the function, and manual is for the prompt.
	summary, manual string
	// parameters ends with the one that no call can do without. They are all that a constrained model writes.
	parameters, optional []property
}

var timeoutParameter = property{"timeout", anyAmount.described("In seconds; the default is 30")}

var toolKinds = []toolKind{
	{
		name: Eval, summary: "Run a cell of Python or JavaScript.",
		manual: `{"action": "eval", "language": "py", "code": "<code>"} runs Python, or JavaScript with "js". ` +
			`Use it for every sum and comparison. ` +
			`Variables last from cell to cell. You see what is printed, and the last expression. There is no network.`,
		parameters: []property{{"language", enum("py", "js")}, {"code", anyText}},
		optional:   []property{timeoutParameter, {"reset", anyFlag.described("Forget all variables first")}},
	},
	{
		name: Bash, summary: "Run one shell command.",
		manual: `{"action": "bash", "command": "<command>"} runs one command, or a pipeline of two, ` +
			`in your scratch folder. No loops, conditionals or inline scripts.`,
		parameters: []property{{"command", anyText}},
		optional:   []property{timeoutParameter, {"pty", anyFlag.described("Run it on a terminal")}},
	},
	{
		name: Compute, summary: "Have a calculation done that you describe in words.",
		manual: `{"action": "compute", "values": [<value>, ...], "instruction": "<what to work out>"} ` +
			`has a program written and run. ` +
			`Write {1}, {2} in the instruction for the values. The same instruction with other values is free.`,
		parameters: []property{
			{"values", listOf(anyOf(anyAmount, anyText, anyFlag, listOf(anyAmount), listOf(anyText)))}, {"instruction", anyText},
		},
		optional: []property{
			{"is_relation_output", anyFlag.described("The result is an object with several parts")}, {"with_thinking", anyFlag},
			{
				"value_selectors",
				listOf(object([]property{{"input", anyCount}, {"index", anyNumber}, {"key", anyText}}, "index", "key")),
			},
		},
	},
}

const bridgeManual = `A cell can call:
tool.offers(): your open offers, [{"offerId", "seller", "items": [{"item", "variant", "quantity"}], "total", "totalMinor", "final"}]
tool.query("<quantity> <item>"): asks every seller of the item at once, and returns their offers
tool.goals(): [{"item", "quantity", "met"}], or with "anyOf" or "allOf"
tool.money(): {"budget", "spent", "remaining", "remainingMinor"}. Minor amounts are whole numbers, such as cents: use them for exact sums
tool.submit_plan([{"action": "BUY", "offerId": "<id>"}, ...]): hands in your plan, which runs after the cell`

// Tools returns the names of all tools.
func Tools() (names []Tool) {
	for _, kind := range toolKinds {
		names = append(names, kind.name)
	}
	return names
}

func kindsOf(tools []Tool) []toolKind {
	return slices.DeleteFunc(slices.Clone(toolKinds), func(kind toolKind) bool {
		return !slices.Contains(tools, kind.name)
	})
}

// toolManual is in the prompt in every reply mode, since a server may turn out to take no functions.
func toolManual(tools []Tool, role Role, mode llm.ReplyMode) string {
	if len(tools) == 0 {
		return ""
	}
	how := "as the only action of a reply"
	if mode == llm.ReplyTools {
		how = "by calling its function, or " + how
	}
	text := fmt.Sprintf(
		"You may first use a tool, %s. You then see its result and are asked again. Each use counts as a step.", how)
	for _, kind := range kindsOf(tools) {
		text += "\n" + kind.manual
		if kind.name == Eval && role == Buyer {
			text += " " + bridgeManual
		}
	}
	return text
}

func toolFunctions(tools []Tool) (functions []llm.Function) {
	for _, kind := range kindsOf(tools) {
		var optional []string
		for _, p := range kind.optional {
			optional = append(optional, p.name)
		}
		parameters := object(slices.Concat(kind.parameters, kind.optional), optional...)
		functions = append(functions,
			llm.Function{Name: string(kind.name), Description: kind.summary, Parameters: parameters.raw()})
	}
	return functions
}

// toolActions are the calls that a schema admits.
func toolActions(tools []Tool) (choices []schema) {
	for _, kind := range kindsOf(tools) {
		choices = append(choices, closed(append([]property{{"action", enum(kind.name)}}, kind.parameters...)...))
	}
	return choices
}
