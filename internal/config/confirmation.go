package config

import (
	"bytes"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// ParseConfirmation reads a person's corrections to what was read from a task: "goals", "budget" and "deadline",
// each as in an agent file. With none, or no data at all, the reading is confirmed as it is.
func (a *Agora) ParseConfirmation(data []byte) (engine.Confirmation, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return engine.Confirmation{}, nil
	}
	var problems Problems
	o, _ := parse("the corrections", data, &problems).object("goals", "budget", "deadline")
	confirmation := engine.Confirmation{
		Goals: a.readGoals(o.get("goals").filled()), Budget: a.readMoney(o.get("budget")),
		Deadline: o.get("deadline").time(agora.ParseDeadline, a.Rules.Zone),
	}
	if len(problems) > 0 {
		return engine.Confirmation{}, agora.Errorf(agora.CodeInvalid, "%v", problems.sorted())
	}
	return confirmation, nil
}
