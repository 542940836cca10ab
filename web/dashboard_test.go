package web_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const xenosFile = "heraklion/agents/Xenos.JSON"

func TestOneButtonRunsXenosToSuccess(t *testing.T) {
	p := serve(t, t.TempDir()).open("")
	p.shows(".agoras a", "Heraklion Marketplace", "1 buyer, 4 sellers")
	p.press("Run Xenos")
	p.shows(".title", "Xenos", "Success")
	p.shows(".stats", "3 of 3", "$19.50 of $20.00")
	p.shows(".goals > li", "Shakira", "$10.00Paid", "$200.00")
	p.shows(".message", "Olivia", "red bull is sold out")
	p.shows(".state.current", "success")
	p.counts(".arrow.taken", 2)
	p.shows(".decision .holds", "$goalsMet == $goalsTotal", "$goalsMet = 3")

	// A step is found again by its address, with the parts that only the first step has on record.
	p.press("Step 3")
	p.do(chromedp.Reload())
	p.shows(".chosen", "Step 3", "You are Xenos and you act for Ralph.", "You are at the marketplace", "Get olives", "What has happened so far", `"action":"BUY"`)

	p.press("Market")
	p.shows(".stats", "May 22, 2024", "$19.50", "3 trades")
	p.counts(".plot .offered", 5)
	p.counts(".plot .paid", 3)
}

func TestAmountsBasketsAndShippingAreShown(t *testing.T) {
	p := serve(t, examples(t, "stationers")).open("#/agoras/stationers")
	p.press("Run Odile")
	p.shows(".title", "Odile", "Success")
	p.shows(".goals > li", "2.5 kg of Coffee beans")
	p.shows(".message", "buy", "(o", ", o")
	p.shows(".message", "Odile paid Corner", "with $6.00 for shipping")
}

func TestTheOnlyAgoraOpensAndFollowsTheMarket(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	p := s.open("")
	p.shows(".stalls > li", "Olivia", "sold out")
	s.run("Xenos")
	p.shows(".buyers tr", "Xenos", "Success", "3 of 3", "$19.50")
	p.shows(".stats", "May 22, 2024", "$19.50", "3 trades")
	p.shows(".trades li:first-child", "3 × red bull", "$7.50")
	p.shows(".stalls > li", "Olivia", "21 in stock")
	p.counts(".plot .offered", 5)
	p.counts(".plot .paid", 3)

	p.press("Reset")
	p.shows("dialog[open]", "Reset this agora?")
	p.press("Reset")
	p.shows("main", "Not started", "No trades yet", "No prices yet", "May 20, 2024")
	p.accessible("market-empty")
}

func TestStepPauseRunAndClear(t *testing.T) {
	p := serve(t, worktest.Heraklion(t).Dir).open(xenos)
	p.press("Step")
	p.shows(".title", "Idle")
	p.counts(".evaluation", 1)
	p.press("Pause")
	p.shows(".title", "Paused")
	p.press("Run")
	p.shows(".title", "Success")
	p.counts(".evaluation", 5)

	p.press("Clear")
	p.shows("dialog[open]", "Clear the conversation of Xenos?")
	p.press("Cancel")
	p.lacks("dialog")
	p.press("Clear")
	p.shows("dialog[open]")
	p.press("Clear")
	p.shows("main", "Not started", "Nothing has been said yet")
	p.press("Step")
	p.counts(".evaluation", 1)
}

func TestAButtonFiresTheFlowsOwnTrigger(t *testing.T) {
	s := serve(t, examples(t, "portobello"))
	for range 5 {
		_, err := s.Conversation(t.Context(), "Beatrix", "portobello")
		must(t, err)
	}
	p := s.open("#/agoras/portobello/agents/Beatrix")
	p.shows(".state.current", "sleeping-on-it")
	p.press("wake")
	p.shows(".move", "wake leads to buying")
	p.lacks(`[title="Fire this trigger"]`)
}

func TestPurchasesAreApprovedAndRefused(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Set(xenosFile, `{"approval": "$total > 5"}`).Dir)
	p := s.open(heraklion + "/approvals")
	p.shows("main", "Nothing waits for approval")
	_, err := s.Start(t.Context(), "Xenos", "heraklion")
	must(t, err)
	p.shows(".approval", "Xenos wants to pay Joker $10.00")
	p.shows("nav .count", "1")
	p.press("Approve")
	p.shows(".approval", "Xenos wants to pay Olivia $7.50")
	p.press("Refuse")
	p.lacks(".approval")

	p.visit(xenos)
	p.shows(".message", "receipt", "Xenos paid Joker $10.00")
	p.shows(".message .notice", "a person refused the purchase", "approval_refused")
	p.shows(".stats", "$12.00 of $20.00")
}

