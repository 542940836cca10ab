package web_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// crowded serves Heraklion with more buyers, who all want olives.
func crowded(t testing.TB, buyers int) *site {
	files := worktest.Files{}
	for i := range buyers {
		files[fmt.Sprintf("heraklion/agents/Buyer %04d.JSON", i)] = `{"role": "buyer", "budget": 5, "goals": [{"item": "black olives", "quantity": 4}]}`
	}
	return serve(t, worktest.Heraklion(t).With(files).Dir)
}

// talkative serves Heraklion with a Xenos who only ever asks, and leaves over 1,000 entries.
func talkative(t testing.TB) *site {
	var lots atomic.Int64
	return serve(t, withModel(t, func(llmtest.Request) llmtest.Reply {
		queries := make([]string, 10)
		for i := range queries {
			queries[i] = fmt.Sprintf(`{"action": "QUERY", "targetAgent": "Moe", "topic": "black olives", "quantity": %d}`, 4*lots.Add(1))
		}
		return llmtest.Reply{Content: `{"actions": [` + strings.Join(queries, ",") + `]}`, PromptTokens: 1, ResponseTokens: 1}
	}).Set(xenosFile, `{"model": "mock", "limits": {"steps": 50}}`).Dir)
}

func TestACrowdIsPagedAndSearched(t *testing.T) {
	p := crowded(t, 40).open(heraklion)
	p.press("Run all")
	p.shows(".stats", "41 of 41", "$99.50", "43 trades")
	p.counts(".buyers tbody tr", 10)
	p.press("Next page")
	p.shows(".buyers tbody tr:first-child", "Buyer 0010")
	p.fill("[type=search]", "xen")
	p.counts(".buyers tbody tr", 1)
	p.until(`location.hash.endsWith("?buyer=xen")`)
}

func TestALongConversationArrivesWhole(t *testing.T) {
	s := talkative(t)
	p := s.open(xenos)
	p.press("Run")
	p.shows(".title", "Failure")
	file, err := s.File(t.Context(), "Xenos", "heraklion")
	must(t, err)
	if len(file.Conversation) < 1000 {
		t.Fatalf("the conversation has only %d entries", len(file.Conversation))
	}
	p.counts(".timeline > li", len(file.Conversation))

	p.visit(xenos + "?entry=900")
	p.do(chromedp.Reload())
	p.counts(".timeline > li", len(file.Conversation))
	p.keepsInView(".chosen")
	p.press("Newest")
	p.keepsInView(".timeline > li:last-child")
}

// keepsInView waits first for the frames in which the lines that have come into view get their true heights.
func (p tab) keepsInView(selector string) {
	p.t.Helper()
	evaluate[bool](p, `(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); return true })()`)
	p.until(`(box => box.top >= 0 && box.top < innerHeight)(document.querySelector(%s).getBoundingClientRect())`, selector)
}
