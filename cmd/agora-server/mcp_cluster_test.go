//go:build unix

package main

import (
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func (s *server) toolsOf(agent string) assistant {
	s.t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: s.http + heraklion + "/agents/" + agent + "/mcp"}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).
		Connect(s.t.Context(), transport, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = session.Close() })
	return assistant{t: s.t, ClientSession: session}
}

func TestAnyServerTakesAnyToolCall(t *testing.T) {
	database := pgtest.Start(t).NewDatabase()
	start := func() *server {
		w := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"remote": true}`)
		return serve(t, w.Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`).Dir, "--database", database)
	}
	one, two := start(), start()
	one.toolsOf("nikos").call("register", `{"catalog": [{"item": "black olives"}]}`)

	asked, xenos := make(chan toolResult, 1), one.toolsOf("xenos")
	go func() {
		defer close(asked)
		asked <- xenos.call("get_offers", `{"items": [%s], "seller": "nikos"}`, someOlives)
	}()
	question := two.toolsOf("nikos").call("questions", `{"wait": 45}`).Questions[0]
	two.toolsOf("nikos").call("make_offer", `{"replyTo": %q, "offers": [{"items": [%s], "total": 1.1}]}`,
		question.ID, someOlives)
	equal(t, "the questions that are still open", len(one.toolsOf("nikos").call("questions", `{"wait": 0}`).Questions), 0)

	buy := fmt.Sprintf(`{"offerId": %q}`, (<-asked).Offers[0].ID)
	for _, s := range []*server{two, one} {
		equal(t, "the receipt", s.toolsOf("xenos").call("buy", "%s", buy).Receipts[0].ID, "r1")
	}
	equal(t, "what is spent", xenos.call("status", "{}").Spent, "1.10")
}
