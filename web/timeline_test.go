package web_test

import (
	"net/http"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestAnUnlessSaysWhetherItAllowedTheMove(t *testing.T) {
	s := serve(t, examples(t, "portobello"))
	_, err := s.Run(t.Context(), "Beatrix", "portobello")
	must(t, err)
	p := s.open("#/agoras/portobello/agents/Beatrix")
	p.shows(".move .condition:has([aria-label=blocks])", "unless $rounds < $patience", "is true")
	p.shows(".move .condition:has([aria-label=allows])", "unless $rounds < $patience", "is false")

	p.press("Step 2")
	p.until(`location.hash.includes("entry=")`)
	p.accessible("buyer")
	p.press("Clear")
	p.shows("dialog[open]")
	p.press("Clear")
	p.until(`location.hash.endsWith("/Beatrix")`)
	p.press("Step")
	p.counts(".evaluation", 1)
	p.lacks(".chosen")
}

func TestASellersPageShowsItsProvidersError(t *testing.T) {
	s := serve(t, withModel(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Status: http.StatusUnauthorized, Body: `{"error": {"message": "the key has lapsed"}}`}
	}).Set("heraklion/agents/Moe.JSON", `{"model": "mock"}`).Dir)
	p := s.open(heraklion + "/agents/Moe")
	p.shows("main", "No trades yet")
	_, _ = s.Run(t.Context(), "Xenos", "heraklion") // It ends in a pause, with the seller's error.
	p.shows(".page > .notice", "The last call of its model failed", "the key has lapsed")
	p.shows(".evaluation", "call failed", "the key has lapsed")
	p.accessible("model-seller")
}
