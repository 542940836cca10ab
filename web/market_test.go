package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestTurnoverAndASellersSalesAreTheLedgers(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"settlement": "escrow"}`).
		Set(xenosFile, `{"remote": true, "goals": [{"item": "black olives", "quantity": 8}]}`).Dir)
	p := s.open(heraklion)
	p.shows(".connection", "Live")
	send := func(message string, args ...any) {
		must(t, s.Receive(t.Context(), "xenos", "heraklion", fmt.Appendf(nil, message, args...)))
	}
	for n := 1; n <= 2; n++ {
		send(`{"id": "q%d", "action": "QUERY", "targetAgent": "Moe", "topic": "4 black olives"}`, n)
		p.counts(".plot .offered", n)
		send(`{"id": "b%d", "action": "BUY", "offerId": "o%[1]d"}`, n)
	}
	p.shows(".stat", "Turnover", "$4.00", "2 trades")
	p.counts(".plot .paid", 2)
	send(`{"id": "r", "action": "REJECT", "orderId": "r1", "text": "sour"}`)
	_, err := s.Resolve(t.Context(), "heraklion", "r1", executor.Resolution{Refund: "0.50"})
	must(t, err)
	p.shows(".stat", "Turnover", "$3.50", "2 trades, less $0.50 refunded")

	// After a large run, a seller's offers and sales lie before the events that are looked at.
	p.visit("#/elsewhere")
	s.exec("DELETE FROM events")
	p.visit(heraklion + "/agents/Moe")
	p.shows("[aria-label=Sales]", "$3.50 from 2 trades", "4 × black olives")
	p.counts(".trades li", 2)
	p.counts(".plot .paid", 2)
	p.visit(heraklion + "/agents/Joe")
	p.shows("main", "No recent prices", "No trades yet")
}

const labelsAreApart = `[...document.querySelectorAll(".plot .moment")].map(e => e.getBoundingClientRect())
	.every((a, i, all) => a.right <= innerWidth &&
		all.slice(0, i).every(b => a.left >= b.right || b.left >= a.right || a.top !== b.top))`

func TestThePlotNamesThePointThatIsMeant(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	s.run("Xenos")
	p := s.open(heraklion)
	p.counts(".plot circle", 8)
	p.accessible("market")
	p.press("Reset")
	p.accessible("dialog")
	p.press("Cancel")

	// This place is nearer to its neighbour's column, but far from its neighbour.
	p.do(chromedp.EmulateViewport(phoneWidth, 800))
	p.until(`document.querySelector(".plot svg").getAttribute("width") < %s`, fmt.Sprint(phoneWidth))
	const dearest = `[...document.querySelectorAll(".plot circle")]
		.sort((a, b) => a.cy.baseVal.value - b.cy.baseVal.value)[0]`
	x, y := p.boxOf(dearest).centre()
	p.pointAt(x+20, y)
	p.shows(".tip", "Joker asked $200.00 of Xenos")

	for _, day := range []string{"May 20", "May 22"} {
		p.shows(".plot .moment", day)
	}
	p.until(labelsAreApart)

	p.pointAt(0, 0)
	p.until(`(e => (e.focus(), e === document.activeElement))(document.querySelector(".plot"))`)
	p.do(chromedp.KeyEvent(kb.End))
	p.shows(".tip", "Xenos paid Olivia $7.50", "3 × red bull")
	p.do(chromedp.KeyEvent(kb.ArrowLeft))
	p.shows(".tip", "Olivia asked $7.50 of Xenos")
	p.until(`document.activeElement.ariaValueText.startsWith("Olivia asked")`)
	p.do(chromedp.KeyEvent(kb.Escape))
	p.lacks(".tip")
}

func TestCrowdedDaysShareALabel(t *testing.T) {
	files := worktest.Files{"souk/agora.JSON": `{"clock": {"start": "2025-03-01"}}`}
	var goals []string
	herbs := strings.Fields("basil chervil dill fennel lovage mint oregano parsley rosemary sage thyme yarrow")
	for day, herb := range herbs {
		goals = append(goals, `"`+herb+`"`)
		files["souk/agents/"+herb+" man.JSON"] = fmt.Sprintf(
			`{"catalog": [{"item": %q, "price": 1, "stock": 0, "restock": {"at": "2025-03-%d", "stock": 1}}]}`,
			herb, day+10)
	}
	files["souk/agents/Ann.JSON"] = fmt.Sprintf(
		`{"budget": 20, "deadline": "2025-04-01", "goals": [%s]}`, strings.Join(goals, ","))
	s := serve(t, worktest.New(t, files).Dir)
	_, err := s.Run(t.Context(), "Ann", "souk")
	must(t, err)
	p := s.open("#/agoras/souk")
	p.do(chromedp.EmulateViewport(phoneWidth, 800))
	p.shows(".plot .moment", "–")
	p.shows(".plot svg", "Mar 10", "Mar 21")
	p.until(labelsAreApart)
	p.look("days")
}

func TestASearchShowsTheWareThatFitsInALongCatalog(t *testing.T) {
	var list strings.Builder
	list.WriteString("item,sku,size,price,price from 10\n")
	for n := range 1500 {
		fmt.Fprintf(&list, "dried figs grade %d,F-%[1]d,,1,\n", n)
	}
	list.WriteString("Crème fraîche,C-1,250 g,2.00,1.80\n")
	s := serve(t, worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"rates": {"EUR": "1.10"}}`).With(worktest.Files{
		"heraklion/list.csv":            list.String(),
		"heraklion/agents/Müller.JSON":  `{"currency": "EUR", "shipping": {"fee": 5}, "catalog": {"file": "list.csv"}}`,
		"heraklion/agents/Søs Zoë.JSON": `{"budget": 5, "goals": ["black olives"]}`,
	}).Dir)
	p := s.open(heraklion + "?buyer=zoe+sos")
	p.counts(".buyers tbody tr", 1)
	p.shows(".buyers", "Zoë")
	p.shows(".stalls > li", "Moe", "$2.00", "$0.50 each")

	const field = "[aria-label=Sellers] [type=search]"
	p.fill(field, "muller")
	p.counts(".stalls > li", 1)
	p.shows(".stalls > li", "Müller", "1,496 more")
	p.fill(field, "creme")
	p.shows(".stalls > li", "Müller", "Crème fraîche", "250 g", "€2.00", "€8.00 per kg", "€1.80 from 10")
	p.counts(".stalls .wares li", 1)
	p.fill(field, "submarine")
	p.shows("main", "No seller matches")
	p.fill(field, "fig")
	p.press("1")
	p.shows("[aria-label=Catalog]", "1,501 lines", "Prices in EUR", "Shipping €5.00", "1–12 of 1,500")
	p.press("Next page")
	p.shows("[aria-label=Catalog]", "13–24 of 1,500", "F-12 ")
	p.accessible("seller")
	p.fill("[aria-label=Catalog] [type=search]", "c-1")
	p.shows(".wares li", "Crème fraîche", "C-1")
}
