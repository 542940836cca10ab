package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const patience = 60 * time.Second

func TestMain(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
	postgres.end()
}

// findBrowser returns the first of the programs that is installed.
func findBrowser(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on the PATH", names[0])
	}
	t.Skipf("%s is not on the PATH", names[0])
	return ""
}

// tab is a page that begins with empty storage. An exception or a breach of the content policy fails the test.
type tab struct {
	t testing.TB
	// ctx is Chromium's, for what the driver cannot do.
	ctx    context.Context
	driver driver
}

// driver is what the main path needs of a browser.
type driver interface {
	// evaluate awaits the expression's value, and returns it as JSON.
	evaluate(expression string) (json.RawMessage, error)
	pressEnter() error
	typeText(text string) error
}

// devTools drives Chromium.
type devTools struct{ ctx context.Context }

func (d devTools) evaluate(expression string) (json.RawMessage, error) {
	return chromedp.Run(d.ctx, chromedp.Evaluate[json.RawMessage](expression, chromedp.EvalAwaitPromise))
}

func (d devTools) pressEnter() error { return chromedp.Do(d.ctx, chromedp.KeyEvent("\r")) }

func (d devTools) typeText(text string) error {
	_, err := chromedp.Call(d.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// chromiumTab wraps a target of Chromium.
func chromiumTab(ctx context.Context, t testing.TB) tab { return tab{t, ctx, devTools{ctx}} }

func (s *site) open(fragment string) tab {
	s.t.Helper()
	p := chromiumTab(s.window.ctx, s.t)
	p.do(chromedp.EmulateViewport(1280, 800))
	listening, stopListening := context.WithCancel(p.ctx)
	console := chromedp.Console(listening)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			// A refusal by the server is logged too, and may be what the test asks for.
			if message.Type == chromedp.ConsoleException || message.Type == chromedp.ConsoleError && !strings.HasPrefix(message.Text, "Failed to load resource") {
				s.t.Errorf("the console says: %s", message.Text)
			}
		}
	})
	s.t.Cleanup(func() {
		defer reading.Wait()
		defer stopListening()
		// The next test gets this address, and the page stays until then. It must neither call nor save again.
		evaluate[bool](p, `(window.fetch = () => new Promise(() => {}), Storage.prototype.setItem = () => {},
			localStorage.clear(), sessionStorage.clear(), true)`)
	})
	// A new fragment alone would not load the page again.
	s.window.loads++
	p.do(chromedp.Navigate(fmt.Sprintf("%s/?%d%s", s.URL, s.window.loads, fragment)))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p.t, chromedp.Do(p.ctx, steps...))
}

// evaluate fills each %s of the script with an argument as a string literal.
func evaluate[T any](p tab, script string, args ...string) T {
	p.t.Helper()
	literals := make([]any, len(args))
	for i, arg := range args {
		literals[i], _ = json.Marshal(arg)
	}
	encoded, err := p.driver.evaluate(fmt.Sprintf(script, literals...))
	must(p.t, err)
	var value T
	must(p.t, json.Unmarshal(encoded, &value))
	return value
}

// untilTrue waits within the page, since a call from outside costs more than a look. It gives up after a second.
const untilTrue = `new Promise((done, fail) => {
	const began = performance.now(), look = () => {
		try {
			const holds = Boolean(CONDITION), waited = performance.now() - began;
			if (holds || waited > 1000) done(holds);
			else setTimeout(look, 8 + waited / 8);
		} catch (error) { fail(error) }
	};
	look();
})`

func (p tab) until(script string, args ...string) {
	p.t.Helper()
	for began := time.Now(); !evaluate[bool](p, strings.Replace(untilTrue, "CONDITION", script, 1), args...); {
		if time.Since(began) > patience {
			text := evaluate[string](p, "document.body.innerText")
			p.t.Fatalf("never true: %s with %q\nThe page says:\n%.3000s", script, args, text)
		}
	}
}

// shows waits until one element that fits the selector holds all the texts, with their amounts and dates as the
// browser's locale writes them.
func (p tab) shows(selector string, texts ...string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll(%s)].some(e => %s.split("\0").every(text => e.textContent.includes(text)))`,
		selector, localised(strings.Join(texts, "\x00")))
}

func (p tab) lacks(selector string) {
	p.t.Helper()
	p.until(`!document.querySelector(%s)`, selector)
}

func (p tab) counts(selector string, want int) {
	p.t.Helper()
	p.until(`document.querySelectorAll(%s).length == %s`, selector, fmt.Sprint(want))
}

// control finds an enabled button or link by how its name begins, within the dialog if one is open.
const control = `[...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button:not([aria-disabled=true]), a")]
	.find(e => (e.ariaLabel ?? (e.querySelector("strong") ?? e).textContent).trim().startsWith(%s))`

// press uses the keyboard, so whatever a test does needs no mouse.
func (p tab) press(name string) {
	p.t.Helper()
	p.until(`(e => (e?.focus(), e === document.activeElement))(`+control+`)`, name)
	must(p.t, p.driver.pressEnter())
}

func (p tab) fill(selector, text string) {
	p.t.Helper()
	p.until(`(e => (e?.focus(), e?.select(), e === document.activeElement))(document.querySelector(%s))`, selector)
	must(p.t, p.driver.typeText(text))
}

func (p tab) visit(fragment string) {
	p.t.Helper()
	evaluate[string](p, `location.hash = %s`, fragment)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
