package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agora"
)

// effect is what a tool does to the market. Hosts go by it when they decide whether to ask their user.
type effect int

const (
	reads effect = iota
	// adds says something, and takes nothing away.
	adds
	// commits cannot be taken back, and changes nothing more when it is repeated.
	commits
	// pays cannot be taken back, and pays again when it is repeated.
	pays
)

type tool struct {
	name, title, description string
	effect                   effect
}

func (t tool) annotations() *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{
		Title: t.title, ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect >= commits),
		IdempotentHint: t.effect == reads || t.effect == commits, OpenWorldHint: new(true),
	}
}

// addTool is like the SDK's AddTool, which would pass numbers through a float64 and give no code to its refusals.
func addTool[In, Out any](server *sdk.Server, t tool, run func(caller, context.Context, In) (Out, error)) {
	schema := argumentSchema[In]()
	declared := &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description, Annotations: t.annotations(),
		InputSchema: schema, OutputSchema: resultSchema[Out](),
	}
	server.AddTool(declared, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		c := callerOf(ctx)
		return c.call(ctx, t.name, func(ctx context.Context) (any, error) {
			var in In
			if err := readArguments(request.Params.Arguments, schema, &in); err != nil {
				return nil, err
			}
			return run(c, ctx, in)
		}), nil
	})
}

// call makes a result of what a tool returns. It also catches a panic, since the SDK
// runs tools in goroutines of its own, where one would end the server.
func (c caller) call(
	ctx context.Context, name string, run func(context.Context) (any, error),
) (result *sdk.CallToolResult) {
	ctx, stop := within(ctx, c.lifetime)
	defer stop()
	defer func() {
		if cause := recover(); cause != nil {
			result = c.internalError(name, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	out, err := run(ctx)
	switch {
	case ctx.Err() != nil:
		return refuse(c.role, fmt.Errorf("the call was cut off: %w", cmp.Or(context.Cause(c.lifetime), ctx.Err())))
	case agora.CodeOf(err) != "":
		return refuse(c.role, err)
	case err != nil:
		return c.internalError(name, err)
	}
	structured := encode(out)
	// Many hosts show a model only the text.
	text := &sdk.TextContent{Text: string(structured)}
	return &sdk.CallToolResult{StructuredContent: structured, Content: []sdk.Content{text}}
}

func (c caller) internalError(name string, err error) *sdk.CallToolResult {
	c.log.Error("a tool failed", "tool", name, "agora", c.account.Agora, "agent", c.account.Agent, "error", err)
	return refuse(c.role, errors.New("the server had an internal error: see its log"))
}

// send sends a message with the fields of a struct, and returns its replies. An ERROR becomes the error.
func (c caller) send(ctx context.Context, action agora.Action, fields any) ([]agora.Message, error) {
	var message map[string]json.RawMessage
	if err := json.Unmarshal(encode(fields), &message); err != nil {
		return nil, err
	}
	message["id"], message["action"] = encode("mcp-"+rand.Text()), encode(action)
	replies, err := c.mailboxes.Send(ctx, c.account.Agora, c.account.Agent, encode(message))
	switch {
	case err != nil:
		return nil, err
	case len(replies) > 0 && replies[0].Action == agora.ActionError:
		return nil, &agora.Error{Code: replies[0].Code, Text: replies[0].Text}
	}
	return replies, nil
}

// ask is send for a message with at most one reply.
func (c caller) ask(ctx context.Context, action agora.Action, fields any) (agora.Message, error) {
	replies, err := c.send(ctx, action, fields)
	if len(replies) == 0 {
		return agora.Message{}, err
	}
	return replies[0], nil
}

// await is ask for a reply that may take long. It gives up after the patience, and the message then stays in effect.
func (c caller) await(ctx context.Context, action agora.Action, fields any) (_ agora.Message, answered bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, c.patience)
	defer cancel()
	answer, err := c.ask(ctx, action, fields)
	if errors.Is(err, context.DeadlineExceeded) {
		return answer, false, nil
	}
	return answer, true, err
}

// none is the arguments of a tool, or the fields of a message, that has none.
type none struct{}

// guidance is the part of a result that this server has written for the model.
type guidance struct {
	Notice string `json:"notice,omitempty" jsonschema:"Which fields other agents have written."`
	Next   string `json:"next,omitempty" jsonschema:"What to do next."`
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
