package kernel_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/internal/code/sandbox"
	"github.com/agora/agora/internal/testing/codetest"
)

const brief = 300 * time.Millisecond

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came to be that " + what)
		}
	}
}

func TestATimeoutKeepsTheStateWhereItCan(t *testing.T) {
	t.Parallel()
	for language, cells := range map[string][]string{
		"py": {
			"while True: pass", "time.sleep(100)", "await asyncio.sleep(100)\nx = 0", "while True: tool.offers()",
			"subprocess.run(['sleep', '100'])",
		},
		"js": {"for (;;) {}", "await new Promise(go => release = go); x = 0", "for (;;) tool.offers()"},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			n := open(t, language, kernel.Options{Grace: time.Minute})
			n.gives(
				map[string]string{"py": "import asyncio, subprocess, time; x = 1", "js": "let x = 1, release = () => {}"}[language],
				"")
			offers := map[string]kernel.Function{
				"offers": {Call: func(context.Context, json.RawMessage) (any, error) { return strings.Repeat("o", 100_000), nil }},
			}
			for _, code := range cells {
				result := n.cell(kernel.Cell{Code: code, Timeout: brief, Functions: offers})
				contains(t, result.Error, "timed out after 300ms", "variables are kept")
				n.gives(
					map[string]string{
						"py": "await asyncio.sleep(0)\nx", "js": "release(); await new Promise(setImmediate); x",
					}[language], "1")
			}
		})
	}
}

func TestAKernelThatCannotBeInterruptedOrDiesIsReplaced(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		language, code, cause string
		timeout               time.Duration
	}{
		{
			"py", "while True:\n  try:\n    __import__('time').sleep(9)\n  except KeyboardInterrupt: pass",
			"could not be interrupted", brief,
		},
		{"js", "await 0; for (;;) {}", "could not be interrupted", brief},
		{"py", "import os; os._exit(3)", "status 3", 0},
		{"js", "const all = []; for (;;) all.push(new Array(1e6).fill(0.5))", "died", 0},
	} {
		n := open(t, c.language, kernel.Options{Grace: brief})
		n.run("x = 1")
		result := n.cell(kernel.Cell{Code: c.code, Timeout: c.timeout})
		contains(t, result.Error, c.cause, "variables are gone")
		equal(t, "kernel", result.Kernel, "")
		next := n.run("x")
		contains(t, next.Error, "not defined")
		equal(t, "told twice", next.Lost, false)
	}
}

func TestTheBridge(t *testing.T) {
	t.Parallel()
	functions := map[string]kernel.Function{
		"query": {
			Waits: true, Call: func(_ context.Context, arguments json.RawMessage) (any, error) { return arguments, nil },
		},
		"money": {Call: func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("no purse") }},
	}
	for language, code := range map[string]string{
		"py": `q = tool.query("é" * 9000, "Moe"); [len(q["topic"]), q["seller"]] == [9000, "Moe"]`,
		"js": `const q = await tool.query("é".repeat(9000), {seller: "Moe"}); q.topic.length === 9000 && q.seller === "Moe"`,
	} {
		n := open(t, language, kernel.Options{})
		equal(t, language, strings.ToLower(n.cell(kernel.Cell{Code: code, Functions: functions}).Value), "true")
		contains(t, n.cell(kernel.Cell{Code: "tool.money()", Functions: functions}).Error, "ToolError: no purse")
		n.fails("tool.offers()", "only for a buyer")
	}
}

func TestWhatAnEarlierCellLeftRunningHandsInNoPlan(t *testing.T) {
	t.Parallel()
	for language, cells := range map[string][2]string{
		"py": {`import asyncio, threading
go, refusals = threading.Event(), []
def buy():
    go.wait()
    try: tool.submit_plan([])
    except ToolError as e: refusals.append(e)
async def later():
    while not go.is_set(): await asyncio.sleep(0)
    buy()
(thread := threading.Thread(target=buy)).start()
task = asyncio.ensure_future(later())
await asyncio.sleep(0)
1 / 0`, "go.set(); thread.join(); await task; tool.submit_plan(['mine']); len(refusals)"},
		"js": {`let go, refusals = 0
const buy = () => { try { tool.submit_plan([]) } catch { refusals++ } }
const gate = new Promise(r => go = r)
gate.then(buy).then(buy); setTimeout(buy); (async () => { await gate; buy() })()
throw new Error()`, "go(); await new Promise(r => setTimeout(r, 5)); tool.submit_plan(['mine']); refusals"},
	} {
		n, plans := open(t, language, kernel.Options{}), ""
		functions := map[string]kernel.Function{"submit_plan": {Call: func(
			_ context.Context, plan json.RawMessage,
		) (any, error) {
			plans += string(plan)
			return nil, nil
		}}}
		n.cell(kernel.Cell{Code: cells[0], Functions: functions})
		next := n.cell(kernel.Cell{Code: cells[1], Functions: functions})
		equal(t, language+": refusals and plans", next.Value+next.Error+plans, `2["mine"]`)
	}
}

func TestAScriptThatTimesOutCostsNoKernel(t *testing.T) {
	t.Parallel()
	n := open(t, "py", kernel.Options{Grace: time.Minute})
	script := func(code string, timeout time.Duration) kernel.Result {
		return n.cell(kernel.Cell{
			Code: code, Timeout: timeout, Inputs: map[string]json.RawMessage{"n": json.RawMessage("2")},
		})
	}
	first := script("result = n", 0)
	equal(t, "timed out", script("while True: pass", brief).TimedOut, true)
	last := script("result = n + 1", 0)
	equal(t, "results, and the same kernel",
		fmt.Sprint(string(first.Data), string(last.Data), first.Kernel == last.Kernel), "23true")
}

