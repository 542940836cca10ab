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
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/llm"
)

// ownModels is what reports call the model of buyers that each keep their own.
const ownModels = "as configured"

// cell is an agora with a model and a variant: all of a run but its seed.
type cell struct {
	model   string
	variant config.Variant
	files   config.Files
	agora   *config.Agora
	options executor.Options
	// models are those that its agents and scripts use.
	models map[string]llm.Config
	// name changes with whatever could change a run's outcome.
	name string
}

// cells checks every cell of the grid, so that no fault waits for its turn.
func cells(workspace *config.Workspace, grid *config.Experiment) (all []*cell, err error) {
	for _, name := range grid.Agoras {
		for _, model := range grid.Models {
			for _, variant := range grid.Variants {
				c := &cell{model: model, variant: variant}
				if err := c.load(workspace, name); err != nil {
					return nil, invalid("%s: %v", describe(name, cmp.Or(model, ownModels), variant.Label), err)
				}
				all = append(all, c)
			}
		}
	}
	return all, nil
}

func describe(agoraName, model, variant string) string {
	return strings.TrimSuffix(agoraName+", "+model+", "+variant, ", ")
}

func (c *cell) load(source *config.Workspace, name string) (err error) {
	if c.files, err = source.Vary(name, c.variant.Overrides); err != nil {
		return err
	}
	workspace, err := readFiles(c.files, c.model)
	if err != nil {
		return err
	}
	// A fault that an override has caused must not pass for want of a user.
	if len(workspace.ModelFaults) > len(source.ModelFaults) {
		return workspace.ModelFaults
	}
	run := Run{Agora: name, Choice: Choice{Model: c.model}}
	if c.agora, c.options, err = run.Check(workspace); err != nil {
		return err
	}
	c.models = map[string]llm.Config{}
	for _, who := range c.agora.Agents {
		if !baseline.NeedsNoModel(who.Model) && !who.Remote {
			c.models[who.Model] = workspace.Models[who.Model]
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

func readFiles(files config.Files, buyerModel string) (_ *config.Workspace, err error) {
	dir, err := os.MkdirTemp("", "agora-cell-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := files.WriteTo(dir); err != nil {
		return nil, err
	}
	return config.Load(dir, buyerModel)
}

var unfitForFolders = regexp.MustCompile(`[^a-z0-9_]+`)

func (c *cell) identity() (string, error) {
	models := maps.Clone(c.models)
	for name, m := range models {
		// Mending how a model is reached must not begin its runs anew.
		m.BaseURL, m.APIKeyEnv, m.Timeout, m.Retries, m.MaxInFlight = "", "", 0, nil, 0
		models[name] = m
	}
	data, err := json.Marshal([]any{c.files.AgoraDigest(), c.model, c.variant, models})
	model := unfitForFolders.ReplaceAllString(strings.ToLower(cmp.Or(c.model, "own")), "-")
	return fmt.Sprintf("%.40s-%.24s-%.6x", agora.ID(c.agora.Name), model, sha256.Sum256(data)), err
}
