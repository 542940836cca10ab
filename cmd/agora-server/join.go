package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/join"
	"github.com/agora/agora/llm"
)

type joinCommand struct {
	Agora string `arg:"" help:"The agora."`
	Agent string `arg:"" help:"The agent to run. It needs a file in the agora's agents folder."`

	Broker    brokerFlags  `embed:""`
	Flags     modelFlags   `embed:""`
	Planner   plannerFlags `embed:""`
	Tools     toolFlags    `embed:""`
	SalesFile string       `placeholder:"FILE" help:"Where a seller records its sales (default: in the conversations folder)."`
	Restock   bool         `help:"Make a seller forget its sales and start again with its full stock."`
	ReadyFile string       `placeholder:"FILE" help:"Create this file once a seller has registered, for health checks."`
}

func (c *joinCommand) Run(in *invocation) error {
	options, err := c.options(in)
	if err != nil {
		return err
	}
	workshop, err := c.Tools.workshop(in)
	if err != nil {
		return err
	}
	defer workshop.Close()
	options.Bench = workshop.Bench(options.Agora.Name, options.Agent.Name)
	if options.Agent.Role == agent.Seller {
		return c.sell(in, options)
	}
	outcome, err := join.Buy(in.ctx, options)
	switch {
	case err == nil:
		printOutcome(in, outcome)
	case in.ctx.Err() != nil:
		err = errors.New("interrupted before the mission ended; run the same command again to continue")
	}
	return err
}

func (c *joinCommand) sell(in *invocation, options join.Options) error {
	if c.ReadyFile != "" {
		// One that a killed process left would say that this one is ready.
		_ = os.Remove(c.ReadyFile)
		defer os.Remove(c.ReadyFile)
		options.Registered = func() error { return os.WriteFile(c.ReadyFile, nil, 0o600) }
	}
	return join.Sell(in.ctx, options)
}

func printOutcome(in *invocation, o join.Outcome) {
	if o.Closed != "" {
		in.print("%s: the market says %q", o.Agent, o.Closed)
	} else {
		in.print("%s: %s, %s", o.Agent, o.State, o.Reason)
	}
	for _, r := range o.Receipts {
		in.print("  %s  %s from %s for %s", r.ID, agora.ListItems(r.Items), r.Seller, r.Total)
	}
	if o.Closed == "" || len(o.Receipts) > 0 {
		in.print("  %s spent of %s", o.Spent, o.Budget)
	}
}

func (c *joinCommand) options(in *invocation) (o join.Options, err error) {
	workspace, err := in.load(in.dir, c.Flags.Model)
	if err != nil {
		return o, err
	}
	o.Agora, o.Agent, err = c.find(workspace)
	if err != nil {
		return o, err
	}
	if err := c.Planner.applyTo(in, o.Agent); err != nil {
		return o, err
	}
	o.Confirm = in.confirmer()
	o.Model, err = c.model(workspace, o.Agent.Model)
	if err != nil {
		return o, err
	}
	o.Models = func(name string) (*llm.Model, error) { return llm.New(workspace.Models[name]) }
	id := agora.ID(o.Agent.Name)
	o.SalesFile = cmp.Or(c.SalesFile, filepath.Join(in.dir, "conversations", ".sales", agora.ID(o.Agora.Name), id+".json"))
	o.Restock, o.Logger = c.Restock, in.log.With("agent", o.Agent.Name)
	o.Client, err = c.client(o.Agora.Name, id)
	return o, err
}

func (c *joinCommand) client(agoraName, agentID string) (*mqtt.ClientOptions, error) {
	if c.Broker.Broker == "" {
		return nil, usagef("join needs a --broker, such as tcp://127.0.0.1:1883")
	}
	broker, err := c.Broker.options()
	if err != nil {
		return nil, err
	}
	broker.Username = cmp.Or(broker.Username, agentID)
	return broker.ClientOptions(join.ClientID(agoraName, agentID))
}

// find returns the agent with the model that the flags give it, whatever its role.
func (c *joinCommand) find(workspace *config.Workspace) (*config.Agora, *agent.Definition, error) {
	a, who, err := findAgent(workspace, c.Agora, c.Agent)
	if err != nil {
		return nil, nil, err
	}
	own := *who
	own.Model = cmp.Or(c.Flags.Model, who.Model)
	return a, &own, nil
}

// model returns nil for a built-in agent.
func (c *joinCommand) model(workspace *config.Workspace, name string) (*llm.Model, error) {
	flags := c.Flags
	flags.Model = name
	options, err := flags.options(workspace)
	if err != nil || name == agent.Builtin {
		return nil, err
	}
	return llm.New(options.Models[name])
}
