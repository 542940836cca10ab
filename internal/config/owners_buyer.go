package config

import (
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/jsonfile"
)

// ownersKeys are the keys of an agent's file that reach no further than one buyer. Any other needs an admin.
var ownersKeys = []string{
	"role", "model", "remote", "system", "task", "description", "tags", "state", "limits", "owner", "strategy",
	"budget", "deadline", "goals", "mandate", "haggle", "approval", "planner", "confirmGoals", "minReputation",
}

// OwnersBuyer checks an agent file that an owner has sent, and returns it with that owner's name in it.
// Call it before ParseAgent, which reads the files that an agent names and quotes what it finds.
func OwnersBuyer(data []byte, name, owner string) ([]byte, error) {
	var problems Problems
	o, _ := parse(name+extension, data, &problems).object(agentKeys...)
	if len(problems) > 0 {
		return nil, agora.Errorf(agora.CodeInvalid, "%v", problems.sorted())
	}
	for _, key := range o.present(agentKeys...) {
		if !slices.Contains(ownersKeys, key) {
			return nil, needsAdmin("the key " + quote(key))
		}
	}
	if role, _ := o.get("role").text(); strings.EqualFold(strings.TrimSpace(role), string(agent.Seller)) {
		return nil, needsAdmin("a seller")
	}
	if err := checkReach(o); err != nil {
		return nil, err
	}
	if o.index("owner") < 0 {
		return withOwner(data, owner)
	}
	if written, _ := o.get("owner").composed(); agora.ID(written) != agora.ID(owner) {
		return nil, agora.Errorf(agora.CodeNotAllowed,
			`"owner": a buyer of yours stays yours, so write %q or leave the key out`, owner)
	}
	return data, nil
}

func withOwner(data []byte, owner string) ([]byte, error) {
	data, err := jsonfile.Edit(data, jsonfile.Setting{Path: []string{"owner"}, Value: owner})
	if err != nil {
		return nil, agora.Errorf(agora.CodeInvalid, "%v", err)
	}
	return data, nil
}

// checkReach refuses what would read the operator's files or variables, which may hold sellers' floors.
func checkReach(o object) error {
	var names []string
	for _, key := range o.present("system", "task") {
		instruction, _ := readInstructionKeys(o.get(key))
		if instruction.File != "" || instruction.URL != "" {
			return needsAdmin("an instruction from a file or a URL")
		}
		if instruction.Injected() {
			// Placeholders leaves out those that end in "?".
			names = append(names, agent.Placeholders(strings.ReplaceAll(instruction.Text, "?", " "))...)
		}
	}
	source, _ := o.get("approval").text()
	if condition, err := expr.Compile(source); err == nil {
		names = append(names, condition.Variables()...)
	}
	for _, name := range names {
		if strings.HasPrefix(name, artifactPrefix) || strings.HasPrefix(name, appPrefix) {
			return needsAdmin("the use of " + quote(name))
		}
	}
	return nil
}

func needsAdmin(what string) error {
	return agora.Errorf(agora.CodeNotAllowed, "%s needs an admin's token", what)
}
