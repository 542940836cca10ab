package main

import (
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/agora/agora/internal/access"
)

type tokenCommand struct {
	Create tokenCreateCommand `cmd:"" help:"Create a token. From then on, the server requires tokens."`
	List   tokenListCommand   `cmd:"" help:"List the tokens, without their secrets."`
	Revoke tokenRevokeCommand `cmd:"" help:"Revoke a token, and close the connections that use it."`
}

type tokenCreateCommand struct {
	Role  access.Role `required:"" placeholder:"ROLE" help:"What the token may do: admin, viewer, owner or agent."`
	Agora string      `placeholder:"NAME" help:"The agora that the token is for, with --role owner or agent."`
	Agent string      `placeholder:"NAME" help:"The agent that the token is for, with --role agent."`
	Owner string      `placeholder:"NAME" help:"The person whom the token is for, with --role owner."`
}

func (c *tokenCreateCommand) Run(in *invocation) error {
	if err := c.check(in); err != nil {
		return err
	}
	return in.withKeeper(func(keeper *access.Keeper) error {
		token, err := keeper.Create(in.ctx, c.Role, c.Agora, c.Agent+c.Owner)
		if err == nil {
			_, err = fmt.Fprintln(in.out, token)
		}
		return err
	})
}

type tokenListCommand struct{}

func (tokenListCommand) Run(in *invocation) error {
	tokens, err := in.tokens()
	if err != nil {
		return err
	}
	if len(tokens) == 0 {
		in.note("No token has been created here, so the server needs none and listens only on this machine.")
		return nil
	}
	table := tabwriter.NewWriter(in.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tROLE\tAGENT\tCREATED\tREVOKED")
	for _, t := range tokens {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			t.TokenID, t.Role, holderOf(t), timeOrDash(t.Created), timeOrDash(t.Revoked))
	}
	return table.Flush()
}

func holderOf(t access.Token) string {
	switch {
	case t.Role == access.Agent:
		return t.Agora + "/" + t.Agent
	case t.Role == access.Owner:
		return t.Agora + "/" + t.Owner
	case t.Environment:
		return "(" + adminTokenVariable + ")"
	}
	return "-"
}

func timeOrDash(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Format(time.RFC3339)
}

type tokenRevokeCommand struct {
	Token string `arg:"" name:"id-or-token" help:"An id that \"token list\" shows, or the token itself."`
}

func (c *tokenRevokeCommand) Run(in *invocation) error {
	if !in.place().Exists() {
		return usagef("there is no such token: none has been created in the folder %q", in.dir)
	}
	return in.withKeeper(func(keeper *access.Keeper) error {
		revoked, err := keeper.Revoke(in.ctx, c.Token)
		if err != nil {
			return err
		}
		in.note("The %s token %s is revoked.", revoked[0].Role, revoked[0].TokenID)
		for _, who := range revoked[1:] {
			in.note("So is %s, which it had created for %s.", who.TokenID, who.Agent)
		}
		return nil
	})
}

// adminTokenVariable has no flag, which would show the secret in the list of processes.
const adminTokenVariable = "AGORA_TOKEN"

func (in *invocation) tokens() (tokens []access.Token, err error) {
	if !in.place().Exists() {
		return nil, nil
	}
	err = in.withKeeper(func(keeper *access.Keeper) (err error) {
		tokens, err = keeper.List(in.ctx)
		return err
	})
	return tokens, err
}

func (in *invocation) withKeeper(use func(*access.Keeper) error) error {
	keeper, err := access.Open(in.ctx, in.place(), "")
	if err != nil {
		return err
	}
	return errors.Join(use(keeper), keeper.Close())
}