func TestAgentsTextStaysText(t *testing.T) {
	const markup = `<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>`
	s := serve(t, withModel(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Content: `{"actions": [{"action": "ANSWER", "text": "` + markup + strings.Repeat(`\n`, 300) + `."}]}`}
	}).Dir)
	s.put("Moe", `{"role": "seller", "description": "`+markup+`", "catalog": [{"item": "black olives", "variant": "`+markup+`\u202e", "quantity": 4, "price": 2}]}`)
	s.put("Joe", `{"role": "seller", "model": "mock", "catalog": [{"item": "pink olives", "quantity": 3, "price": 3}]}`)
	s.run("Xenos")
	p := s.open(heraklion)
	for fragment, places := range map[string][]string{
		heraklion:                 {".stalls p", ".wares", ".trades", ".legend"},
		xenos:                     {".said", ".gist", ".goals .offer"},
		heraklion + "/agents/Moe": {".title", ".wares"},
		heraklion + "/agents/Joe": {".said"},
	} {
		p.visit(fragment)
		for _, place := range places {
			p.shows(place, markup)
		}
		p.lacks("main script, main img")
		p.until(`!document.body.textContent.includes("\u202e") && [...document.querySelectorAll(".said")].every(e => e.offsetHeight < 200)`)
	}
	p.until("window.ran === undefined")
}

func TestTheFormCanBeSentAgainAfterARefusedRun(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	// A file that the database has never known keeps a conversation from beginning.
	foreign := filepath.Join(s.dir, "conversations", "heraklion", "Zoe.JSON")
	must(t, errors.Join(os.MkdirAll(filepath.Dir(foreign), 0o755), os.WriteFile(foreign, []byte("{}"), 0o644)))
	p := s.open(heraklion + "/new-buyer")
	p.fill("[name=name]", "Zoe")
	p.fill("[name=budget]", "5")
	p.fill("[name=task]", "Olives.")
	p.fill("[name=quantity]", "8")
	p.fill("[name=item]", "black olives")
	p.press("Add and run")
	p.shows("form [role=alert]", "import conversation")
	must(t, os.Remove(foreign))
	p.fill("[name=budget]", "6")
	p.press("Add and run")
	p.shows(".title", "Zoe", "Success")
	p.shows(".stats", "of $6.00")
}

func TestSignInAndWhatAViewerSees(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Set(xenosFile, `{"approval": true}`).Dir)
	admin, viewer := s.token(access.Admin), s.token(access.Viewer)
	_, err := s.Start(t.Context(), "Xenos", "heraklion")
	must(t, err)
	p := s.open(xenos)
	p.fill("[name=token]", "wrong")
	p.press("Sign in")
	p.shows(".sign-in [role=alert]", "token")
	p.fill("[name=token]", viewer)
	p.press("Sign in")
	p.shows(".top", "Read only")
	p.shows(".approval")
	p.lacks(".page-head .button, .approval .button")
	p.press("Market")
	p.shows(".buyers", "Waiting")
	p.lacks("main .button")

	_, err = s.tokens.Revoke(t.Context(), viewer)
	must(t, err)
	p.shows(".sign-in [role=alert]", "revoked")
	p.fill("[name=token]", admin)
	p.press("Sign in")
	p.shows("main .button", "Reset")
	p.do(chromedp.Reload())
	p.press("Sign out")
	p.shows(".sign-in")
	p.until(`!sessionStorage.getItem("agora.token") && !localStorage.getItem("agora.token")`)
}

func TestEveryViewFitsAPhoneInBothThemes(t *testing.T) {
	s := serve(t, t.TempDir())
	s.put("Moe", `{"role": "seller", "description": "`+strings.Repeat("o", 200)+`", "catalog": [{"item": "black olives", "quantity": 4, "price": 2}]}`)
	s.run("Xenos")
	p := s.open("")
	p.do(chromedp.EmulateViewport(360, 740))
	for fragment, text := range map[string]string{
		"#/": "Toyosu Fish Market", heraklion: "Turnover", xenos + "?entry=2": "Raw reply", heraklion + "/agents/moe": "Catalog",
		heraklion + "/approvals": "Nothing waits", heraklion + "/new-buyer": "Add and run",
		"#/api/routes/decideApproval": "True settles the purchase", "#/api/schemas/Problem": "API reference",
		"#/agoras/atlantis": "atlantis", heraklion + "/agents/Nobody": "no agent named Nobody", "#/elsewhere": "no view at this address",
	} {
		p.visit(fragment)
		p.shows("main", text)
		p.until("document.documentElement.scrollWidth <= 360")
	}
	const background = "getComputedStyle(document.body).backgroundColor"
	light := evaluate[string](p, background)
	p.press("Use the dark theme")
	p.do(chromedp.Reload())
	p.shows("main", "")
	p.until(background+" !== %s", light)
}
