package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/spell"
)

// Override replaces one value of a configuration.
type Override struct {
	// Path is keys with points between them, such as "buyers.limits.steps". See overrideRoots.
	Path string
	// Value is a JSON value. Nil removes the key.
	Value any
}

// overrideRoots are how a path starts. A key of agora.JSON may also stand alone.
var overrideRoots = []string{"agora", "states", "models", "agents", "buyers", "sellers"}

// Vary returns an agora's files and models.JSON, without its webhooks and with overrides applied in order.
func (w *Workspace) Vary(name string, overrides []Override) (Files, error) {
	files, err := w.contents([]string{name})
	if err != nil {
		return nil, err
	}
	a, _ := w.Agora(name)
	if err := files.dropWebhooks(a); err != nil {
		return nil, err
	}
	for _, o := range overrides {
		if _, err := files.override(a, o); err != nil {
			return nil, fmt.Errorf("the override %s: %w", quote(o.Path), err)
		}
	}
	return files, files.maskSecrets()
}

func (files Files) override(a *Agora, o Override) (changed bool, _ error) {
	targets, keys, err := overrideTargets(a, strings.Split(o.Path, "."))
	if err != nil {
		return false, err
	}
	for _, target := range targets {
		target, document := files.document(target)
		if document == nil && strings.HasPrefix(o.Path, "states.") {
			document = defaultStates()
		}
		before := fmt.Sprintf("%#v", document)
		document, err = put(document, keys, o.Value)
		if err != nil {
			return false, fmt.Errorf("in %s, %w", target, err)
		}
		changed = changed || fmt.Sprintf("%#v", document) != before
		if err := files.SetJSON(target, document); err != nil {
			return false, err
		}
	}
	return changed, nil
}

// defaultStates is a states.JSON that means the same as none.
func defaultStates() any {
	flow, states := engine.DefaultFlow(), []any{}
	for _, state := range flow.States {
		states = append(states, map[string]any{"name": state.Name})
	}
	return map[string]any{"initial": flow.Initial, "states": states}
}

// overrideTargets returns the files that a path means, and the keys inside them.
func overrideTargets(a *Agora, keys []string) (files, inside []string, err error) {
	folder := path.Join(configurationsDir, a.Name)
	agents := func(chosen func(*agent.Definition) bool) (files []string) {
		for _, who := range a.Agents {
			if chosen(who) {
				files = append(files, path.Join(folder, agentsDir, who.Name+extension))
			}
		}
		return files
	}
	switch root := keys[0]; {
	case root == webhooksKey || root == "agora" && len(keys) > 1 && keys[1] == webhooksKey:
		return nil, nil, errors.New("a run in the lab has no webhooks")
	case slices.Contains(agoraKeys, root):
		return []string{path.Join(folder, agoraFile)}, keys, nil
	case !slices.Contains(overrideRoots, root):
		return nil, nil, fmt.Errorf("a path starts with one of %s, or with a key of %s%s",
			strings.Join(overrideRoots, ", "), agoraFile, spell.Hint(root, slices.Concat(overrideRoots, agoraKeys)))
	case len(keys) < 2 || root == "agents" && len(keys) < 3:
		return nil, nil, errors.New(`it names no key, as "buyers.budget" and "agents.NAME.budget" do`)
	case root == "agora" || root == "states":
		return []string{path.Join(folder, root+extension)}, keys[1:], nil
	case root == "models":
		return []string{path.Join(configurationsDir, modelsFile)}, keys[1:], nil
	case root == "agents":
		isNamed := func(who *agent.Definition) bool { return keys[1] == "*" || agora.ID(who.Name) == agora.ID(keys[1]) }
		files, inside = agents(isNamed), keys[2:]
	default:
		files, inside = agents(func(who *agent.Definition) bool { return string(who.Role)+"s" == root }), keys[1:]
	}
	if len(files) == 0 {
		err = fmt.Errorf("it fits no agent of the agora %s", a.Name)
	}
	return files, inside, err
}

// document returns a file's path as it is spelt, and its value, which is empty if it is missing.
func (files Files) document(wanted string) (name string, document any) {
	for name, data := range files {
		if strings.EqualFold(norm.NFC.String(name), norm.NFC.String(wanted)) {
			if root := parse(name, data, new(Problems)); root.given() {
				return name, root.plain()
			}
			return name, nil
		}
	}
	return wanted, nil
}
