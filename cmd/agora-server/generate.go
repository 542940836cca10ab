package main

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/generate"
	"github.com/agora/agora/internal/mind/trader"
	"github.com/agora/agora/internal/wording"
)

type generateCommand struct {
	Agora   string `arg:"" help:"The name of the new agora."`
	Buyers  int    `required:"" placeholder:"N" help:"How many buyers there are. Each wants one unit."`
	Sellers int    `required:"" placeholder:"N" help:"How many sellers there are."`
	Values  string `required:"" placeholder:"LOW..HIGH" help:"The range of buyers' values, such as 0.75..3.25."`
	Costs   string `required:"" placeholder:"LOW..HIGH" help:"The range of sellers' costs."`

	Mechanism string `default:"double" enum:"double,first-price,second-price,english,reverse,posted" help:"How prices are set: double, first-price, second-price, english, reverse or posted."`
	Strategy  string `default:"" enum:",truthful,zic,zip,undercut" help:"How agents choose prices: truthful, zic or zip in an auction, or undercut with posted prices."`
	Periods   *int   `placeholder:"N" help:"How many trading periods there are."`
	Stock     int64  `default:"1" placeholder:"N" help:"How many units each seller has in a period (default 1)."`
	Even      bool   `help:"Space the values and costs evenly, instead of drawing them at random."`
	Seed      int64  `placeholder:"N" help:"The random seed for the values and costs (default 0)."`
}

func (c *generateCommand) Run(in *invocation) error {
	market, err := c.market()
	if err != nil {
		return err
	}
	if err := in.keepExamples(""); err != nil {
		return err
	}
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return usageError{err}
	}
	folder, err := workspace.AddAgora(in.dir, c.Agora, config.NewAgora{Files: market.Files()})
	if err != nil {
		return usagef("nothing was written:\n%w", err)
	}
	buyers, sellers := wording.Count(c.Buyers, "buyer"), wording.Count(c.Sellers, "seller")
	in.print("%s: %s and %s in %s", c.Agora, buyers, sellers, folder)
	return nil
}

func (c *generateCommand) market() (m generate.Market, err error) {
	m = generate.Market{
		Buyers: c.Buyers, Sellers: c.Sellers, Even: c.Even, Seed: c.Seed, Stock: c.Stock,
		Mechanism: c.Mechanism, Strategy: trader.Strategy(c.Strategy),
	}
	if err := agora.CheckName(c.Agora); err != nil {
		return m, usageError{err}
	}
	switch {
	case c.Buyers < 1 || c.Buyers > generate.MaxAgents:
		return m, usagef("--buyers: write a number from 1 to %d", generate.MaxAgents)
	case c.Sellers < 1 || c.Sellers > generate.MaxAgents:
		return m, usagef("--sellers: write a number from 1 to %d", generate.MaxAgents)
	case c.Stock < 1 || c.Stock > agora.MaxQuantity:
		return m, usagef("--stock: write a number from 1 to %d", agora.MaxQuantity)
	case c.Periods != nil && (*c.Periods < 1 || *c.Periods > config.MaxPeriods):
		return m, usagef("--periods: write a number from 1 to %d", config.MaxPeriods)
	case c.Periods != nil:
		m.Periods = *c.Periods
	}
	m.Values, err = generate.ParseRange(c.Values)
	if err != nil {
		return m, usagef("--values: %w", err)
	}
	m.Costs, err = generate.ParseRange(c.Costs)
	if err != nil {
		return m, usagef("--costs: %w", err)
	}
	if err := m.Check(); err != nil {
		return m, usagef("--strategy: %w", err)
	}
	return m, nil
}
