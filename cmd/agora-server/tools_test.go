package main

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// cheapestBasket knows nothing of the example: goals and prices come through the bridge.
const cheapestBasket = `
def cheapest(goal):
    ways = goal.get("anyOf", [goal])
    return min((o for way in ways for o in tool.query(f"{way['quantity']} {way['item']}")), key=lambda o: o["totalMinor"])
basket = [cheapest(goal) for goal in tool.goals() if not goal["met"]]
tool.submit_plan([{"action": "BUY", "offerId": o["offerId"]} for o in basket])
sum(o["totalMinor"] for o in basket) / 100`

func succeed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := command(t, dir, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestAModelWorksOutTheCheapestBasketInACell(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "python3")
	arguments, _ := json.Marshal(map[string]string{"language": "py", "code": cheapestBasket})
	model := llmtest.OpenAI(t,
		llmtest.Script(llmtest.Reply{Calls: []llmtest.Call{{Name: "eval", Arguments: string(arguments)}}}))
	dir := t.TempDir()
	expectIn(t, succeed(t, dir, "simulate", "boqueria", "--out", "run", "--model", "openai:m", "--base-url", model.URL),
		"all 4 goals met", "94.55")
	expectIn(t, readText(t, filepath.Join(dir, "run/conversations/boqueria/Nuria.JSON")), `"value": "94.55"`)
	succeed(t, dir, "replay", "run")
	equal(t, "model calls", len(model.Requests()), 1)
}

func TestAPersonGetsTheAgentsTerminalWhileAServerRuns(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "bash", "python3")
	dir := t.TempDir()
	token := strings.Fields(succeed(t, dir, "token", "create", "--role", "admin"))[0]
	s := serve(t, dir)
	s.call(200, "POST "+heraklion+`/agents/xenos/shell {"command": "echo olives > list"}`, "Authorization",
		"Bearer "+token)

	shell := command(t, dir, "shell", "heraklion", "Xenos")
	terminal, err := pty.StartWithSize(shell, &pty.Winsize{Rows: 30, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	converse := func(keys, shown string) {
		t.Helper()
		_, _ = io.WriteString(terminal, keys)
		for all := ""; !strings.HasSuffix(all, shown); {
			next, err := screen.ReadByte()
			all += string(next)
			if err != nil {
				t.Fatalf("after %q came %q, want %q", keys, all, shown)
			}
		}
	}
	converse("", "sandbox:~$ ")
	converse("stty size\n", "30 200")
	converse("python3 -c 'print(open(\"list\").read().upper())'\n", "OLIVES")
	converse("ls ..\n", "Permission denied")
	equal(t, "resizing", pty.Setsize(terminal, &pty.Winsize{Rows: 40, Cols: 150}), nil)
	converse("until [ \"$(stty size)\" != '30 200' ]; do sleep 0.05; done; stty size; exit\n", "40 150")
	equal(t, "its end", shell.Wait(), nil)

	piped := command(t, dir, "shell", "heraklion", "moe")
	piped.Stdin = strings.NewReader("echo $((6 * 7))")
	output, err := piped.Output()
	equal(t, "with piped input", err, nil)
	expectIn(t, string(output), "42")
	output, _ = command(t, dir, "shell", "heraklion", "xenoss").CombinedOutput()
	expectIn(t, string(output), `did you mean "Xenos"`)
}

func TestAnInterpreterThatIsNamedMustExist(t *testing.T) {
	for _, name := range []string{"validate", "serve", "simulate"} {
		cmd := command(t, t.TempDir(), name, "--python", "no-such-python")
		output, _ := cmd.CombinedOutput()
		equal(t, "status of "+name, cmd.ProcessState.ExitCode(), exitUsage)
		expectIn(t, string(output), "no-such-python, which was not found")
	}
}

func TestTheKioskPricesByItsSentence(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "python3")
	expectIn(t, succeed(t, t.TempDir(), "simulate", "kiosk"), "12 × lemonade for 27.00", "10 × cola for 19.00",
		"2 × iced tea for 7.20", "all 3 goals met")
}

// Chance decides which buyer's question has the script written, and must not show in the record.
func TestARunThatWritesAScriptCanBeReplayed(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "python3")
	model := llmtest.OpenAI(t,
		llmtest.Script(llmtest.Reply{Content: "Halve it."}, llmtest.Reply{Content: `result = input_1["price"] / 2`}))
	const buyer = `{"budget": 9, "goals": ["fig"]}`
	w := worktest.New(t, worktest.Files{
		"models.JSON":  `{"m": {"provider": "openai", "model": "m", "baseUrl": "` + model.URL + `"}}`,
		"a/agora.JSON": `{"clock": {"start": "2025-01-01"}}`,
		"a/agents/Moe.JSON": `{"catalog": [{"item": "fig", "price": 3}], "pricing": {"instruction": "half price", ` +
			`"model": "m", "values": "%{script_location}(half.py)"}}`,
		"a/agents/A.JSON": buyer, "a/agents/B.JSON": buyer, "a/agents/C.JSON": buyer,
	})
	expectIn(t, succeed(t, w.Dir, "simulate", "--out", "run"), "for 1.50")
	succeed(t, w.Dir, "replay", "run")
	equal(t, "model calls", len(model.Requests()), 2)
}
