package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

// downloading keeps tests apart, since the whole browser has one folder for downloads.
var downloading sync.Mutex

// download presses a button, and returns the file that the browser then saves under a name.
func (p tab) download(button, name string) string {
	p.t.Helper()
	downloading.Lock()
	defer downloading.Unlock()
	folder := p.t.TempDir()
	behaviour := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}
	_, err := chromedp.Call(p.ctx, cdpbrowser.SetDownloadBehavior, behaviour)
	must(p.t, err)
	p.press(button)
	for began := time.Now(); time.Since(began) < patience; time.Sleep(20 * time.Millisecond) {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err == nil && len(content) > 0 {
			return string(content)
		}
	}
	p.t.Fatalf("the browser has not saved %s", name)
	return ""
}

func TestAnOwnerSeesItsSpendingAndExportsIt(t *testing.T) {
	s := serveTeam(t, `{}`)
	ralph := s.tokenOf("Ralph")
	s.buy("Printer", "Corner", "1 pencil")
	_, err := s.Decide(t.Context(), "office", "a1", true)
	must(t, err)
	s.buy("Desks", "Acme", "1 toner")
	p := s.open("")
	p.signInWith(ralph)
	p.shows(".stats", "Spent this month$72.00 of $900.00", "Held$0.00", "Left$828.00", "Jun 1")
	p.counts(".buyers tbody tr", 2)

	s.buy("Chairs", "Acme", "1 desk chair")
	p.shows(".stats", "Held$192.00", "Left$636.00")
	p.press("Approve")
	p.shows(".stats", "$264.00 of $900.00", "Held$0.00")
	p.shows(".records li", "desk chair", "Approved by Ralph")
	p.counts(".records li", 1)
	s.buy("Chairs", "Acme", "2 desk chair")
	p.shows(".stats", "Held$372.00")
	p.accessible("owner")

	p.press("This month")
	file := p.download("Save as CSV", "office-receipts-ralph-2024-05-01-to-2024-05-31.csv")
	if !strings.Contains(file, "toner") || !strings.Contains(file, "desk chair") || strings.Contains(file, "pencil") {
		t.Errorf("the month's file is not Ralph's:\n%s", file)
	}
	p.press("Last month")
	file = p.download("Save as CSV", "office-receipts-ralph-2024-04-01-to-2024-04-30.csv")
	if strings.Count(file, "\n") != 1 {
		t.Errorf("April has more than a header:\n%s", file)
	}
	p.set("[name=from]", "2024-05-20")
	p.press("Save as XLSX")
	p.shows(".export [role=alert]", "2024-05-20")
	p.press("All time")
	file = p.download("Save as XLSX", "office-receipts-ralph.xlsx")
	if !strings.HasPrefix(file, "PK") {
		t.Errorf("%.20q is no workbook", file)
	}
}

