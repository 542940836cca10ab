package main

import (
	"slices"
	"testing"

	"github.com/alecthomas/kong"
)

func TestOnlyTheListedFlagsLoseTheirVariables(t *testing.T) {
	parser := kong.Must(new(commandLine), kong.DefaultEnvars("AGORA"), kong.PostBuild(dropVariables))
	variables := map[string][]string{}
	for _, command := range parser.Model.Leaves(false) {
		for _, flag := range command.Flags {
			variables[command.Path()+" --"+flag.Name] = flag.Envs
		}
	}
	without := []string{"export receipts --owner", "import catalog --agora", "generate --seed"}
	for command, names := range commandLineOnly {
		for _, name := range names {
			without = append(without, command+" --"+name)
		}
	}
	for _, flag := range without {
		if got, exists := variables[flag]; !exists || len(got) > 0 {
			t.Errorf("%s exists: %t, and has the variables %v", flag, exists, got)
		}
	}
	for flag, want := range map[string]string{
		"simulate --model": "AGORA_MODEL", "experiment --out": "AGORA_OUT", "token create --agent": "AGORA_AGENT",
		"fork --python": "AGORA_PYTHON",
	} {
		if !slices.Equal(variables[flag], []string{want}) {
			t.Errorf("%s has the variables %v, want %s", flag, variables[flag], want)
		}
	}
}
