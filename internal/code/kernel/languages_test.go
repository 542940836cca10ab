package kernel_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agora/agora/internal/code/kernel"
)

func TestPythonCells(t *testing.T) {
	t.Parallel()
	n := open(t, "py", kernel.Options{})
	n.gives("x = 20\nx + 1", "21")
	n.gives("x * 2 # a comment\n", "40")
	n.gives("y = 1", "")
	n.gives("", "")
	n.gives("'é€😀'", "'é€😀'")
	n.gives("\n    def twice(n):\n        return 2 * n\n\n    twice(x)\n", "40")
	n.gives("    s = '''a\nb'''\n    s", `'a\nb'`)
	n.gives("if True:\n    z = 1\nelse:\n    z = 2\nz", "1")
	n.gives("import math\nfrom decimal import Decimal\nmath.floor(Decimal('2.5'))", "2")
	n.gives("import asyncio\nawait asyncio.sleep(0)\nv = await asyncio.sleep(0, 7)\nawait asyncio.sleep(0, v + 1)", "8")
	n.gives("async def f(): return v\nasyncio.run(f())", "7")
	n.gives("import dataclasses, pickle\n@dataclasses.dataclass\nclass P:\n    n: int\npickle.loads(pickle.dumps(P(1)))",
		"P(n=1)")
	n.gives("P.__annotations__", "{'n': <class 'int'>}")
	n.gives("open('mine.py', 'w').write('n = 3')\nimport mine\nmine.n", "3")
	n.prints("import os, sys\nprint('a')\nprint('b', file=sys.stderr)\nos.system('echo c | cat')\nprint('d', end='')",
		"a\nb\nc\nd")
	n.prints("if os.fork() == 0: print('child')\nelse: os.wait()", "child\n")

	n.fails("kept = 5\n1 / 0\nlost = 6", "ZeroDivisionError", "line 2: 1 / 0")
	n.gives("kept, 'lost' in globals()", "(5, False)")
	n.fails("def (", "SyntaxError")
	n.fails("def deep(): deep()\ndeep()", "RecursionError")
	n.fails("class Rude:\n    def __repr__(self): raise ValueError('no')\nRude()", "ValueError: no")
	for _, code := range []string{"exit()", "quit(1)", "sys.exit(3)", "await asyncio.sleep(0)\nexit()"} {
		n.fails(code, "exit(")
	}
	n.fails("input('Name? ')", "input() cannot be used")
	n.gives("sys.stdin.read()", "''")
	n.gives("sys.stdout.close()\ntool = display = None\nx", "20")
	n.prints("print('a', end=''); print('b', end='', file=sys.stderr); print(callable(tool.money))", "abTrue\n")

	equal(t, "after a reset", n.cell(kernel.Cell{Code: "'x' in globals()", Reset: true}).Value, "False")
}

