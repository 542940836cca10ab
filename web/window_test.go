package web_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browser is started by the first test that needs it.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop context.CancelFunc
	err  error

	mutex sync.Mutex
	free  []*window
}

func chromium(t testing.TB) context.Context {
	t.Helper()
	program := findBrowser(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
	browser.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(program), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			// Animations without a GPU, and starting processes for new pages, would take most of the time.
			chromedp.Flag("force-prefers-reduced-motion", true),
			chromedp.Flag("disable-site-isolation-trials", true),
			chromedp.Flag("disable-features", "BackForwardCache,SpareRendererForSitePerProcess,RenderDocument,"+
				"ProactivelySwapBrowsingInstance,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"),
			// No name but the test's own address resolves, so the page is also shown to work offline.
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
			chromedp.Flag("accept-lang", locale()), chromedp.Flag("lang", locale()))
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		browser.ctx, _ = chromedp.NewContext(allocator)
		browser.stop, browser.err = stop, chromedp.Do(browser.ctx)
	})
	must(t, browser.err)
	return browser.ctx
}

// window serves one test after another, always at the same address, so that the browser keeps the scripts that it
// has compiled. Each has an address of its own, and so shares no saved data with those of the tests beside it.
type window struct {
	ctx   context.Context
	front *front
	loads int
}

// borrowWindow returns one that no other test uses until this one has ended.
func borrowWindow(t testing.TB) *window {
	t.Helper()
	parent := chromium(t)
	browser.mutex.Lock()
	defer browser.mutex.Unlock()
	if len(browser.free) == 0 {
		ctx, _ := chromedp.NewContext(parent, chromedp.WithNewWindow(true))
		must(t, chromedp.Do(ctx, settle, economise))
		browser.free = append(browser.free, &window{ctx: ctx, front: newFront()})
	}
	w := browser.free[0]
	browser.free = browser.free[1:]
	t.Cleanup(func() {
		browser.mutex.Lock()
		defer browser.mutex.Unlock()
		browser.free = append(browser.free, w)
	})
	return w
}

// hurry shortens the page's waits before a retry. Its rests between two drawings, and its long timeouts, stay.
const hurry = `(real => window.setTimeout = (ring, millis, ...rest) =>
	real(ring, millis > 300 && millis <= 2000 ? 300 : millis, ...rest))(setTimeout)`

// economise turns off the reports that no test reads, and lets each window believe that it has the focus.
func economise(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
	_, errCSS := chromedp.Call(ctx, css.Disable, struct{}{})
	_, errDOM := chromedp.Call(ctx, dom.Disable, struct{}{})
	_, errNetwork := chromedp.Call(ctx, network.Disable, struct{}{})
	_, errFocus := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled,
		emulation.SetFocusEmulationEnabledParams{Enabled: true})
	_, errScript := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: hurry})
	return chromedp.Void{}, errors.Join(errCSS, errDOM, errNetwork, errFocus, errScript)
}

// front is an address that outlives the servers behind it. Without one, it drops every connection.
type front struct {
	*httptest.Server
	behind atomic.Pointer[site]
}

func newFront() *front {
	f := new(front)
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s := f.behind.Load()
		if s == nil {
			panic(http.ErrAbortHandler)
		}
		s.answer(w, r)
	}))
	return f
}
