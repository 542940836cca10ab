package config

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/agora/agora/agent"
)

// dollarPlaceholder is how shells and JavaScript write a placeholder. In a prompt it stays as it is.
var dollarPlaceholder = regexp.MustCompile(`\$(\{[^{}?]+)\??\}`)

// PromptWarnings names each ${name} in the prompts of a valid agora whose name is a variable, and so was
// probably meant as {name}.
func (a *Agora) PromptWarnings() (warnings []string) {
	buyersState := map[string]any{}
	for _, who := range a.Agents {
		warnings = append(warnings, a.dollarWarnings(who.System, who.State)...)
		warnings = append(warnings, a.dollarWarnings(who.Task, who.State)...)
		if who.Role == agent.Buyer {
			maps.Copy(buyersState, who.State)
		}
	}
	warnings = append(warnings, a.dollarWarnings(a.Prompt, buyersState)...)
	for _, state := range a.Flow.Spec().States {
		warnings = append(warnings, a.dollarWarnings(state.Prompt, buyersState)...)
	}
	return warnings
}

func (a *Agora) dollarWarnings(instruction agent.Instruction, state map[string]any) (warnings []string) {
	if !instruction.Injected() || instruction.URL != "" {
		return nil
	}
	instruction.InjectState = new(false)
	text, _ := instruction.Resolve(context.Background(), agent.State{Folder: a.Folder}) // loading has read it already
	place := instruction.Origin
	if instruction.File != "" {
		place += ": in " + instruction.File
	}
	warned := map[string]bool{}
	for _, match := range dollarPlaceholder.FindAllStringSubmatch(text, -1) {
		keys := agent.Placeholders(match[1] + "}")
		if len(keys) == 0 || warned[keys[0]] || !a.knows(keys[0], state) {
			continue
		}
		warned[keys[0]] = true
		warnings = append(warnings, fmt.Sprintf(
			`%s: %s reaches the model as it is written; for its value, write %s with no "$" before it`,
			place, excerpt(match[0]), excerpt(match[0][1:])))
	}
	return warnings
}

func (a *Agora) knows(key string, state map[string]any) bool {
	name, _, _ := strings.Cut(key, ".")
	_, held := state[name]
	return held || strings.HasPrefix(key, artifactPrefix) || a.provides(use{name: name, placeholder: true})
}
