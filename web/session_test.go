package web_test

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

// openBeside opens a second tab, which shares the first one's saved data.
func (s *site) openBeside(fragment string) tab {
	s.t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium(s.t))
	s.t.Cleanup(closeTab)
	p := chromiumTab(ctx, s.t)
	p.do(settle, chromedp.Navigate(s.URL+"/"+fragment))
	return p
}

func TestTabsShareASignOutButNotAMistake(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	admin, viewer := s.token(access.Admin), s.token(access.Viewer)
	first := s.open(heraklion)
	first.shows(".sign-in")
	first.accessible("sign-in")
	second := s.openBeside(heraklion)
	const saved = `localStorage.getItem("agora.token")`

	// The second tab has a token of its own, which is revoked after the first has saved another.
	second.fill("[name=token]", viewer)
	second.press("Sign in")
	second.shows(".top", "Read only")
	first.fill("[name=token]", admin)
	evaluate[bool](first, `document.querySelector(".check input").click() ?? true`)
	first.press("Sign in")
	first.until(saved+` === %s`, admin)
	_, err := s.tokens.Revoke(t.Context(), viewer)
	must(t, err)
	second.shows(".sign-in [role=alert]", "revoked")
	second.fill("[name=token]", "mistyped")
	second.lacks(".sign-in [role=alert]")
	second.press("Sign in")
	second.shows(".sign-in [role=alert]", "token")
	second.fill("[name=token]", s.token(access.Admin))
	second.press("Sign in")
	second.shows("main .button", "Reset")
	second.until(saved+` === %s`, admin)

	first.press("Sign out")
	for _, p := range []tab{first, second} {
		p.shows(".sign-in")
		p.until(`!` + saved + ` && !sessionStorage.getItem("agora.token")`)
	}

	// A tab that was elsewhere at the time finds out when it comes back.
	second.fill("[name=token]", admin)
	second.press("Sign in")
	second.shows(".connection", "Live")
	second.do(chromedp.Navigate(s.URL + "/healthz"))
	first.fill("[name=token]", admin)
	first.press("Sign in")
	first.press("Sign out")
	first.shows(".sign-in")
	second.do(chromedp.Navigate(s.URL + "/" + heraklion))
	second.shows(".sign-in")
}

func TestADoubleClickOrAHeldKeyActsOnce(t *testing.T) {
	p := serve(t, worktest.Heraklion(t).Dir).open(xenos)
	evaluate[bool](p, `(real => {
		window.sent = [];
		window.fetch = (request, options) => {
			if (request.method === "POST") sent.push(request.url.split("/").at(-1));
			return real(request, options);
		};
		return true;
	})(fetch)`)

	// The server is so quick that the button is ready again for the second click.
	step := p.boxOf(control, "Step")
	p.clickOn(step, 1)
	p.counts(".evaluation", 1)
	p.lacks(".page-head .spin")
	p.clickOn(step, 2)
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, AutoRepeat: new(true),
	})
	must(t, err)
	p.press("Pause")
	p.shows(".title", "Paused")

	// Here Pause takes the place of Run.
	p.press("Market")
	run := p.boxOf(control, "Run Xenos")
	p.clickOn(run, 1)
	p.clickOn(run, 2)
	p.shows(".buyers tr", "Success")
	if sent := evaluate[string](p, "sent.join(' ')"); sent != "Xenos pause run" {
		t.Errorf("the page has sent %q", sent)
	}
}

func TestEveryPageNoticesAnOutageAndItsEnd(t *testing.T) {
	s := serve(t, t.TempDir())
	p := s.open("")
	p.shows(".agoras a", "Heraklion Marketplace", "1 buyer, 4 sellers")
	p.shows(".invitation")
	p.accessible("home")

	// The test does not wait for the time between two calls of an idle page.
	evaluate[bool](p, `((real, skipped) => Boolean(Date.now = () => real() + (skipped += 5000)))(Date.now, 0)`)
	p.do(chromedp.EmulateViewport(phoneWidth, 600))
	s.cut()
	p.shows("p.offline", "cannot be reached")
	evaluate[bool](p, "(scrollTo(0, 900), true)")
	p.until(`scrollY > 500 && document.querySelector("p.offline").getBoundingClientRect().top === 0`)

	p.press("API")
	p.shows("main", "cannot be reached")
	p.accessible("offline")
	s.stop()
	s.start()
	p.shows("main", "API reference")
	p.lacks("p.offline")

	p.visit(xenos)
	p.shows(".title", "Xenos")
	s.cut()
	p.press("Step")
	p.shows(".toast", "cannot be reached")
	p.shows(".connection", "Offline")
	s.stop()
	s.start()
	p.shows(".connection", "Live")
	p.shows(".toast", "may not have been done")
	p.until(`!document.body.textContent.includes("cannot be reached")`)
}
