package agent

import (
	"strings"
	"testing"
	"testing/fstest"
)

var injectable = State{
	Values: map[string]any{
		"name":       "Ralph",
		"n":          3,
		"user":       map[string]any{"city": "Chania"},
		"note":       "{name}",
		"list":       []any{"a", "b"},
		"nothing":    nil,
		"app:season": "spring", "user:visits": 2, "temp:hint": "<early>", "όνομα": "Ξένος",
	},
	Folder: fstest.MapFS{
		"artifacts/list.txt": {Data: []byte("\ufefffigs\r\n{name}")}, "agents/Moe.JSON": {Data: []byte("floor")},
		"artifacts/big": {Data: make([]byte, maxInstruction)},
	},
}

func TestInject(t *testing.T) {
	for text, want := range map[string]string{
		"Act for {name}.":   "Act for Ralph.",
		"Act for { name }.": "Act for Ralph.",
		"{missing?}!":       "!",
		"{nothing}!":        "!",
		"{name?}":           "Ralph",
		"{user.city}":       "Chania",
		"{user.zip?}":       "",
		"{list}":            `["a","b"]`,
		"{list.1}":          "b",
		"{note}":            "{name}",
		"{όνομα}":           "Ξένος",
		"{{name}}":          "{name}", "{{missing?}}": "{missing?}", "${name}": "${name}", `{"count":{n}}`: `{"count":3}`,
		`{"a":{"b":1}}`: `{"a":{"b":1}}`, `{ "results": [ "x" ] } {} {a-b} {1}`: `{ "results": [ "x" ] } {} {a-b} {1}`,
		"{app:season} {user:visits} {temp:hint} {temp:gone?}": "spring 2 <early> ",
		"{artifact.list.txt}": "figs\n{name}", "{artifact.none?}": "",
	} {
		if got, err := Inject(text, injectable); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestInjectNamesWhatIsMissing(t *testing.T) {
	for text, want := range map[string]string{
		"{naem}": `did you mean "name"`, "{user.zip}": "{user.zip}", "{artifact.none}": "artifacts/none",
		"{artifact.a/../../agents/Moe.JSON}": "Moe.JSON", strings.Repeat("{artifact.big?}", 5): "limit",
	} {
		_, err := Instruction{Text: text, Origin: "Xenos.JSON:3"}.Resolve(t.Context(), injectable)
		if err == nil || !strings.HasPrefix(err.Error(), "Xenos.JSON:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
}
