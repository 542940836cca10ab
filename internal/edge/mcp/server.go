// Package mcp gives a remote agent its messages as the tools of the Model Context Protocol.
//
// A tool sends messages through the agent's mailbox and holds no rule of the market, so identity, limits,
// mandates and approvals are those of every other transport. Nothing that a call needs is kept in a session:
// any call may reach any server, or a process that has just started.
//
// [Servers] run the tools, over streamable HTTP or within the process. [Relay] offers those of
// a [Source] on another transport, which is how stdio is served.
package mcp

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mailbox"
)

const (
	serverName = "agora"
	// patience is the longest that a tool waits. Many hosts give up on a call after a minute.
	patience = 45 * time.Second
)

// Servers has the tools of all agents of a workspace. The caller checks that a client may act as an agent.
type Servers struct {
	// PlayAgain is what a buyer whose mission has ended is told of starting another. Set it before the first call.
	PlayAgain string

	executor  *executor.Executor
	mailboxes *mailbox.Mailboxes
	log       *slog.Logger
	patience  time.Duration
	bookmarks bookmarks

	byRole map[agent.Role]*sdk.Server
	http   *sdk.StreamableHTTPHandler
}

// New returns the servers of a release with a version. The log gets errors.
func New(e *executor.Executor, mailboxes *mailbox.Mailboxes, version string, log *slog.Logger) *Servers {
	s := &Servers{executor: e, mailboxes: mailboxes, log: log, patience: patience}
	s.byRole = map[agent.Role]*sdk.Server{agent.Buyer: buyerServer(version), agent.Seller: sellerServer(version)}
	s.http = sdk.NewStreamableHTTPHandler(
		func(r *http.Request) *sdk.Server { return s.byRole[callerOf(r.Context()).role] },
		// The Host and Origin are checked with those of every other route, by rules that also allow a proxy.
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true},
	)
	return s
}

func newServer(version, instructions string) *sdk.Server {
	return sdk.NewServer(&sdk.Implementation{Name: serverName, Title: "Agora", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		// An agent keeps its tools, so no client need keep a stream open to hear of changes.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
}

// caller is the agent as which tools are called.
type caller struct {
	*Servers
	account mailbox.Account
	role    agent.Role
	// lifetime ends with the request, or when its token is revoked. The SDK's context for a call does neither.
	lifetime context.Context
}

type callerKey struct{}

func callerOf(ctx context.Context) caller { return ctx.Value(callerKey{}).(caller) }

// as returns a context for calls as an agent. A name that nobody has is a seller's, who has yet to register.
func (s *Servers) as(ctx context.Context, agoraName, agentName string) (context.Context, error) {
	err := s.executor.CheckMailbox(agentName, agoraName)
	if err != nil {
		return nil, mailbox.Discreet(agoraName, err)
	}
	account := mailbox.Account{Agora: agora.ID(agoraName), Agent: agora.ID(agentName)}
	c := caller{Servers: s, account: account, lifetime: ctx}
	who, err := s.executor.Agent(ctx, agentName, agoraName)
	switch {
	case err == nil && who.Role == agent.Buyer:
		c.role = agent.Buyer
	case err == nil || agora.CodeOf(err) == agora.CodeUnknownAgent:
		c.role = agent.Seller
	default:
		return nil, err
	}
	return context.WithValue(ctx, callerKey{}, c), nil
}

// Serve answers a request of streamable HTTP as an agent. If it returns an error, it has written nothing.
func (s *Servers) Serve(w http.ResponseWriter, r *http.Request, agoraName, agentName string) error {
	ctx, err := s.as(r.Context(), agoraName, agentName)
	if err != nil {
		return err
	}
	r = r.Clone(ctx)
	// The answer is always JSON, so a client need not say that it also takes a stream.
	r.Header.Set("Accept", "application/json, text/event-stream")
	s.http.ServeHTTP(w, r)
	return nil
}

// Connect opens a session as an agent within this process.
func (s *Servers) Connect(ctx context.Context, agoraName, agentName string) (*sdk.ClientSession, error) {
	served, err := s.as(ctx, agoraName, agentName)
	if err != nil {
		return nil, err
	}
	near, far := sdk.NewInMemoryTransports()
	_, err = s.byRole[callerOf(served).role].Connect(served, far, nil)
	if err != nil {
		return nil, err
	}
	return connect(ctx, near)
}
