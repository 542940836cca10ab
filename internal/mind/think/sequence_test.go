package think_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
)

func TestEachPairOfFlagsHasItsTranslationPrompt(t *testing.T) {
	for name, c := range map[string]struct{ thinking, relation bool }{
		"imperative_python_translate.txt":                   {false, false},
		"imperative_python_thinking_translate.txt":          {true, false},
		"imperative_python_relation_translate.txt":          {false, true},
		"imperative_python_relation_thinking_translate.txt": {true, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, echo)
			request := func(code string) string {
				return fmt.Sprintf(`{"instructions": "add {1} and {2} {inputs} «%s»", "values": [2, 3], "with_thinking": %t, `+
					`"is_relation_output": %t}`, code, c.thinking, c.relation)
			}
			sum := request("result = {'sum': input_1 + input_2}")
			computed := s.gives(sum, `{"sum":5}`, 2)
			contains(t, s.prompt(0), "add {1} and {2} {inputs}", "- input_2: number")
			contains(t, s.prompt(1), "Write «")
			got := fmt.Sprint(strings.Contains(s.prompt(0), `"thinking"`), strings.Contains(s.prompt(0), "a dict"),
				computed.Scripts[0].Thinking == "It is simple.")
			if want := fmt.Sprint(c.thinking, c.relation, c.thinking); got != want {
				t.Errorf("asked for thinking, asked for a dict, has thinking: %s, want %s", got, want)
			}
			var steps []string
			for _, stage := range computed.Trace {
				steps = append(steps, stage.Step)
			}
			contains(t, fmt.Sprint(steps, computed.Trace[0].Detail), "[IWI MFP MVP TVA TIP]", name)

			s.write("prompts/"+name, "In our house style: {instruction}")
			s.gives(sum, `{"sum":5}`, 2)
			contains(t, s.prompt(2), "In our house style: add")
			if c.relation {
				s.gives(request("result = 5"), "!must be a dict", 4)
			} else {
				s.gives(request("result = 5"), "5", 2)
			}
		})
	}
}

const twoInstructions = `"instructions": {"axes": ["f"], "data": ["«result = input_1 + 1»", "«result = 6 // input_1»"]}`

func TestAxesPairUpOrFormAProduct(t *testing.T) {
	s := open(t, echo)
	product := s.gives(`{`+twoInstructions+`, "values": [{"axes": ["v"], "data": [0, 2, 3]}]}`, "!ZeroDivisionError", 4)
	contains(t, fmt.Sprint(string(product.Value()), product.Failures[0].At),
		`{"axes":["f","v"],"data":[[1,3,4],[{"error":"Zero`, `},3,2]]}[1 0]`)
	s.gives(`{`+twoInstructions+`, "values": [{"axes": ["f"], "data": [10, 1]}]}`, `{"axes":["f"],"data":[11,6]}`, 0)
	s.gives(`{"instructions": {"axes": ["f"], "data": ["«result = 1»", "«result = 1»"]}}`,
		`{"axes":["f"],"data":[1,1]}`, 2)
	s.gives(`{"instructions": "«result = 2»", "values": [{"axes": ["v"], "data": []}]}`, `{"axes":["v"],"data":[]}`, 0)
	mixed := s.gives(`{"instructions": {"axes": ["f"], "data": ["«no code»", "{2}", "«result = 1»"]}, "values": [0]}`,
		"!no working script in 3 attempts", 6)
	contains(t, string(mixed.Data), "names {2}, but there is 1 input", "},1]")
	s.hasFiles("")
}

