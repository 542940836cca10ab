package config

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/configurations"
)

// FuzzAnyFileInAnyRole gives each input to every reader, starting from the examples.
func FuzzAnyFileInAnyRole(f *testing.F) {
	for _, pattern := range []string{"*.JSON", "*/*.JSON", "*/agents/*.JSON"} {
		names, _ := fs.Glob(configurations.Examples, pattern)
		for _, name := range names {
			data, _ := fs.ReadFile(configurations.Examples, name)
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := &fstest.MapFile{Data: data}
		w := &Workspace{Embedded: true, Source: fstest.MapFS{
			"models.JSON": file, "a/agora.JSON": file, "b/states.JSON": file, "c/agents/A.JSON": file,
		}}
		w.read()
		for _, problem := range w.Problems() {
			if problem.File == "" || problem.Line < 1 || problem.Column < 1 {
				t.Errorf("%v has no place", problem)
			}
		}
		if c := w.Agoras[2]; len(c.Problems) == 0 && len(c.Agents) != 1 {
			t.Error("an agent was dropped without a problem")
		}
		for _, state := range w.Agoras[1].Flow.Spec().States {
			must(t, agora.CheckName(state.Name))
		}
	})
}
