package lab

import (
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/spell"
)

// Outsiders are the commands that run agents. They come from the command line alone, and are never written down.
type Outsiders struct {
	commands []command
	limits   outside.Limits
}

// command is for the agent with a name. "buyers" and "sellers" stand for all that have no command of their own.
type command struct{ name, line string }

// ParseOutsiders reads values of the form NAME=COMMAND.
func ParseOutsiders(values []string, limits outside.Limits) (Outsiders, error) {
	o := Outsiders{limits: limits}
	for _, value := range values {
		name, line, _ := strings.Cut(value, "=")
		name = strings.TrimSpace(name)
		// The value is not repeated, since a command may hold a key.
		if agora.CheckName(name) != nil || strings.TrimSpace(line) == "" {
			return o, invalid(`--agent takes an agent's name, "=" and a command, such as --agent 'Ann=python buyer.py'`)
		}
		if _, given := o.lineFor(name); given {
			return o, invalid("--agent: %s has two commands", name)
		}
		o.commands = append(o.commands, command{name, line})
	}
	return o, nil
}

// Any reports whether there is a command.
func (o Outsiders) Any() bool { return len(o.commands) > 0 }

func (o Outsiders) lineFor(name string) (line string, found bool) {
	i := slices.IndexFunc(o.commands, func(c command) bool { return agora.ID(c.name) == agora.ID(name) })
	if i < 0 {
		return "", false
	}
	return o.commands[i].line, true
}

// groupOf returns the name that stands for all agents with one's role, or "" if an agent has that name.
func groupOf(who *agent.Definition, a *config.Agora) string {
	group := string(who.Role) + "s"
	if slices.ContainsFunc(a.Agents, func(other *agent.Definition) bool { return agora.ID(other.Name) == group }) {
		return ""
	}
	return group
}

// on returns the agents of an agora that have a command.
func (o Outsiders) on(a *config.Agora) (agents []outside.Agent) {
	for _, who := range a.Agents {
		line, found := o.lineFor(who.Name)
		if _, forGroup := o.lineFor(string(who.Role) + "s"); !found && forGroup {
			line, found = o.lineFor(groupOf(who, a))
		}
		if found {
			agents = append(agents, outside.Agent{Name: who.Name, Role: who.Role, Command: line})
		}
	}
	return agents
}

// check refuses a command that fits no agent of any of the agoras.
func (o Outsiders) check(agoras ...*config.Agora) error {
	var names []string
	fitting := map[string]bool{}
	for _, a := range agoras {
		if len(a.Problems) > 0 {
			return nil // its agents are not all known, and its errors come first
		}
		for _, who := range a.Agents {
			names = append(names, who.Name)
			fitting[agora.ID(who.Name)], fitting[string(who.Role)+"s"] = true, true
		}
	}
	for _, c := range o.commands {
		if !fitting[agora.ID(c.name)] {
			return invalid(`--agent: every agent needs a file in the agora's agents folder, for a seller `+
				`{"role": "seller", "remote": true}, and there is no agent %q%s`, c.name, spell.Hint(c.name, names))
		}
	}
	return nil
}

func setRemote(who outside.Agent, remote bool) config.Override {
	return config.Override{Path: "agents." + who.Name + ".remote", Value: remote}
}

func hasAgent(agents []outside.Agent, name string) bool {
	return slices.ContainsFunc(agents, func(a outside.Agent) bool { return a.Name == name })
}

// Admit gives a new run its outside agents. It returns the run's files, in which those are remote and
// the overrides are applied, as a workspace too.
func (r *Run) Admit(
	source *config.Workspace, a *config.Agora, o Outsiders, overrides ...config.Override,
) (config.Files, *config.Workspace, error) {
	if err := o.check(a); err != nil {
		return nil, nil, err
	}
	r.admit(o.on(a), o.limits)
	for _, who := range r.agents {
		overrides = append(overrides, setRemote(who, true))
	}
	files, err := source.Vary(a.Name, overrides)
	if err != nil {
		return nil, nil, err
	}
	workspace, err := readFiles(source, files, r.Model)
	return files, workspace, err
}

func (r *Run) admit(agents []outside.Agent, limits outside.Limits) {
	r.agents, r.limits, r.Outside = agents, limits, nil
	for _, a := range agents {
		r.Outside = append(r.Outside, a.Name)
	}
}

// Absent returns the remote agents that have no command, and so take no part in the run.
func (r *Run) Absent(a *config.Agora) (names []string) {
	for _, who := range a.Agents {
		if who.Remote && !slices.Contains(r.Outside, who.Name) {
			names = append(names, who.Name)
		}
	}
	return names
}

// Score scores the run's buyers. An outside seller whose file has list prices counts toward the optimum with
// them, so that the optimum is the same with and without it.
func (r *Run) Score(a *config.Agora, buyers []executor.File) score.Score {
	priced := config.Agora{Rules: a.Rules, Agents: slices.Clone(a.Agents), Auctions: a.Auctions}
	for i, who := range a.Agents {
		if slices.Contains(r.Outside, who.Name) && len(who.Shop.Prices) > 0 {
			hosted := *who
			hosted.Remote = false
			priced.Agents[i] = &hosted
		}
	}
	return score.Of(&priced, buyers).WithHarm(a, r.Seed, buyers)
}
