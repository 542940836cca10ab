package lab

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/llm"
)

// What reports call the model of buyers that each keep their own, and of those that a command runs.
const (
	ownModels     = "as configured"
	outsideBuyers = "outside"
)

// cell is an agora with a model and a variant: all of a run but its seed.
type cell struct {
	model   string
	variant config.Variant
	files   config.Files
	agora   *config.Agora
	options executor.Options
	// named are the agents that have a command, and outside those of them that it runs here.
	named, outside []outside.Agent
	// models are those that its agents and scripts use.
	models map[string]llm.Config
	// name changes with whatever could change a run's outcome.
	name string
}

// cells checks every cell of the grid, so that no error waits for its turn.
func cells(workspace *config.Workspace, grid *config.Experiment, o Outsiders) (all []*cell, err error) {
	var agoras []*config.Agora
	for _, name := range grid.Agoras {
		a, _ := workspace.Agora(name) // the grid was read for this workspace
		agoras = append(agoras, a)
	}
	if err := o.check(agoras...); err != nil {
		return nil, err
	}
	for _, a := range agoras {
		named := o.on(a)
		for _, model := range modelsBeside(named, a, grid.Models) {
			for _, variant := range grid.Variants {
				c := &cell{model: model, variant: variant, named: named}
				if err := c.load(workspace, a.Name); err != nil {
					return nil, invalid("%s: %v", describe(a.Name, cmp.Or(model, ownModels), variant.Label), err)
				}
				all = append(all, c)
			}
		}
	}
	return all, nil
}

// modelsBeside returns the models to run on an agora. Outside agents must be run even if only baselines are
// listed, and need to be run only once if they leave no buyer to a model.
func modelsBeside(named []outside.Agent, a *config.Agora, models []string) []string {
	if !slices.ContainsFunc(named, isOutsideBuyer) {
		return models
	}
	baselines := slices.DeleteFunc(slices.Clone(models), func(model string) bool { return !baseline.Is(model) })
	if len(baselines) == len(models) || !hasOtherBuyers(a, named) {
		return append([]string{""}, baselines...)
	}
	return models
}

func isOutsideBuyer(a outside.Agent) bool { return a.Role == agent.Buyer }

func hasOtherBuyers(a *config.Agora, named []outside.Agent) bool {
	return slices.ContainsFunc(a.Agents, func(who *agent.Definition) bool {
		return isBuyer(who) && !hasAgent(named, who.Name)
	})
}

// label is what reports call the cell's buyers.
func (c *cell) label() string {
	switch {
	case !slices.ContainsFunc(c.outside, isOutsideBuyer):
		return cmp.Or(c.model, ownModels)
	case hasOtherBuyers(c.agora, c.outside):
		return outsideBuyers + " + " + cmp.Or(c.model, ownModels)
	}
	return outsideBuyers
}

// seat sorts out the agents that have a command, and returns the overrides for that. A baseline takes the place
// of outside buyers too, since it is there to be compared with them.
func (c *cell) seat() (overrides []config.Override) {
	for _, who := range c.named {
		remote := !isOutsideBuyer(who) || !baseline.Is(c.model)
		if remote {
			c.outside = append(c.outside, who)
		}
		overrides = append(overrides, setRemote(who, remote))
	}
	return overrides
}

func describe(agoraName, model, variant string) string {
	return strings.TrimSuffix(agoraName+", "+model+", "+variant, ", ")
}

func (c *cell) load(source *config.Workspace, name string, more ...config.Override) (err error) {
	c.outside = nil
	c.files, err = source.Vary(name, slices.Concat(c.variant.Overrides, c.seat(), more))
	if err != nil {
		return err
	}
	workspace, err := readFiles(source, c.files, c.model)
	if err != nil {
		return err
	}
	// An error that an override has caused must not pass for want of a user.
	if len(workspace.ModelProblems) > len(source.ModelProblems) {
		return workspace.ModelProblems
	}
	run := Run{Agora: name, Choice: Choice{Model: c.model}}
	run.admit(c.outside, outside.Limits{})
	c.agora, c.options, err = run.Check(workspace)
	if err != nil {
		return err
	}
	if clock := LendClock(c.agora); clock != nil {
		return c.load(source, name, clock...)
	}
	if absent := run.Absent(c.agora); len(absent) > 0 {
		return fmt.Errorf("%s is remote and has no command, so the results would leave it out: add --agent '%[1]s=COMMAND'",
			absent[0])
	}
	c.models = map[string]llm.Config{}
	for _, who := range c.agora.Agents {
		if !baseline.NeedsNoModel(who.Model) && !who.Remote {
			c.models[who.Model] = workspace.Models[who.Model]
			if who.Mandate.ConfirmGoals {
				return fmt.Errorf(`nobody would confirm the goals of %s: set the override "buyers.confirmGoals" to false`, who.Name)
			}
		}
	}
	for _, name := range scriptModels(c.agora) {
		if model, named := workspace.Models[name]; named {
			c.models[name] = model
		}
	}
	maps.Copy(c.models, c.options.Models)
	c.name, err = c.identity()
	return err
}

// readFiles loads files that were made from source.
func readFiles(source *config.Workspace, files config.Files, buyerModel string) (_ *config.Workspace, err error) {
	dir, err := os.MkdirTemp("", "agora-cell-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := files.WriteTo(dir); err != nil {
		return nil, err
	}
	workspace, err := config.Load(dir, buyerModel)
	if err == nil && len(workspace.ModelProblems) > 0 && len(workspace.ModelProblems) <= len(source.ModelProblems) {
		// The copy of models.JSON is masked and laid out anew, so only the original shows the user what to fix.
		workspace.ModelProblems = source.ModelProblems
	}
	return workspace, err
}

var unfitForFolders = regexp.MustCompile(`[^a-z0-9_]+`)

func (c *cell) identity() (string, error) {
	models := maps.Clone(c.models)
	for name, m := range models {
		// Correcting how a model is reached must not begin its runs anew.
		m.BaseURL, m.APIKeyEnv, m.Timeout, m.Retries, m.MaxInFlight = "", "", 0, nil, 0
		m.Headers = nil
		models[name] = m
	}
	parts := []any{c.files.AgoraDigest(), c.model, c.variant, models}
	if len(c.named) > 0 {
		parts = append(parts, c.named)
	}
	data, err := json.Marshal(parts)
	model := cmp.Or(c.model, "own")
	if slices.ContainsFunc(c.outside, isOutsideBuyer) {
		model = outsideBuyers
	}
	model = unfitForFolders.ReplaceAllString(strings.ToLower(model), "-")
	return fmt.Sprintf("%.40s-%.24s-%.6x", agora.ID(c.agora.Name), model, sha256.Sum256(data)), err
}
