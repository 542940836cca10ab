package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/wording"
	"github.com/agora/agora/llm"
)

type validateCommand struct {
	Models bool `help:"Also make one small test call to each model in models.JSON, or to --model."`

	Flags modelFlags `embed:""`
	Tools toolFlags  `embed:""`
}

func (c *validateCommand) Run(in *invocation) error {
	workspace, err := in.load(in.dir, c.Flags.Model)
	if err != nil {
		return err
	}
	for _, a := range workspace.Agoras {
		if len(a.Problems) == 0 {
			in.print("%s: ok (%s, %s)", a.Name, wording.Count(len(a.Agents), "agent"),
				wording.Count(len(a.Flow.Spec().States), "state"))
			printPriceLists(in, a)
			noteUnlistedGoals(in, a)
			for _, warning := range slices.Concat(a.PromptWarnings(), a.ReputationWarnings(), a.AuctionWarnings()) {
				in.warn("%s.", warning)
			}
			for _, warning := range a.OwnerWarnings() {
				in.warn("%s", warning)
			}
		}
	}
	noteHiddenFiles(in, workspace.Agoras)
	if problems := workspace.Problems(); len(problems) > 0 {
		return usagef("the configurations have %s:\n%v", wording.Count(len(problems), "error"), problems)
	}
	if err := checkWebhooks(in, workspace.Agoras); err != nil {
		return err
	}
	if err := c.noteMissingInterpreters(in, workspace); err != nil {
		return err
	}
	options, err := c.Flags.options(workspace)
	switch {
	case err != nil:
		return err
	case c.Models && options.Models != nil:
		return checkModels(in, options.Models)
	case c.Models:
		return checkModels(in, workspace.Models)
	case len(workspace.Agoras) == 0:
		return errNoAgora
	}
	return nil
}

func printPriceLists(in *invocation, a *config.Agora) {
	for _, list := range a.PriceLists {
		in.print("  %s: %s", list.Seller, describePriceList(list))
		for _, note := range list.Notes {
			in.print("    %s", note)
		}
	}
}

// noteUnlistedGoals reports no error, since a seller may yet register or be put over REST.
func noteUnlistedGoals(in *invocation, a *config.Agora) {
	var listings []agora.Listing
	for _, who := range a.Agents {
		if who.Role == agent.Seller {
			listings = append(listings, who.Shop.Listing)
		}
	}
	directory := agora.NewDirectory(listings)
	for _, who := range a.Agents {
		for _, note := range exact.Unlisted(who.Mandate.Goals, directory) {
			in.warn("a goal of %s on %s cannot be met with the sellers' files: %s.", who.Name, a.Name, note)
		}
		for _, note := range exact.SharedSKUs(who.Mandate.Goals, directory) {
			in.warn("a goal of %s on %s may take the wrong goods: %s.", who.Name, a.Name, note)
		}
	}
	for _, note := range exact.UnusedMembers(a.Rules.Products, listings) {
		in.warn("a product on %s does not fit the sellers' files: %s.", a.Name, note)
	}
	for _, note := range exact.SharedProductSKUs(a.Rules.Products, directory) {
		in.warn("a product on %s may join the wrong goods: %s.", a.Name, note)
	}
}

// noteMissingInterpreters reports no error, since the server may run elsewhere.
func (c *validateCommand) noteMissingInterpreters(in *invocation, workspace *config.Workspace) error {
	needed := map[string]bool{}
	for _, a := range workspace.Agoras {
		for _, who := range a.Agents {
			uses := func(tool agent.Tool) bool { return who.Model != agent.Builtin && slices.Contains(who.Tools, tool) }
			needed["js"] = needed["js"] || uses(agent.Eval)
			needed["py"] = needed["py"] || uses(agent.Eval) || uses(agent.Compute) || who.Pricing != nil
		}
	}
	workshop, err := c.Tools.workshop(in)
	if err != nil {
		return err
	}
	defer workshop.Close()
	for _, language := range []string{"py", "js"} {
		if !needed[language] {
			continue
		}
		if err := workshop.Check(in.ctx, language); err != nil {
			in.note("Agents' %s code would be refused: %v.", language, err)
		}
	}
	return nil
}

func checkModels(in *invocation, models map[string]llm.Config) error {
	if len(models) == 0 {
		in.note("There are no models to try: name some in configurations/models.JSON, or pass --model.")
	}
	failed := 0
	for _, name := range slices.Sorted(maps.Keys(models)) {
		model, err := llm.New(models[name])
		if err == nil {
			err = model.Check(in.ctx)
			model.Close()
		}
		if err != nil {
			failed++
			in.print("model %s: %v", name, err)
			continue
		}
		in.print("model %s: ok", name)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed the test call", failed, wording.Count(len(models), "model"))
	}
	return nil
}
