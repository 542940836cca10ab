package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agora"
)

// Endpoint is an agent's MCP route on a running server.
type Endpoint struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// Route returns the path at which a server has an agent's tools.
func Route(agoraName, agentName string) string {
	return fmt.Sprintf("/v1/agoras/%s/agents/%s/mcp",
		url.PathEscape(agora.ID(agoraName)), url.PathEscape(agora.ID(agentName)))
}

// RouteAt returns the URL of an agent's tools, given that of the server, of the agent or of the tools themselves.
func RouteAt(server, agoraName, agentName string) (string, error) {
	address, err := url.Parse(strings.TrimSpace(server))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", fmt.Errorf("%q is not an address such as http://127.0.0.1:8080", server)
	}
	prefix, rest, _ := strings.Cut(strings.TrimSuffix(address.Path, "/"), "/v1/agoras/")
	own := agora.ID(agoraName) + "/agents/" + agora.ID(agentName) + "/mcp/"
	if rest != "" && !strings.HasPrefix(own, agora.ID(rest)+"/") {
		return "", fmt.Errorf("%q is not the address of %s on %s: give the server's alone", server, agentName, agoraName)
	}
	base := url.URL{Scheme: address.Scheme, Host: address.Host, Path: prefix}
	return base.String() + Route(agoraName, agentName), nil
}

// Connect opens a session with the server. A refusal, such as that of the token, keeps its code.
func (e Endpoint) Connect(ctx context.Context) (*sdk.ClientSession, error) {
	requests := &bearer{token: e.Token}
	client := &http.Client{
		Transport: requests,
		// The token is for this address alone.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	transport := &sdk.StreamableClientTransport{Endpoint: e.URL, HTTPClient: client, DisableStandaloneSSE: true}
	session, err := connect(ctx, transport)
	if err == nil {
		return session, nil
	}
	if refused := requests.refused.Load(); refused != nil {
		return nil, refused
	}
	return nil, agora.Errorf(agora.CodeUnavailable, "no Agora server answers at %s: %v", e.URL, err)
}

func connect(ctx context.Context, transport sdk.Transport) (*sdk.ClientSession, error) {
	return sdk.NewClient(&sdk.Implementation{Name: serverName + "-relay", Version: "1"}, nil).Connect(ctx, transport, nil)
}

// bearer adds the token to requests. It keeps the server's refusal, of which the SDK reports only the status.
type bearer struct {
	token   string
	refused atomic.Pointer[agora.Error]
}

func (b *bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if b.token != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+b.token)
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil || response.Header.Get("Content-Type") != "application/problem+json" {
		return response, err
	}
	defer response.Body.Close()
	var problem struct {
		Code   agora.Code `json:"code"`
		Detail string     `json:"detail"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, agora.MaxMessage)).Decode(&problem); err != nil {
		return nil, err
	}
	refused := &agora.Error{Code: problem.Code, Text: problem.Detail}
	b.refused.Store(refused)
	return nil, refused
}
