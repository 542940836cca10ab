package sequence

import (
	"context"
	"encoding/json"
	"testing"
	"testing/fstest"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/llm"
)

// writes reports whether a run on some values had a script written.
func writes(t *testing.T, host Host, values string) (written bool) {
	t.Helper()
	s := agent.Sequence{Instructions: json.RawMessage(`"double {1}"`)}
	if err := json.Unmarshal([]byte("["+values+"]"), &s.Values); err != nil {
		t.Fatal(err)
	}
	host.Shelf, host.Folder = new(Shelf), Folder{FS: fstest.MapFS{}}
	host.Ask = func(_ context.Context, q Question) error {
		written = true
		return q.Read(llm.Result{Response: "result = input_1 * 2"})
	}
	host.Execute = func(context.Context, string, map[string]json.RawMessage) (json.RawMessage, error, error) {
		return json.RawMessage("1"), nil, nil
	}
	if _, err := Run(t.Context(), host, s); err != nil {
		t.Fatal(err)
	}
	return written
}

type use struct {
	values  string
	written bool
}

func checkUses(t *testing.T, host Host, uses ...use) {
	t.Helper()
	for _, u := range uses {
		if got := writes(t, host, u.values); got != u.written {
			t.Errorf("for %s, written is %v", u.values, got)
		}
	}
}

// In Python, twice "21" is "2121", so a script for numbers would be wrong without failing.
func TestAScriptIsForTheTypesOfItsInputs(t *testing.T) {
	checkUses(t, Host{Cache: t.TempDir()},
		use{`21`, true}, use{`2.5`, false}, use{`"21"`, true}, use{`{"axes": ["v"], "data": [1, 2]}`, false},
		use{`[1, "a"]`, true}, use{`["b", 2, 3]`, false},
		use{`{"price": 1}`, true}, use{`{"price": 2}`, false}, use{`{"cost": 1}`, true},
	)
}

func TestOneScriptServesAllThatAPrefaceDescribes(t *testing.T) {
	checkUses(t, Host{Cache: t.TempDir(), Preface: "{1} is a ware."},
		use{`{"stock": 1}, 1`, true}, use{`{"stock": null}, 2`, false}, use{`{"stock": 1}, "1"`, true},
	)
}