func TestJavaScriptCells(t *testing.T) {
	t.Parallel()
	n := open(t, "js", kernel.Options{})
	n.gives("const x = 20\nx + 1", "21")
	n.gives("x * 2; // a comment", "40")
	n.gives("", "")
	n.gives("'é€😀'", "'é€😀'")
	n.gives("({a: [1, {b: 2}]})", "{ a: [ 1, { b: 2 } ] }")
	n.gives("let x = 1; class A { n() { return 1 } }\nnew A().n()", "1")
	n.gives("const x = 2; class A { n() { return x } }\nnew A().n()", "2")
	n.gives("let A; A", "")
	n.gives("const {a, b: [c, ...d], e = 4} = {a: 1, b: [2, 3]}\nconst f = 5, g = f\n;[a, c, d, e, g].join()",
		"'1,2,3,4,5'")
	n.gives("\n    outer()\n    function outer() { return inner() }\n    function inner() { return 1 }\n    outer()", "1")
	n.gives("function inner() { return 2 }; [outer(), outer.name]", "[ 2, 'outer' ]")
	n.gives(
		"for (var i = 0; i < 3; i++) { var last = i; let local }\nfor (var k of [7]) if (k) var seen = k; else var no\n", "")
	n.gives("[i, last, seen, typeof local]", "[ 3, 2, 7, 'undefined' ]")
	n.gives("const v = await new Promise(r => setTimeout(r, 1, 7))\nawait(v) + await Promise.resolve(1)", "8")
	n.gives("let sum = 0; for await (const n of (async function* () { yield await 2 })()) sum += n\nsum", "2")
	n.gives("import path, {sep as slash} from 'node:path'\nimport * as os from 'os'\npath.join('a', "+
		"'b') + slash + typeof os.EOL", "'a/b/string'")
	n.gives("const crypto = require('crypto'), fs = await import('node:fs'); "+
		"export const size = crypto.randomBytes(4).length\nsize", "4")
	n.gives("const process = 1, JSON = 2, Promise = 3; process + JSON + Promise", "6")
	equal(t, "after a reset", n.cell(kernel.Cell{Code: "typeof x + typeof MARK", Reset: true}).Value,
		"'undefinedundefined'")
	n.prints("console.log('a'); console.error('b'); require('child_process').execSync('echo c | cat', {stdio: [0, 1, "+
		"2]}); process.stdout.write('d')", "a\nb\nc\nd")
	n.prints("(async () => { await 1; console.log('later') })(); 1", "later\n")

	n.prints("async function main() { await new Promise(r => setTimeout(r, 20)); "+
		"await require('fs').promises.readdir('.'); console.log('main') }\nif (require.main === module) { main() }", "main\n")
	contains(t, n.run("const tool = setInterval(() => { throw new Error('old') }, 20)").Output,
		"timers that were still pending are cancelled")
	n.gives("await new Promise(r => setTimeout(r, 50)); try { tool.money() } catch (e) { var caught = e }; "+
		"caught instanceof ToolError", "true")

	n.fails("const kept = 5\nnull.x\nconst lost = 6", "TypeError", "line 2")
	n.gives("[kept, lost]", "[ 5, undefined ]")
	n.fails("const (", "SyntaxError")
	n.fails("throw 'text'", "Uncaught 'text'")
	n.fails("await Promise.reject(new RangeError('no'))", "RangeError: no")
	n.fails("await new Promise(() => setTimeout(() => { throw new Error('in a timer') }))", "in a timer")
	n.fails("function deep() { deep() }\ndeep()", "Maximum call stack")
	for _, code := range []string{"exit()", "process.exit(3)"} {
		n.fails(code, "exit(")
	}
	for _, code := range []string{"input()", "prompt('Name?')", "process.stdin.read()", "require('fs').readFileSync(0)"} {
		n.fails(code, "no input")
	}
	n.gives("kept", "5")
}

func TestDisplay(t *testing.T) {
	t.Parallel()
	for language, code := range map[string][3]string{
		"py": {`display({"a": [1, None]}, b"\x89PNG!")`, `display(b"text")`, `display("x" * 3_000_000, "y" * 1_500_000, 1)`},
		"js": {
			`display({a: [1, null]}, Buffer.from("\x89PNG!", "latin1"))`, `display(Buffer.from("text"))`,
			`display("x".repeat(3e6), "y".repeat(15e5), 1)`,
		},
	} {
		n := open(t, language, kernel.Options{})
		shown, _ := json.Marshal(n.run(code[0]).Displays)
		equal(t, language, string(shown),
			`[{"type":"application/json","data":{"a":[1,null]}},{"type":"image/png","data":"iVBORyE="}]`)
		n.fails(code[1], "PNG, JPEG or GIF")
		large := n.run(code[2])
		contains(t, large.Output, "left out", "1 MiB")
		equal(t, "displays within the limit", len(large.Displays), 1)
	}
}

func TestLongOutputKeepsItsHeadAndTail(t *testing.T) {
	t.Parallel()
	for language, code := range map[string]string{
		"py": "print('head')\nfor _ in range(300): print('€' * 100_000)\nprint('tail')\n'<' + 'v' * 5_000_000 + '>'",
		"js": "console.log('head'); for (let i = 0; i < 300; i++) console.log('€'.repeat(1e5)); console.log('tail'); " +
			"'<' + 'v'.repeat(5e6) + '>'",
	} {
		result := open(t, language, kernel.Options{}).run(code)
		contains(t, result.Output, "head\n€", "bytes left out", "€\ntail\n")
		contains(t, result.Value, "'<v", "left out", "v>'")
		if len(result.Output) > 33<<10 || len(result.Value) > 33<<10 || strings.Contains(result.Output, "\uFFFD") {
			t.Errorf("%s kept %d and %d bytes, or cut a character", language, len(result.Output), len(result.Value))
		}
	}
}
