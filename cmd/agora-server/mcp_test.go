package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

// assistant is a desktop host that has started the mcp command.
type assistant struct {
	t *testing.T
	*sdk.ClientSession
	cmd *exec.Cmd
}

type toolResult struct {
	Code, Next, State, Spent, ApprovalID string
	Offers                               []agora.Offer
	Questions                            []agora.Message
	Receipts                             []agora.Receipt
}

func assist(t *testing.T, dir string, args ...string) assistant {
	t.Helper()
	return startAssistant(t, command(t, dir, append([]string{"mcp", "heraklion", "Xenos"}, args...)...))
}

func startAssistant(t *testing.T, cmd *exec.Cmd) assistant {
	t.Helper()
	if cmd.Stderr == nil {
		cmd.Stderr = t.Output()
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: cmd, TerminateDuration: patience}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return assistant{t, session, cmd}
}

func (a assistant) call(tool, format string, args ...any) (r toolResult) {
	a.t.Helper()
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))}
	result, err := a.CallTool(a.t.Context(), params)
	if err == nil {
		err = json.Unmarshal([]byte(result.Content[0].(*sdk.TextContent).Text), &r)
	}
	if err != nil {
		a.t.Fatal(err)
	}
	equal(a.t, "isError", result.IsError, r.Code != "")
	return r
}

func (a assistant) buy(item string) toolResult {
	a.t.Helper()
	asked := a.call("get_offers", `{"items": [%s]}`, item)
	if len(asked.Offers) != 1 {
		a.t.Fatalf("for %s there is %+v", item, asked)
	}
	return a.call("buy", `{"offerId": %q}`, asked.Offers[0].ID)
}

func (a assistant) quit() {
	a.t.Helper()
	if err := a.Close(); err != nil {
		a.t.Fatalf("the command has ended with %v", err)
	}
}

const (
	someOlives = `{"item": "black olives", "quantity": 4}`
	aTicket    = `{"item": "Shakira concert ticket", "variant": "back row"}`
	someDrinks = `{"item": "red bull", "quantity": 3}`
)

func TestAnAssistantPlaysTheStoryAcrossRestarts(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := assist(t, dir)
	receipt := first.buy(someOlives).Receipts[0]
	second := assist(t, dir)
	equal(t, "what two at once have spent", second.buy(aTicket).Receipts[0].ID, "r2")
	equal(t, "what the first sees", first.call("status", "{}").Spent, "12.00")

	_ = first.cmd.Process.Kill()
	_ = first.Close()
	equal(t, "the repeat's receipt", second.call("buy", `{"offerId": %q}`, receipt.OfferID).Receipts[0].ID, receipt.ID)
	second.quit()

	// A mission that has not ended goes on, whatever the flag says.
	third := assist(t, dir, "--again")
	third.call("wait", `{"until": "2024-05-22"}`)
	next := third.buy(someDrinks).Next
	if !strings.Contains(next, "success, with 19.50") || !strings.Contains(next, "--again") {
		t.Errorf("the story ends with %q", next)
	}
	third.quit()
	fourth := assist(t, dir)
	equal(t, "the state after a restart", fourth.call("status", "{}").State, "success")
	fourth.quit()
	equal(t, "what a new game has spent", assist(t, dir, "--again").call("status", "{}").Spent, "0.00")
}

func TestAFolderThatCannotKeepTheMarketGivesWayToTheCache(t *testing.T) {
	t.Parallel()
	dir, home := t.TempDir(), t.TempDir()
	// Permissions would not stop root, but a file in the folder's place does.
	if err := os.WriteFile(filepath.Join(dir, "conversations"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	start := func() assistant {
		cmd := command(t, dir, "mcp", "heraklion", "Xenos")
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home)
		return startAssistant(t, cmd)
	}
	first := start()
	first.buy(someOlives)
	first.quit()
	equal(t, "what is spent after a restart", start().call("status", "{}").Spent, "2.00")
}

func TestOnlyPeersGetIntoTheSharedPort(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	assist(t, dir)
	var peer struct{ URL string }
	if err := json.Unmarshal([]byte(readText(t, filepath.Join(store.DataDir(dir), "mcp.json"))), &peer); err != nil {
		t.Fatal(err)
	}
	port := &server{t: t, http: peer.URL, client: http.DefaultClient}
	status, _, _ := port.send("POST " + heraklion + `/agents/xenos/mcp {"jsonrpc":"2.0","id":1,"method":"ping"}`)
	equal(t, "the status without the token", status, http.StatusUnauthorized)
}

func TestAPersonApprovesOnTheAssistantsPage(t *testing.T) {
	t.Parallel()
	dir := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"approval": "true"}`).Dir
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := command(t, dir, "mcp", "heraklion", "Xenos", "--http", "127.0.0.1:0")
	cmd.Stderr = log
	xenos := startAssistant(t, cmd)
	equal(t, "the approval", xenos.buy(someOlives).ApprovalID, "a1")
	page := &server{t: t, client: http.DefaultClient}
	page.http = regexp.MustCompile(`Page +(\S+)`).FindStringSubmatch(readText(t, log.Name()))[1]
	page.call(200, "POST "+heraklion+`/approvals/a1 {"approve": true}`)
	equal(t, "the receipts", len(xenos.call("wait", `{"approvalId": "a1"}`).Receipts), 1)
	xenos.quit()
}

func TestTheCommandIsAClientOfAServer(t *testing.T) {
	t.Parallel()
	dir := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"remote": true}`).Dir
	tokenOf := func(agent string) string {
		out, err := command(t, dir, "token", "create", "--role", "agent", "--agora", "heraklion", "--agent", agent).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	own, other := tokenOf("xenos"), tokenOf("nikos")
	s := serve(t, dir)
	if !strings.Contains(s.greeting, "MCP   "+s.http+"/v1/agoras/{agora}/agents/{agent}/mcp") {
		t.Errorf("the greeting is %s", s.greeting)
	}
	mcp := func(args ...string) *background {
		return launch(t, command(t, dir, append([]string{"mcp", "heraklion", "Xenos"}, args...)...))
	}
	mcp().awaitExit(exitUnfinished, "--url")
	mcp("--url", s.http).awaitExit(exitUsage, "AGORA_AGENT_TOKEN")
	mcp("--url", s.http, "--token", other).awaitExit(exitUnfinished, "agents/nikos")

	cmd := command(t, t.TempDir(), "mcp", "heraklion", "Xenos", "--url", s.http)
	cmd.Env = append(os.Environ(), "AGORA_AGENT_TOKEN="+own)
	xenos := startAssistant(t, cmd)
	equal(t, "the total", xenos.buy(someOlives).Receipts[0].Total.String(), "2.00")
	exact := xenos.call("negotiate", `{"offerId": "o1", "total": 1.00000000000000000001}`)
	equal(t, "the refusal of a number that a float64 would round", exact.Code, "invalid")
	s.stop()
	equal(t, "the code without a server", xenos.call("status", "{}").Code, "unavailable")
}
