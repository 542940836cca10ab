package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Source is where an agent's tools run: in this process, or behind an [Endpoint].
type Source interface {
	Connect(ctx context.Context) (*sdk.ClientSession, error)
}

// Relay returns a server with the tools of a source, for a transport such as stdio. Each call
// gets a session of its own, so the source may restart or move between two calls.
func Relay(ctx context.Context, source Source) (*sdk.Server, error) {
	session, err := source.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	greeting := session.InitializeResult()
	var version string
	if greeting.ServerInfo != nil {
		version = greeting.ServerInfo.Version
	}
	server := newServer(version, greeting.Instructions)
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		server.AddTool(tool, func(call context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			call, stop := within(call, ctx)
			defer stop()
			result, err := forward(call, source, request.Params)
			if err != nil {
				return refuse("", err), nil
			}
			return result, nil
		})
	}
	return server, nil
}

func forward(ctx context.Context, source Source, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	session, err := source.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	params := &sdk.CallToolParams{Name: call.Name}
	if len(call.Arguments) > 0 {
		params.Arguments = call.Arguments
	}
	result, err := session.CallTool(ctx, params)
	if err != nil {
		return nil, err
	}
	// The other fields belong to the protocol's version, which may differ on the two sides.
	return &sdk.CallToolResult{
		Content: result.Content, StructuredContent: result.StructuredContent, IsError: result.IsError,
	}, nil
}

// within returns a context that also ends with another.
func within(ctx, outer context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(outer, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