func TestConcurrentCallsGenerateOnce(t *testing.T) {
	s := open(t, echo)
	var calls sync.WaitGroup
	for i := range 12 {
		calls.Go(func() {
			where := []string{``, `, "%{script_location}(a.py)"`, `, "%{prompt_location}(a.txt)"`}[i%3]
			computed, err := s.try(fmt.Sprintf(`{"instructions": "%d «result = -input_1»", "values": [%d%s]}`, i%3, i, where))
			if err != nil || string(computed.Data) != fmt.Sprint(-i) {
				t.Errorf("got %s (%v) for %d", computed.Data, err, i)
			}
		})
	}
	calls.Wait()
	s.asked(6)
	s.restart()
	s.gives(`{"instructions": "0 «result = -input_1»", "values": [1]}`, "-1", 0)
}

func TestValuesKeepTheirTypesAndAreNeverCode(t *testing.T) {
	s := open(t, echo)
	const text = `"'); import os; os._exit(0) # {1} %{x}(y) \"\"\" é"`
	s.gives(`{"instructions": "«result = [[type(v).__name__ for v in input_1], input_2, input_3 + 1]»",
		"values": [[1, 1.0, "1", true, null, [], {}], `+text+`, 12345678901234567890]}`,
		`[["int","float","str","bool","NoneType","list","dict"],`+strings.ReplaceAll(text, "é", `\u00e9`)+
			`,12345678901234567891]`, 2)
	if all := s.prompt(0) + s.prompt(1); strings.Contains(all, "os._exit") {
		t.Errorf("a value reached the model:\n%s", all)
	}
}

func TestSelectors(t *testing.T) {
	s := open(t, echo)
	request := func(selectors string) string {
		return `{"instructions": "«result = [input_1, input_2]»", "values": ["%{prompt_location}(p.txt)", ` +
			`[{"price": [4]}], "b"], "value_selectors": [` + selectors + `]}`
	}
	s.gives(request(`{"input": 1, "index": 1}`), "!input 1 has no index 1, since it has 1 element", 0)
	s.gives(request(`{"input": 1, "key": "price", "index": 0}`), `[[4],"b"]`, 2)
	s.gives(request(`{"input": 1, "index": 0, "key": "price"}, {"input": 1, "index": 0}`), `[4,"b"]`, 1)
	s.gives(request(`{"input": 1, "index": 0, "key": "cost"}`), `!has no key "cost"`, 0)
	s.gives(request(`{"input": 1, "key": "price"}`), "!not an object", 0)
	s.gives(request(`{"input": 2, "index": 0}`), "!not a list", 0)
}

func TestRunsDoNotSeeEachOther(t *testing.T) {
	s := open(t, echo)
	s.write("a.py",
		"import builtins, math\nresult = ['left' in globals(), hasattr(math, 'left'), hasattr(builtins, 'left'), "+
			"'tool' in globals()]\nleft = math.left = builtins.left = 1")
	s.gives(`{"instructions": "x", "values": [{"axes": ["v"], "data": [1, 2]}, "%{script_location}(a.py)"]}`,
		`{"axes":["v"],"data":[[false,false,false,false],[false,false,false,false]]}`, 0)
}

func TestAScriptIsForItsNumberOfInputs(t *testing.T) {
	s := open(t, echo)
	for _, where := range []string{"", `, ` + atScript} {
		s.gives(`{"instructions": "match \\d{3} «result = 1»", "values": [1`+where+`]}`, "1", 2)
		s.gives(`{"instructions": "match \\d{3} «result = 1»", "values": [1, 2`+where+`]}`, "1", 2)
	}
}

func TestAScriptWithExampleValuesIsSentBack(t *testing.T) {
	s := open(t, echo)
	s.gives(`{"instructions": "«input_1 = 5\nresult = input_1»", "values": [1]}`, "!assigns input_1", 4)
	s.gives(`{"instructions": "«input_1 = float(input_1)\ninput_1 == 2\nresult = input_1»", "values": [1]}`, "1.0", 2)
}

