package main

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/magentic"
	"github.com/agora/agora/internal/wording"
)

type importMagenticCommand struct {
	Source   string `arg:"" help:"The data set's folder, which contains businesses/ and customers/."`
	Name     string `required:"" placeholder:"AGORA" help:"The name of the new agora."`
	NoFloors bool   `help:"Leave out min_price_factor, so that no seller haggles."`
}

func (c *importMagenticCommand) Run(in *invocation) error {
	if err := agora.CheckName(c.Name); err != nil {
		return usagef("--name: %w", err)
	}
	data, err := magentic.Read(c.Source)
	if err != nil {
		return usagef("nothing was imported:\n%w", err)
	}
	if err := in.keepExamples(""); err != nil {
		return err
	}
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return usageError{err}
	}
	conversion := data.Convert(!c.NoFloors)
	folder, err := conversion.WriteTo(workspace, in.dir, c.Name)
	if err != nil {
		return usagef("nothing was imported:\n%w", err)
	}
	for _, note := range conversion.Notes {
		in.note("%s", note)
	}
	if conversion.Renamed > 0 {
		in.note("%s had to be changed to be valid in Agora.", wording.Count(conversion.Renamed, "name"))
	}
	in.print("%s: %s and %s in %s", c.Name, wording.Count(conversion.Buyers, "buyer"),
		wording.Count(conversion.Sellers, "seller"), folder)
	return nil
}
