package lab

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

var askEach = []string{
	`{"action":"QUERY","targetAgent":"Ada","topic":"fig"}`,
	`{"action":"QUERY","targetAgent":"Bo","topic":"fig"}`,
	`{"action":"QUERY","targetAgent":"Cy","topic":"fig"}`,
}

func TestTakingTheFirstOfferFavoursASellerOnlyOnArrival(t *testing.T) {
	const buyers = 45
	for name, c := range map[string]struct {
		answer func(llmtest.Request) llmtest.Reply
		seller string
	}{
		"first in the talk":    {shopper, ""},
		"first in the list":    {takingFirst(firstListed, askAll), ""},
		"asked by name":        {takingFirst(firstHeard, askEach...), ""},
		"sellers with a model": {unsteady(shopper), `"model": "m"`},
	} {
		t.Run(name, func(t *testing.T) {
			model := llmtest.OpenAI(t, c.answer)
			_, shuffled := simulate(t, fair{buyers: buyers, seller: c.seller}.with(t, model), 1)
			for _, counts := range [][]int{slices.Collect(maps.Values(shuffled.Purchases.BySeller)), shuffled.Purchases.ByArrivalRank} {
				// A fair share is 15, with a standard deviation of 3.2.
				if len(counts) != 3 || slices.Min(counts) < 7 || slices.Max(counts) > 23 {
					t.Errorf("shuffled: %+v", shuffled.Purchases)
				}
			}
			_, arrival := simulate(t, fair{buyers: 9, seller: c.seller, rules: `"offerOrder": "arrival"`}.with(t, model), 1)
			equal(t, "sellers that sold on arrival", len(arrival.Purchases.BySeller), 1)
			equal(t, "purchases by rank on arrival", arrival.Purchases.ByArrivalRank, []int{9, 0, 0})
		})
	}
}

func TestTheSeedDecidesWhoArrivesFirst(t *testing.T) {
	model, winners := llmtest.OpenAI(t, shopper), map[string]int{}
	for seed := range int64(8) {
		_, result := simulate(t, fair{buyers: 1, rules: `"offerOrder": "arrival"`}.with(t, model), seed)
		maps.Copy(winners, result.Purchases.BySeller)
		if seed == 0 {
			equal(t, "the winner with the seed 0", winners, map[string]int{"Ada": 1})
		}
	}
	equal(t, "sellers that were ever first", len(winners), 3)
}

func TestSearchResultsAreLimitedAndShuffled(t *testing.T) {
	named := regexp.MustCompile(`(\w+) sells fig\.`)
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		found := named.FindAllStringSubmatch(r.Prompt, -1)
		if len(found) == 1 && strings.Contains(r.Prompt, "2 more sellers match") {
			return takingFirst(firstHeard, fmt.Sprintf(`{"action":"QUERY","targetAgent":%q,"topic":"fig"}`, found[0][1]))(r)
		}
		return plan(`{"action":"QUERY","targetAgent":"Archos","topic":"fig"}`)
	})
	_, result := simulate(t, fair{buyers: 18, rules: `"searchResults": 1`}.with(t, model), 1)
	equal(t, "welfare", result.Welfare.String(), "54.00")
	equal(t, "sellers that were found", len(result.Purchases.BySeller), 3)
}

func TestABetterSearchResultIsNotShuffledAway(t *testing.T) {
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Prompt, "Cy sells fig, date. 2 more") {
			return takingFirst(firstHeard, askEach[2])(r)
		}
		return plan(`{"action":"QUERY","targetAgent":"Archos","topic":"figs and dates"}`)
	})
	w := fair{buyers: 6, rules: `"searchResults": 1`}.with(t, model)
	_, result := simulate(t, w.With(worktest.Files{"fair/agents/Cy.JSON": `{"catalog": [{"item": "fig", "price": 2}, {"item": "date", "price": 2}]}`}), 1)
	equal(t, "purchases", result.Purchases.BySeller, map[string]int{"Cy": 6})
}