func TestAnOwnerIsOfferedOnlyWhatItMayDo(t *testing.T) {
	s := serveTeam(t, `{}`)
	ralph := s.tokenOf("Ralph")
	p := s.open(office)
	p.signInWith(ralph)
	p.shows(".connection", "Live")
	// From here on the page counts its snapshots, and the calls that the server turns down.
	evaluate[bool](p, `(real => (window.calls = [], window.fetch = async (request, options) => {
		const response = await real(request, options);
		calls.push(response.status + " " + request.url);
		return response;
	}, true))(fetch)`)

	// Mona's events leave gaps in Ralph's feed.
	for range 2 {
		s.send("Printer", `"action": "QUERY", "targetAgent": "Acme", "topic": "1 toner"`)
		s.buy("Desks", "Acme", "1 toner")
	}
	p.shows(".stats", "Spent in all$144.00", "2 trades")
	p.until(`!calls.some(call => call.endsWith("/activity"))`)
	p.until(`document.querySelector(".page-head .tools").textContent.trim() === "New buyer"`)
	p.until(`!document.querySelector("main").textContent.match(/Printer|Balance/)`)
	p.look("owner-market")

	for page, text := range map[string]string{
		"/agents/Acme": "Reputation", "/agents/Desks": "Timeline", "/approvals": "Nothing waits", "/orders": "toner",
		"/orders/r1": "into escrow", "/owners": "Renews", "/new-buyer": "New buyer",
	} {
		p.visit(office + page)
		p.shows("main", text)
		p.lacks("main .notice.bad")
	}
	if refused := evaluate[[]string](p, `calls.filter(call => !call.startsWith("2"))`); len(refused) > 0 {
		t.Errorf("the page asks for what an owner may not have: %q", refused)
	}

	p.visit(office)
	p.shows(".buyers", "Desks")
	for buyer, owner := range map[string]string{"Desks": "Mona", "Printer": "Ralph"} {
		file := fmt.Sprintf(`{"owner": %q, "remote": true, "budget": 5, "goals": ["pencil"]}`, owner)
		_, _, err := s.PutAgent(t.Context(), buyer, "office", []byte(file))
		must(t, err)
	}
	p.until(`!document.querySelector(".buyers").textContent.includes("Desks")`)
	// A buyer that has changed hands cannot go on until its conversation is cleared.
	p.press("Printer")
	p.shows("main .notice.bad", "clear")
	p.until(`!/Run|Step|Pause/.test(document.querySelector(".page-head .tools").textContent)`)
	p.press("Clear")
	p.shows("dialog[open]")
	p.press("Clear")
	p.lacks("main .notice.bad")

	p.visit(office)
	must(t, s.Reset(t.Context(), "office"))
	p.shows(".stats", "0 trades")
}

func TestAnAdminSeesEveryOwner(t *testing.T) {
	s := serveTeam(t, `{}`)
	admin := s.token(access.Admin)
	s.buy("Desks", "Acme", "1 toner")
	s.buy("Printer", "Acme", "1 toner")
	p := s.open(office)
	p.signInWith(admin)
	p.press("Owners")
	p.shows(".owners > li", "Ralph", "2 buyers", "$72.00 of $900.00 this month", "$828.00 left")
	p.shows(".owners > li", "Mona", "1 to approve", "$28.00 left", "$72.00 held", "renews on May 27")
	p.accessible("owners")
	p.do(chromedp.EmulateViewport(phoneWidth, 640))
	p.visit(office)
	p.shows("nav [aria-current]", "Market")
	p.visit(office + "/owners")
	p.shows("nav [aria-current]", "Owners")
	p.until(`document.querySelector("nav [aria-current]").getBoundingClientRect().right <= innerWidth`)
	p.press("Mona")
	p.shows(".approval", "Printer wants to pay Acme")
	p.counts(".buyers tbody tr", 1)
}

func TestALongNameFitsAPhone(t *testing.T) {
	const name = "Jürgen Müller-Lüdenscheidt von der Heide und zu Berge"
	s := serveTeam(t, `{}`)
	token := s.tokenOf(name)
	p := s.open(office + "/orders?owner=" + name)
	p.do(chromedp.EmulateViewport(phoneWidth, 640))
	p.signInWith(token)
	p.shows("main", name, "No order matches")
	p.until("document.documentElement.scrollWidth <= %s", fmt.Sprint(phoneWidth))
}

func TestAnAgoraWithoutOwnersOrEscrowShowsNeither(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	s.run("Xenos")
	p := s.open(heraklion)
	p.shows(".trades", "red bull")
	p.lacks(`[href$="/orders"], [href*="/orders/"], [href$="/owners"], .seller-record`)
	p.press("Export the receipts")
	p.shows("h1", "Receipts")
	p.accessible("export")
	file := p.download("Save as CSV", "heraklion-receipts.csv")
	if !strings.Contains(file, "red bull") {
		t.Errorf("the file lacks a purchase:\n%s", file)
	}
	s.put("Zoe", `{"owner": "Ida", "budget": 5, "goals": ["black olives"]}`)
	p.press("Owners")
	p.shows(".owners > li", "Ida", "No limit")
}
