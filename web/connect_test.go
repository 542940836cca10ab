package web_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/broker"
	"github.com/agora/agora/internal/edge/httpapi"
	"github.com/agora/agora/internal/edge/mqttapi"
	"github.com/agora/agora/internal/testing/worktest"
)

// announceBroker tells the page of the site's broker, and starts the embedded one if it has none.
func (s *site) announceBroker() {
	s.t.Helper()
	announced := httpapi.Broker{URL: s.broker}
	if s.broker == "" {
		quiet := slog.New(slog.DiscardHandler)
		embedded, err := broker.Start(broker.Options{
			Addr: "127.0.0.1:0", StoreDir: s.t.TempDir(), Logger: quiet, Access: s.tokens,
		})
		must(s.t, err)
		s.t.Cleanup(embedded.Close)
		options := mqttapi.Options{Logger: quiet}
		options.Broker, options.Username, options.Password, options.TLS = embedded.Client()
		bridge, err := mqttapi.Connect(s.t.Context(), s.Executor, options)
		must(s.t, err)
		s.t.Cleanup(bridge.Close)
		announced = httpapi.Broker{URL: "tcp://" + embedded.Addr(), Embedded: true}
	}
	s.handler.Store(new(httpapi.New(s.Executor, httpapi.Options{Access: s.tokens, Broker: announced})))
}

// snippet returns the text that a button named "Copy …" copies.
func (p tab) snippet(name string) string {
	p.t.Helper()
	const button = `document.querySelector('[aria-label="Copy ' + %s + '"]')`
	p.until(button, name)
	return evaluate[string](p, button+`.previousSibling.textContent`, name)
}

// running is a snippet that is being run.
type running struct {
	t     testing.TB
	lines chan string
}

func runSnippet(t testing.TB, interpreter, text string) running {
	t.Helper()
	if interpreter == "sh" {
		text = "exec " + text // so that the end of the test ends the command itself
	}
	command := exec.CommandContext(t.Context(), interpreter, "-c", text)
	command.Env = append(os.Environ(), "PYTHONPATH=../python/src", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1")
	output, err := command.StdoutPipe()
	must(t, err)
	command.Stderr = command.Stdout
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	r := running{t, make(chan string, 1000)}
	go func() {
		defer close(r.lines)
		for lines := bufio.NewScanner(output); lines.Scan() && len(r.lines) < cap(r.lines); {
			r.lines <- lines.Text()
		}
	}()
	return r
}

func (r running) prints(text string) {
	r.t.Helper()
	var printed []string
	for timeout := time.After(patience); ; {
		select {
		case line, open := <-r.lines:
			if strings.Contains(line, text) {
				return
			}
			printed = append(printed, line)
			if open {
				continue
			}
		case <-timeout:
		}
		r.t.Fatalf("the snippet has not printed %q, but:\n%s", text, strings.Join(printed, "\n"))
	}
}

type headers map[string]string

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// callTool does what an assistant does with an MCP configuration.
func callTool(t *testing.T, configuration, tool string) (string, error) {
	var file struct {
		MCPServers map[string]struct {
			URL     string
			Headers headers
		}
	}
	must(t, json.Unmarshal([]byte(configuration), &file))
	server := file.MCPServers["agora"]
	client := &http.Client{Transport: server.Headers}
	transport := &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool})
	if err != nil {
		return "", err
	}
	return result.Content[0].(*sdk.TextContent).Text, nil
}

