package main

import (
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mcp"
	"github.com/agora/agora/internal/wording"
)

type mcpCommand struct {
	Agora string `arg:"" help:"The agora."`
	Agent string `arg:"" help:"The agent to act as: a buyer with an agent file, or a seller."`

	URL   string `name:"url" placeholder:"URL" help:"Connect to a running server, such as http://127.0.0.1:8080. By default this process runs the market itself."`
	Token string `env:"AGORA_AGENT_TOKEN" placeholder:"TOKEN" help:"The agent's token, for --url. Prefer the variable, because other users can see flags."`
	Again bool   `help:"Reset a simulated agora if the agent's mission has ended, to play it again."`
	HTTP  string `name:"http" env:"AGORA_MCP_HTTP" placeholder:"ADDR" help:"Also serve the dashboard and REST at this address, to watch and approve purchases."`
}

func (c *mcpCommand) Run(in *invocation) error {
	if err := errors.Join(agora.CheckName(c.Agora), agora.CheckName(c.Agent)); err != nil {
		return err
	}
	if c.URL == "" {
		return c.host(in)
	}
	if c.Again || c.HTTP != "" {
		return usagef("--again and --http cannot be used with --url, because the market then runs in another process")
	}
	route, err := mcp.RouteAt(c.URL, c.Agora, c.Agent)
	if err != nil {
		return usagef("--url: %w", err)
	}
	relay, err := mcp.Relay(in.ctx, mcp.Endpoint{URL: route, Token: strings.TrimSpace(c.Token)})
	switch {
	case agora.CodeOf(err) == "unauthorized" && c.Token == "":
		return usagef("the server needs a token: set AGORA_AGENT_TOKEN to what "+
			"`%s token create --role agent --agora %s --agent %s` prints", program, wording.ShellWord(c.Agora),
			wording.ShellWord(c.Agent))
	case err != nil:
		return err
	}
	return speakMCP(in, relay)
}

// speakMCP serves standard input and output until the client closes them, or a signal comes.
func speakMCP(in *invocation, relay *sdk.Server) error {
	in.note("Speaking MCP on standard input and output.")
	if err := relay.Run(in.ctx, &sdk.StdioTransport{}); err != nil && in.ctx.Err() == nil {
		return fmt.Errorf("the MCP session has failed: %w", err)
	}
	return nil
}
