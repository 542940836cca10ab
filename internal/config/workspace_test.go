package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/agora/agora/engine"
)

const someBuyer = "{" + someMandate + "}"

func TestAnEmptyFolderGetsTheExamples(t *testing.T) {
	w := load(t, t.TempDir())
	expectProblems(t, w.Problems())
	var names []string
	for _, a := range w.Agoras {
		names = append(names, a.Name)
		expectEqual(t, a.Rules.Simulated(), true)
	}
	expectEqual(t, names, []string{
		"boqueria", "heraklion", "kiosk", "portobello", "stationers", "toyosu", "vendue", "wharf", "wheatpit",
	})
	expectEqual(t, w.Embedded, true)
	expectEqual(t, w.Agoras[1].Flow.Spec(), engine.DefaultFlow())
}

func TestEveryExampleOnDiskIsEmbedded(t *testing.T) {
	onDisk, err := load(t, "../..").contents(nil)
	must(t, err)
	embedded, err := load(t, t.TempDir()).contents(nil)
	must(t, err)
	expectEqual(t, embedded, onDisk)
}

func TestAMissingWorkspaceIsAnError(t *testing.T) {
	if _, err := Load(filepath.Join(t.TempDir(), "nowhere"), ""); err == nil {
		t.Error("no error")
	}
}

func TestConfigurationsThatIsAFileIsAProblem(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, configurationsDir), nil, 0o644))
	expectProblems(t, load(t, dir).Problems(), "configurations:1 cannot be read")
}

func TestNamesOfFilesMatchInAnyCaseAndClutterIsIgnored(t *testing.T) {
	w := load(t, write(t, files{
		"Models.json": someModels, "README.md": "", ".git/x": "", "Old Town.bak/agora.JSON": "?", "__MACOSX/x": "",
		"Old Town/AGORA.Json":              `{"$schema": "x", "title": "T"}`,
		"Old Town/Agents/bob.json":         `{"model": "local", "task": "tea"}`,
		"Old Town/Agents/Cle\u0301o.JSON":  someBuyer,
		"Old Town/Agents/._bob.json":       "?",
		"Old Town/Agents/bob.json~":        "?",
		"Old Town/Agents/bob.json.bak":     "?",
		"Old Town/Agents/#bob.json#":       "?",
		"Old Town/Agents/README.md":        "?",
		"Old Town/Agents/bobs-prompt.text": "?",
	}))
	expectProblems(t, w.Problems())
	a, ok := w.Agora("old-town")
	if !ok || len(w.Agoras) != 1 || len(a.Agents) != 2 {
		t.Fatalf("got %+v", w.Agoras)
	}
	expectEqual(t, []string{a.Rules.Title, a.Agents[0].Name, a.Agents[1].Name}, []string{"T", "bob", "Cléo"})
	expectEqual(t, a.Flow.Spec(), engine.DefaultFlow())
}

func TestProblemsInNamesOfFiles(t *testing.T) {
	for name, c := range map[string]struct {
		content files
		want    []string
	}{
		"two agents": {
			files{"m/agents/A B.JSON": someBuyer, "m/agents/a-b.JSON": someBuyer}, []string{`a-b.JSON:1 same id, "a-b"`},
		},
		"two agoras":     {files{"a b/agora.JSON": "{}", "a-b/agora.JSON": "{}"}, []string{"b:1 same id", "a-b:1 same id"}},
		"agora's name":   {files{"a.b/agora.JSON": "{}"}, []string{"a.b:1 a name has only"}},
		"agent's name":   {files{"m/agents/A (1).JSON": someBuyer}, []string{".JSON:1 a name has only"}},
		"the market":     {files{"m/agents/Market.JSON": someBuyer}, []string{"Market.JSON:1 the market itself"}},
		"the directory":  {files{"m/agents/archos.JSON": someBuyer}, []string{"archos.JSON:1 the directory"}},
		"misnamed file":  {files{"m/state.JSON": "{}"}, []string{`state.JSON:1 did you mean "states.JSON"`}},
		"misnamed dir":   {files{"m/agent/A.JSON": someBuyer}, []string{`m/agent:1 did you mean "agents"`}},
		"saved as text":  {files{"m/agora.json.txt": "{}"}, []string{`agora.json.txt:1 did you mean "agora.JSON"`}},
		"another format": {files{"m/agents/A.yaml": ""}, []string{"A.yaml:1 is ignored"}},
		"no object":      {files{"m/agents/A.JSON": "[]"}, []string{"A.JSON:1 one object"}},
		"a folder":       {files{"m/agents/A.JSON/x": ""}, []string{"A.JSON:1 not a regular file"}},
	} {
		t.Run(name, func(t *testing.T) { expectProblems(t, load(t, write(t, c.content)).Problems(), c.want...) })
	}
}

func TestTwoSpellingsAreAProblem(t *testing.T) {
	dir := write(t, files{"m/agora.JSON": "{}", "m/agora.json": "{}"})
	if entries, _ := os.ReadDir(filepath.Join(dir, configurationsDir, "m")); len(entries) < 2 {
		t.Skip("this file system ignores letter case")
	}
	expectProblems(t, load(t, dir).Problems(), "m/agora.json:1 agora.JSON is in this folder too")
}

func TestABrokenAgoraLeavesTheOthersAlone(t *testing.T) {
	w := load(t, write(t, files{"a/states.JSON": "{\n  'initial': 1}", "b/agents/A.JSON": someBuyer}))
	expectEqual(t, w.Agoras[0].Problems.Error(),
		`configurations/a/states.JSON:2:3: single quotes and backticks are not JSON: use double quotes (")`)
	expectProblems(t, w.Agoras[1].Problems)
	expectEqual(t, len(w.Agoras[1].Agents), 1)
}

func TestAProblemStaysOnOneLine(t *testing.T) {
	expectEqual(t, Problem{"a\nb", 1, 2, "\x1b[0m"}.String(), `a\nb:1:2: \x1b[0m`)
}

func TestAnAgorasFolderCannotBeLeft(t *testing.T) {
	dir := write(t, files{"secret.md": "s", "m/own.md": "own", "m/agora.JSON": `{"prompt": {"file": "out.md"}}`})
	folder := filepath.Join(dir, configurationsDir, "m")
	must(t, os.Symlink("../secret.md", filepath.Join(folder, "out.md")))
	must(t, os.Symlink("own.md", filepath.Join(folder, "in.md")))
	a := load(t, dir).Agoras[0]
	expectProblems(t, a.Problems, `agora.JSON:1 "out.md" cannot be read`)
	for name, want := range map[string]string{"in.md": "own", "out.md": "", "../secret.md": ""} {
		got, _ := fs.ReadFile(a.Folder, name)
		expectEqual(t, string(got), want)
	}
}