func TestEverySnippetWorksAsThePageShowsIt(t *testing.T) {
	for _, program := range []string{"python3", "mosquitto_rr", "mosquitto_sub"} {
		findBrowser(t, program)
	}
	s := serve(t, worktest.Heraklion(t).Dir)
	s.announceBroker()
	p := s.open(heraklion)
	p.press("Connect an agent")
	p.fill("[name=name]", "xenos")
	p.fill("[name=budget]", "7,50")
	p.fill("[name=item]", "black olives")
	p.fill("[name=quantity]", "4")
	p.press("Add the agent")
	p.shows("[role=alert]", "There is already an agent named Xenos")
	p.accessible("connect-new")
	p.fill("[name=name]", "-Κυρία Άννα")
	p.press("Add the agent")
	p.shows("main", "No token is needed", "has yet to send its first message")
	p.until(`document.activeElement.name == "agent" && !document.body.textContent.includes("Create a token")`)
	p.look("connect-open")
	status, err := callTool(t, p.snippet("the MCP configuration"), "status")
	if err != nil || !strings.Contains(status, `"remaining":"7.50"`) {
		t.Errorf("over MCP, the status is %s, with the error %v", status, err)
	}
	p.shows("[role=status]", "has begun its mission")
	p.press("MQTT")
	runSnippet(t, "sh", p.snippet("the command that sends")).prints(`"remaining":"7.50"`)

	p.signInWith(s.token(access.Admin))
	p.shows("pre", "-κυρία-άννα")
	p.press("Create a token")
	p.shows("[role=status]", "It is not shown again")
	p.accessible("connect-mqtt")
	p.press("Python")
	runSnippet(t, "python3", p.snippet("the Python program")).prints("Moe asks 2.00")
	p.look("connect-python")
	p.press("MCP")
	configuration := p.snippet("the MCP configuration")
	_, err = callTool(t, configuration, "status")
	must(t, err)
	p.press("Revoke all")
	p.shows("dialog", "Revoke all tokens of")
	p.press("Revoke all")
	p.shows("pre", "YOUR_TOKEN")
	_, err = callTool(t, configuration, "status")
	if err == nil {
		t.Error("a revoked token still works")
	}

	p.set("[name=agent]", "")
	p.set("[name=role]", "seller")
	p.fill("[name=name]", "Mrs Okafor")
	p.press("Add the agent")
	p.press("Create a token")
	token := p.snippet("the token")
	p.press("MQTT")
	runSnippet(t, "sh", p.snippet("the command that sends")).prints("You are in the directory")
	p.shows("[role=status]", "Mrs Okafor has registered")
	listener := runSnippet(t, "sh", p.snippet("the command that listens"))
	p.press("Python")
	seller := runSnippet(t, "python3", p.snippet("the Python program"))
	seller.prints("Connected")
	// The listener does not say when it has subscribed, so questions are asked until it has heard something.
	const query = `{"id": "q%d", "action": "QUERY", "targetAgent": "Mrs Okafor", "topic": "figs"}`
	for n, heard := 0, false; !heard && n < 100; n++ {
		heard = len(listener.lines) > 0
		s.send("-κυρία-άννα", "heraklion", fmt.Sprintf(query, n))
	}
	seller.prints("asks for figs")
	listener.prints(`"action":"QUERY"`)

	p.press("Market")
	p.lacks(".connect")
	p.visit(heraklion + "/connect?agent=mrs-okafor")
	p.shows("pre", "YOUR_TOKEN")
	p.until(`!JSON.stringify([localStorage, sessionStorage, document.body.textContent]).includes(%s)`, token)
}

func TestAnOwnerConnectsOnlyItsOwnBuyers(t *testing.T) {
	s := serveTeam(t, `{}`)
	token := s.tokenOf("Mona")
	p := s.open(office + "/connect")
	p.signInWith(token)
	p.shows("[name=agent]", "Printer")
	p.counts("[name=agent] option", 2)
	p.lacks("[name=role]")
	p.fill("[name=name]", "Pens")
	p.fill("[name=budget]", "5")
	p.fill("[name=item]", "pensil")
	p.press("Add the agent")
	p.shows(".notice.warn", "pensil", "pencil")
	p.press("Create a token")
	p.snippet("the token")
	status, err := callTool(t, p.snippet("the MCP configuration"), "status")
	if err != nil || !strings.Contains(status, `"remaining":"5.00"`) {
		t.Errorf("the status is %s, with the error %v", status, err)
	}
	p.press("MQTT")
	p.shows(".notice", "no MQTT broker")
}
