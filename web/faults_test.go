package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestThePageCatchesUpAfterARestart(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	p := s.open(xenos)
	p.press("Step")
	p.shows(".title", "Idle")
	s.cut()
	p.shows("p.offline", "cannot be reached")
	p.press("Step")
	p.shows(".toast", "cannot be reached")
	s.run("Xenos")
	s.stop()

	s.start()
	p.lacks("p.offline")
	p.shows(".title", "Success")
	p.counts(".evaluation", 5)
	must(t, s.ClearConversation(t.Context(), "Xenos", "heraklion"))
	p.shows(".title", "Not started")
}

func TestARemoteSellersPresenceIsCaughtUpByAHiddenTab(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	p := s.open(heraklion)
	p.shows(".connection", "Live")
	s.send("nikos", "heraklion", `{"id": "a", "action": "REGISTER", "catalog": [{"item": "feta", "stock": 7}]}`)
	must(t, s.SetPresence(t.Context(), "nikos", "heraklion", true))
	p.shows(".stalls > li", "nikos", "Online", "feta", "7 in stock")

	const setHidden = `Object.defineProperty(document, "hidden", {value: Boolean(%s), configurable: true}).dispatchEvent(new Event("visibilitychange"))`
	evaluate[bool](p, setHidden, "yes")
	must(t, s.SetPresence(t.Context(), "nikos", "heraklion", false))
	evaluate[bool](p, setHidden, "")
	p.shows(".stalls > li", "nikos", "Offline")
}

func TestLostEventsAreMadeUpFor(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	p := s.open("#/elsewhere")
	// The test itself says when 35 seconds have passed.
	evaluate[bool](p, `(real => Boolean(window.setTimeout = (ring, millis) => millis === 35000 ? void (window.outlast = ring) : real(ring, millis)))(setTimeout)`)
	p.visit(heraklion)
	p.shows(".connection", "Live")

	s.lose(`"type":"receipt"`)
	s.run("Xenos")
	p.shows(".stats", "1 of 1", "$19.50", "3 trades")

	// A snapshot that is read after the last event makes up for all of them, so the stream that follows it is at rest.
	p.visit("#/elsewhere")
	p.lacks(".connection")
	p.visit(heraklion)
	p.shows(".connection", "Live")
	s.lose("data:")
	must(t, s.ClearConversation(t.Context(), "Xenos", "heraklion"))
	evaluate[bool](p, "Boolean(outlast())")
	p.shows(".buyers", "Not started")
}

func TestADamagedConversationIsToldApartAndHoldsUpNoOther(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	s.put("Zoe", `{"role": "buyer", "budget": 5, "goals": ["black olives"]}`)
	p := s.open(heraklion)
	p.shows(".connection", "Live")
	_, err := s.Conversation(t.Context(), "Xenos", "heraklion")
	must(t, err)
	p.shows(".buyers tr", "Xenos", "Idle")
	s.exec(`UPDATE conversations SET body = 'x'`)

	p.press("Run all")
	p.shows(".buyers tr", "Zoe", "Success")
	p.shows(".stats", "1 damaged")
	p.shows(".buyers tr", "Xenos", "Damaged", "Unknown")
	p.visit(xenos)
	p.do(chromedp.Reload())
	p.shows(".page", "Damaged", "import conversation")
	p.lacks(".stats")
	p.press("Clear")
	p.shows("dialog[open]")
	p.press("Clear")
	p.shows(".title", "Not started")
}
