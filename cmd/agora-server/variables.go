package main

import (
	"slices"

	"github.com/alecthomas/kong"
)

// commandLineOnly names, by command, the flags that have no environment variable. They choose what one call selects,
// changes or writes, and their variables would be set for other purposes: AGORA_OUT for simulate, AGORA_MODEL for a
// server, AGORA_AGORA and AGORA_SEED for an outside agent. A command without a list has no variables of its own.
var commandLineOnly = map[string][]string{
	"export receipts": nil,
	"import catalog":  nil,
	"generate":        nil,
	"token create":    {"owner"},
	"experiment":      {"model", "planner", "require", "resume"},
	"fork": {
		"at", "out", "set", "model", "base-url", "api-key-env", "reply-mode", "reasoning", "max-reply-tokens",
	},
}

// dropVariables takes back what [kong.DefaultEnvars] has given the flags in commandLineOnly.
func dropVariables(parser *kong.Kong) error {
	for _, command := range parser.Model.Leaves(false) {
		names, listed := commandLineOnly[command.Path()]
		for _, flag := range command.Flags {
			if listed && (names == nil || slices.Contains(names, flag.Name)) {
				flag.Envs, flag.Tag.Envs = nil, nil
			}
		}
	}
	return nil
}