func TestAnInstructionKeepsItsEditedFileInAnyCompany(t *testing.T) {
	s := open(t, echo)
	s.gives(located("result = input_1 + 1", atScript), "6", 2)
	s.write("s/a.py", "result = 'first'")
	both := s.gives(`{`+twoInstructions+`, "values": [3, `+atScript+`]}`, `{"axes":["f"],"data":["first",2]}`, 2)
	s.write(both.Scripts[1].Location, "result = 'second'")
	s.gives(located("result = 6 // input_1", atScript), `"second"`, 0)
}

func TestWhatAScriptCanDoWrong(t *testing.T) {
	s := open(t, echo)
	for code, want := range map[string]string{
		"result = open('left', 'w').write('for the next run')": "!PermissionError",
		"x = 1":                  "!did not set the variable result",
		"result = None":          "null",
		"result = object()":      "!not a JSON value",
		"result = float('nan')":  "!JSON",
		"result = 'x' * 200_000": "!too large",
		"exit()":                 "!exit(",
		"import os; os._exit(0)": "!ended its process",
		"result = open(" + fmt.Sprintf("%q", filepath.Join(s.dir, "a.py")) + ").read()": "!PermissionError",
		"from decimal import Decimal\nprint('noise')\nresult = Decimal('2.50')":         "2.5",
	} {
		s.write("a.py", code)
		s.gives(`{"instructions": "x", "values": ["%{script_location}(a.py)"]}`, want, 0)
	}
}

func located(code string, locations ...string) string {
	return fmt.Sprintf(`{"instructions": "«%s»", "values": [%s, 5]}`, code, strings.Join(locations, ", "))
}

const (
	atScript = `"%{script_location}(s/a.py)"`
	atPrompt = `"%{prompt_location}(p/a.txt)"`
	double   = "result = 2 * input_1"
)

func TestAScriptFileIsKeptAndItsEditsAreRespected(t *testing.T) {
	s := open(t, echo)
	s.gives(located(double, atScript), "10", 2)
	s.hasFiles("s/a.py s/a.py.origin")
	s.restart()
	s.gives(located(double, atScript), "10", 0)

	s.gives(located("result = 3 * input_1", atScript), "15", 2)
	contains(t, s.read("s/a.py"), "3 * input_1")
	s.write("s/a.py", "\uFEFF"+strings.ReplaceAll(s.read("s/a.py"), "\n", "\r\n"))
	s.gives(located(double, atScript), "10", 2)

	s.write("s/a.py", "result = 'edited'")
	s.gives(located(double, atScript), `"edited"`, 0)
	s.gives(located("result = 4", atScript), "!made for another instruction, and has been edited", 0)
	s.must(os.Remove(filepath.Join(s.dir, "s/a.py.origin")))
	s.gives(located("result = 4", atScript), `"edited"`, 0)
	s.write("s/a.py", "1 / 0")
	s.gives(located(double, atScript), "!ZeroDivisionError", 0)
}

func TestAPromptFileReplacesTheTranslation(t *testing.T) {
	s := open(t, echo)
	s.write("p/a.txt", " \n")
	s.gives(located(double, atPrompt), "10", 2)
	contains(t, s.read("p/a.txt"), "Write «"+double+"»")
	s.gives(located(double, atPrompt), "10", 0)
	s.gives(located("result = 1", atPrompt), "1", 2)

	s.write("p/a.txt", "Rather «result = 2»")
	s.gives(located("result = 1", atPrompt), "2", 1)
	s.gives(located("result = 1", atPrompt, atScript), "2", 1)
	s.write("p/a.txt", "Rather «result = 3»")
	s.gives(located("result = 1", atPrompt, atScript), "2", 0)
	s.must(os.Remove(filepath.Join(s.dir, "s/a.py")))
	s.gives(located("result = 1", atPrompt, atScript), "3", 1)
	contains(t, s.read("p/a.txt"), "Rather")
}

