package lab

import (
	"encoding/json"
	"strings"

	"github.com/agora/agora/internal/config"
)

// overridesFromStart checks a branch's settings, and returns the overrides that a mission under way would ignore.
func (rec *record) overridesFromStart(b Branch) (early []config.Override, err error) {
	last := rec.setups[len(rec.setups)-1]
	choice := b.Choice.Over(last.Choice)
	before, err := rec.fixedAtStart(last, choice, nil)
	if err != nil {
		return nil, err
	}
	// One override may need a later one to be valid, so only the whole list must be.
	if _, err := rec.fixedAtStart(last, choice, b.Set); err != nil {
		return nil, err
	}
	settled := 0
	for i, o := range b.Set {
		if o.Value == nil && last.workspace.IsIdle(rec.Agora, b.Set[:i+1]) {
			return nil, invalid("the override %q removes nothing, since no file has that key", o.Path)
		}
		if strings.EqualFold(o.Path, "buyers.model") && choice.Model != "" {
			return nil, invalid("the override %q has no effect on a run with --model: give another --model", o.Path)
		}
		after, invalidAlone := rec.fixedAtStart(last, choice, b.Set[:i+1])
		if invalidAlone != nil {
			continue
		}
		if after != before {
			early = append(early, b.Set[settled:i+1]...)
		}
		before, settled = after, i+1
	}
	return early, nil
}

// fixedAtStart returns, as text to compare, all of a varied configuration that is read only when a mission begins.
func (rec *record) fixedAtStart(s setup, choice Choice, overrides []config.Override) (string, error) {
	files, err := rec.vary(s, overrides)
	if err != nil {
		return "", err
	}
	workspace, err := readFiles(s.workspace, files, choice.Model)
	if err != nil {
		return "", err
	}
	if len(workspace.ModelProblems) > len(s.workspace.ModelProblems) {
		return "", invalid("%v", workspace.ModelProblems)
	}
	run := Run{Agora: rec.Agora, Choice: choice}
	a, _, err := run.Check(workspace)
	if err != nil {
		return "", err
	}
	fixed := []any{a.Flow.Spec(), a.Rules.Start, a.Rules.Currency.String()}
	for _, who := range a.Agents {
		if isBuyer(who) {
			fixed = append(fixed, who.Mandate, who.State)
		}
	}
	text, err := json.Marshal(fixed)
	return string(text), err
}
