package web_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestTheMainPathRunsInFirefox(t *testing.T) {
	if *abroad {
		t.Skip("Firefox runs at home only")
	}
	t.Parallel()
	front := newFront()
	t.Cleanup(front.Close)
	browser := startFirefox(t)
	s := serveBehind(t, front, worktest.Heraklion(t).Set(xenosFile, `{"approval": "$total > 8"}`).Dir)
	token := s.token(access.Admin)
	must(t, browser.call("browsingContext.navigate", object{"context": browser.page, "url": s.URL, "wait": "complete"}, nil))
	p := tab{t: t, driver: browser}

	p.fill("[name=token]", token)
	p.press("Sign in")
	p.shows(".stalls > li", "Olivia", "sold out")
	p.visit(xenos)
	p.press("Run")
	p.shows(".approval", "Joker", "$10.00")
	p.press("Approve")
	p.shows(".title", "Xenos", "Success")
	p.shows(".stats", "3 of 3", "$19.50")
	p.shows(".state.current", "success")
	p.press("Market")
	p.shows(".stats", "May 22, 2024", "$19.50", "3 trades")
	p.counts(".plot .paid", 3)
}

type object = map[string]any

// firefox drives one page over WebDriver BiDi, which Firefox speaks without a driver program.
type firefox struct {
	conn *websocket.Conn
	page string
	id   int
}

// No name resolves, so Firefox reaches only the test's own address.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("intl.accept_languages", "en-US");
user_pref("ui.prefersReducedMotion", 1);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("layout.frame_rate", 10);
user_pref("focusmanager.testmode", true);
`

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	profile := t.TempDir()
	command := exec.Command(findBrowser(t, "firefox-esr", "firefox"),
		"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	command.Env = append(os.Environ(), "HOME="+profile, "LC_ALL=en_US.UTF-8")
	log, err := command.StderrPipe()
	must(t, err)
	must(t, command.Start())
	watchdog := time.AfterFunc(5*patience, func() { _ = command.Process.Kill() })
	f := new(firefox)
	t.Cleanup(func() {
		// Closed in order, Firefox takes its child processes along, and they leave the profile alone.
		if f.conn == nil || f.call("browser.close", object{}, nil) != nil {
			_ = command.Process.Kill()
		}
		_ = command.Wait()
		watchdog.Stop()
	})

	conn, response, err := websocket.DefaultDialer.Dial(bidiAddress(t, log)+"/session", nil)
	must(t, err)
	must(t, response.Body.Close())
	f.conn = conn
	must(t, f.call("session.new", object{"capabilities": object{}}, nil))
	// In the first tab, the address bar would get the keys.
	var created struct{ Context string }
	must(t, f.call("browsingContext.create", object{"type": "tab"}, &created))
	f.page = created.Context
	return f
}

func bidiAddress(t *testing.T, log io.Reader) string {
	t.Helper()
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on ")
		if found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
		said.WriteString(lines.Text() + "\n")
	}
	t.Fatalf("Firefox ended before it listened:\n%s", &said)
	return ""
}

// call expects the next message to be the reply, since it has subscribed to no events.
func (f *firefox) call(method string, params object, result any) error {
	f.id++
	err := f.conn.WriteJSON(object{"id": f.id, "method": method, "params": params})
	if err != nil {
		return err
	}
	reply := struct {
		Type, Message string
		Result        any
	}{Result: result}
	err = f.conn.ReadJSON(&reply)
	if err == nil && reply.Type != "success" {
		return fmt.Errorf("%s: %s", method, reply.Message)
	}
	return err
}

func (f *firefox) evaluate(expression string) (json.RawMessage, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", object{
		"expression": "Promise.resolve(" + expression + ").then(JSON.stringify)",
		"target":     object{"context": f.page}, "awaitPromise": true,
	}, &outcome)
	if outcome.ExceptionDetails != nil {
		return nil, fmt.Errorf("%s: %s", expression, outcome.ExceptionDetails.Text)
	}
	return json.RawMessage(outcome.Result.Value), err
}

// pressEnter sends the code point by which WebDriver names that key.
func (f *firefox) pressEnter() error { return f.typeText("\ue006") }

func (f *firefox) typeText(text string) error {
	var strokes []object
	for _, key := range text {
		strokes = append(strokes, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	keyboard := object{"type": "key", "id": "keyboard", "actions": strokes}
	return f.call("input.performActions", object{"context": f.page, "actions": []object{keyboard}}, nil)
}