func TestSeveralInstructionsNeverShareAFile(t *testing.T) {
	s := open(t, echo)
	request := `{` + twoInstructions + `, "values": [3, ` + atScript + `, ` + atPrompt + `]}`
	first := s.gives(request, `{"axes":["f"],"data":[4,2]}`, 4)
	s.gives(request, `{"axes":["f"],"data":[4,2]}`, 0)
	contains(t, s.read(first.Scripts[0].Location)+s.read(first.Scripts[1].Location), "+ 1\nresult = 6 //")
	s.gives(`{`+twoInstructions+`, "values": [3, {"axes": ["f"], "data": ["%{script_location}(one.py)", `+
		`"%{script_location}(two.py)"]}]}`, `{"axes":["f"],"data":[4,2]}`, 4)
	contains(t, s.read("two.py"), "6 //")
}

func TestAFailingScriptGoesBackToTheModelAndIsNotSaved(t *testing.T) {
	text := func(content string) llmtest.Reply { return llmtest.Reply{Content: content} }
	s := open(t, llmtest.Script(
		text("a brief"), text("result = inptu_1"), text("x = 1"),
		llmtest.Reply{Content: "result = 1", FinishReason: "length"},
		text("a brief"), text("result = ("), text(double), llmtest.Reply{Status: 500}))
	s.gives(located("twice", atScript), "!no working script in 3 attempts; the last: the token limit", 4)
	contains(t, s.prompt(2), "a brief", "result = inptu_1", "NameError")
	s.hasFiles("")
	s.gives(located("twice", atScript), "10", 3)
	contains(t, s.read("s/a.py"), double)
	if _, err := s.try(located("thrice", atScript)); agora.CodeOf(err) != agora.CodeModelFailed {
		t.Errorf("with a model that is down: %v", err)
	}
	contains(t, s.read("s/a.py"), double)
}

func TestPathsStayInsideTheAgora(t *testing.T) {
	s := open(t, echo)
	outside := t.TempDir()
	s.must(os.Symlink(outside, filepath.Join(s.dir, "s")))
	s.gives(located(double, atScript), "!s/a.py cannot be", 0)
	if left, _ := os.ReadDir(outside); len(left) > 0 {
		t.Errorf("it wrote %v outside", left)
	}
	s.mind.Bench = s.mind.Bench.In(os.DirFS(s.dir), "")
	s.gives(located(double, atPrompt), "!agora-server init", 0)
}

func TestAMalformedSequenceIsRefusedWithItsCause(t *testing.T) {
	s := open(t, echo)
	for request, cause := range map[string]string{
		`{"instructions": ["a", "b"]}`: "expected text, or a tensor",
		`{"instructions": " "}`:        "is empty",
		`{` + twoInstructions + `, "values": [{"axes": ["f"], "data": [1, 2, 3]}]}`:           `"f" has the lengths 2 and 3`,
		`{"instructions": "a", "values": [1], "value_selectors": [{"input": 2, "index": 0}]}`: "no input 2",
		`{"instructions": "a", "values": [1], "value_selectors": [{"input": 1}]}`:             `needs an "index" or a "key"`,
		located("a", `"%{script_location}(../a.py)"`):                                         "not a path inside",
		located("a", `"%{prompt_location}(/a.txt)"`):                                          "not a path inside",
		located("a", `"%{script_location}(a.py"`):                                             "not a path inside",
		located("a", `"%{script_location}(agents/Ann.JSON)"`):                                 "ends in .JSON",
		located("a", `"%{script_location}(.git/config)"`):                                     "hidden",
		located("a", `"%{Script-Location}(a.py)"`):                                            "is unknown",
		located("a", `"%{prompt_location}(prompts/imperative_python_translate.txt)"`):         "kept for the translation",
		located("a", atScript, atScript):                                                      "given twice",
		located("a", atScript, `"%{prompt_location}(s/a.py)"`):                                "the same file",
		located("a", `{"axes": ["f"], "data": [1, `+atScript+`]}`):                            "nothing else",
	} {
		if _, err := s.try(request); agora.CodeOf(err) != agora.CodeInvalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", request, err, cause)
		}
	}
	s.asked(0)
}
