package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

func TestAModelIsToldOfBasketsOnlyWhereGoodsHaveDetails(t *testing.T) {
	view := View{Name: "Bo", Rules: agora.DefaultRules("fair"), Actions: agora.BuyerActions(), Now: time.Unix(0, 0)}
	view.Mandate.Budget, view.Met = &agora.Budget{Unlimited: true}, make([]bool, 2)
	for _, name := range []string{"jar", "lid"} {
		view.Mandate.Goals = append(view.Mandate.Goals, agora.Goal{Item: name, Quantity: 1})
		view.Offers = append(view.Offers, agora.Offer{
			ID: "o" + name, Seller: "Ann", Items: []agora.Item{{Item: name, Quantity: 1}}, Expires: time.Unix(60, 0),
		})
	}
	for _, mode := range []llm.ReplyMode{llm.ReplyTools, llm.ReplySchema} {
		for _, view.Rules.Detailed = range []bool{false, true} {
			request := view.Request(llm.Prompt{}, llm.Config{ReplyMode: mode, ContextTokens: 8000})
			for part, text := range map[string]string{
				"prompt": request.Prompt.String(), "schema": string(request.Reply.Parameters),
			} {
				if strings.Contains(text, "offerIds") != view.Rules.Detailed {
					t.Errorf("with details %v, the %s for %s is:\n%s", view.Rules.Detailed, part, mode, text)
				}
			}
		}
	}
}

func TestALongOrderIsSplitWithinTheLimitsOfABuy(t *testing.T) {
	for items, want := range map[int]string{1: "[50 10]", 20: "[25 25 10]"} {
		var sizes []int
		for _, ids := range basketsOf(slices.Repeat([]agora.Offer{{Items: make([]agora.Item, items)}}, 60)) {
			sizes = append(sizes, len(ids))
		}
		if fmt.Sprint(sizes) != want {
			t.Errorf("60 offers of %d items: %v, want %s", items, sizes, want)
		}
	}
}