func TestWaitingForOthersIsNotTheCellsTime(t *testing.T) {
	t.Parallel()
	const timeout = time.Second
	n := open(t, "py", kernel.Options{})
	n.fails("tool.query('loads json')")
	slow := kernel.Function{
		Waits: true, Call: func(context.Context, json.RawMessage) (any, error) { time.Sleep(timeout); return 1, nil },
	}
	equal(t, "value", n.cell(kernel.Cell{
		Code: "tool.query('a')", Timeout: timeout, Functions: map[string]kernel.Function{"query": slow},
	}).Value, "1")
}

func TestACancelledCellLeavesItsKernelUsable(t *testing.T) {
	t.Parallel()
	n := open(t, "py", kernel.Options{Grace: time.Minute})
	ctx, cancel := context.WithCancel(t.Context())
	begun := kernel.Function{Call: func(context.Context, json.RawMessage) (any, error) { cancel(); return nil, nil }}
	_, err := n.Run(ctx, kernel.Cell{
		Folder: n.folder, Language: "python", Code: "x = 1\ntool.goals()\nwhile True: pass",
		Functions: map[string]kernel.Function{"goals": begun},
	})
	equal(t, "error", err, context.Canceled)
	n.gives("x", "1")
}

func TestKernelsAreCappedAndTheirLossIsTold(t *testing.T) {
	t.Parallel()
	ann := open(t, "py", kernel.Options{Kernels: 2})
	bob, eve := ann.of("bob"), ann.of("eve")
	first := ann.run("x = 'ann'")
	bobs := bob.run("x = 'bob'")
	ann.gives("x", "'ann'")
	eve.fails("x", "NameError")
	equal(t, "kept", fmt.Sprint(first.Lost, ann.IsAlive(ann.folder, "py", first.Kernel),
		ann.IsAlive(bob.folder, "py", bobs.Kernel)), "false true false")
	equal(t, "after an eviction", bob.run("1").Lost, true)
	equal(t, "the next time", bob.run("1").Lost, false)
	elsewhere := bob.cell(kernel.Cell{Code: "y = 1", Kernels: map[string]string{"py": "on another server"}})
	equal(t, "after a cell on another server", elsewhere.Lost, true)
	equal(t, "here again", bob.cell(kernel.Cell{Code: "y", Kernels: map[string]string{"py": elsewhere.Kernel}}).Value, "1")
	bob.Forget(bob.folder)
	equal(t, "after Forget", bob.run("1").Lost, false)

	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() { ann.of(fmt.Sprint("agent", i%4)).gives("1 + 1", "2") })
	}
	all.Wait()

	ann.Close()
	_, err := ann.Run(t.Context(), kernel.Cell{Folder: ann.folder, Language: "py"})
	equal(t, "after Close", agora.CodeOf(err), agora.CodeUnavailable)
	restarted := open(t, "py", kernel.Options{Idle: time.Millisecond})
	restarted.folder = ann.folder
	result := restarted.run("1")
	equal(t, "after a restart", result.Lost, true)
	eventually(t, "the idle kernel is evicted", func() bool { return !restarted.IsAlive(ann.folder, "py", result.Kernel) })
}

func TestBadCellsAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	n := open(t, "py", kernel.Options{Programs: map[string]string{"py": "/no/such/python", "js": "false"}})
	for words, cell := range map[string]kernel.Cell{
		`"ruby" is unknown: write py or js`: {Language: "ruby"},
		"the limit is 256 KiB":              {Language: "py", Code: strings.Repeat(" ", 1<<20)},
		"the limit is 10m":                  {Language: "py", Timeout: time.Hour},
		"/no/such/python, which was not found: install it, or name one with --python":    {Language: "py"},
		"false cannot run js code (exit status 1): name another interpreter with --node": {Language: "js"},
	} {
		cell.Folder = n.folder
		_, err := n.Run(t.Context(), cell)
		contains(t, fmt.Sprint(err), words)
	}
}

func TestAVirtualenvCanBeNamed(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "python3")
	venv := t.TempDir()
	install := `import sysconfig; open(sysconfig.get_path("purelib") + "/abacus.py", "w").write("beads = 91"); ` +
		`open("secret", "w")`
	for _, args := range [][]string{
		{"python3", "-m", "venv", "--without-pip", "."}, {filepath.Join(venv, "bin", "python"), "-c", install},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = venv
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	n := open(t, "py", kernel.Options{Programs: map[string]string{"py": venv}})
	n.gives("import abacus; abacus.beads", "91")
	n.fails("open(abacus.__file__, 'w')", "PermissionError")
	n.fails("import sys; open(sys.prefix + '/secret')", "PermissionError")
}

func TestAThirdLanguageCanJoin(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "bash")
	const runner = `say() { printf '%s3{"done":{"value":"%s"}}\n' "$AGORA_MARK" "$1"; }; say
		while read -r line; do [[ $line =~ \"code\":\"([^\"]*) ]] && say $((BASH_REMATCH[1])); done`
	sums := kernel.Backend{Names: []string{"sums"}, Programs: []string{"bash"},
		Locate: func(_ context.Context, program string) (kernel.Interpreter, error) {
			return kernel.Interpreter{Args: []string{program, "-c", runner}}, nil
		}}
	n := open(t, "py", kernel.Options{Backends: append(kernel.Builtin(), sums)})
	n.language = "sums"
	n.gives("x = 6", "6")
	n.gives("x * 7", "42")
}

func TestWithoutTheSandboxCellsStillRun(t *testing.T) {
	t.Parallel()
	n := open(t, "py", kernel.Options{Sandbox: sandbox.Sandbox{Unsafe: true}})
	n.gives("import os; 'agent' in os.listdir('..')", "True")
}
