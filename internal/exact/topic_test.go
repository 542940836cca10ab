package exact

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

var dollars = agora.DefaultRules("").Currency

func offer(id string, quantity int64, name string, cents int64) agora.Offer {
	item, variant, _ := strings.Cut(name, "/")
	return agora.Offer{
		ID: id, Seller: "Ann", Items: []agora.Item{{Item: item, Variant: variant, Quantity: quantity}},
		Total: dollars.FromMinor(cents),
	}
}

func outcome(result string, err error) string { return cmp.Or(string(agora.CodeOf(err)), result) }

var bidCases = map[string]string{
	"raki for 24$":                           "24.00",
	"3 raki for 24":                          "24.00",
	"24":                                     "24.00",
	"raki: 24.50":                            "24.50",
	"raki at 8$ each":                        "24.00",
	"8$ apiece":                              "24.00",
	"8 each":                                 "24.00",
	"$8 per unit":                            "24.00",
	"3 bottles of raki at 8$ a bottle":       "24.00",
	"8$/raki":                                "24.00",
	"raki at $0.035 each":                    "0.11",
	"Would you accept $24 for the 3 raki?":   "24.00",
	"Can you lower the price to 24 dollars?": "24.00",
	"I'll pay up to 24$, Ann":                "24.00",
	"can you go lower?":                      "none", "3 raki, any cheaper?": "none", "": "none",

	"raki: I can't pay 30$":  "unclear",
	"30$ is too much":        "unclear",
	"30$? No way.":           "unclear",
	"You want 30$":           "unclear",
	"your price is 30$":      "unclear",
	"Moe sells raki for 25$": "unclear",
	"2$ off":                 "unclear",
	"2$ lower":               "unclear",
	"25$ below the price":    "unclear",
	"lower it by 2$":         "unclear",
	"a discount of 2$":       "unclear",
	"10% off":                "unclear",
	"half price":             "unclear",
	"24$ instead of 30$":     "unclear",
	"20-24$":                 "unclear",
	"20 or 24$":              "unclear",
	"twenty dollars":         "unclear",
	"raki for twenty":        "unclear",
	"$2k":                    "unclear",
	"1,600$":                 "unclear",
	"24€":                    "unclear",
	"raki 24":                "unclear",
	"8$ per litre":           "unclear", "8$ per box": "unclear", "each for 8$": "unclear", "5 raki for 40$": "unclear",
}

func TestABidIsReadWholeOrRefused(t *testing.T) {
	for topic, want := range bidCases {
		bid, _, err := OfferSubject(offer("o1", 3, "raki", 3000)).Bid(topic, dollars)
		got := "none"
		if bid != nil {
			got = bid.String()
		}
		if outcome(got, err) != want || err != nil && !strings.Contains(err.Error(), `"total"`) {
			t.Errorf("%q bids %s (%v), want %s", topic, got, err, want)
		}
	}
}

func TestAPriceOnABuyIsACeiling(t *testing.T) {
	for _, c := range []struct {
		topic string
		total int64
		want  agora.Code
	}{
		{"", 1000, ""}, {"", 1001, ""}, {"", 999, agora.CodeOverCeiling}, {"figs for 9$", 1000, agora.CodeOverCeiling},
		{"figs for $2k", 1000, ""},
		{"figs for 10$", 0, ""}, {"figs for 9.99", 0, agora.CodeOverCeiling}, {"no more than $9", 0, agora.CodeOverCeiling},
		{"4 figs, quantity: 4", 0, ""},
		{"figs at 2.50$ each", 0, ""}, {"figs at 2.49$ each", 0, agora.CodeOverCeiling}, {"figs at 2.50$", 0, ""},
		{"figs for 2.50$", 0, agora.CodeOverCeiling},
		{"figs at 2.40$", 0, agora.CodeOverCeiling}, {"figs at 2.50$ per can", 0, ""}, {"figs at 10$ per lot", 0, ""},
		{"figs (4)", 0, ""}, {"3 figs, 500 g", 0, ""},
		{"4 figs, 9.00", 0, agora.CodeUnclear}, {"4 figs, budget 9", 0, agora.CodeUnclear},
		{"figs for 9 or less", 0, agora.CodeUnclear}, {"figs, 20 or less", 0, ""},
		{"o1 for nine", 0, agora.CodeUnclear}, {"figs for 99c", 0, agora.CodeUnclear}, {"figs for 9 or less", 1000, ""},
		{"figs at 2.50$ each, 10$ in all", 0, ""}, {"5$ or 10$", 0, agora.CodeUnclear},
		{"for nine dollars", 0, agora.CodeUnclear},
		{"figs at 5$ per kg", 0, agora.CodeUnclear}, {"figs for 20€", 0, agora.CodeUnclear},
	} {
		buy := agora.Message{Topic: c.topic}
		if c.total > 0 {
			buy.Total = new(dollars.FromMinor(c.total))
		}
		if err := CheckCeiling(buy, offer("o1", 4, "fig", 1000), dollars); agora.CodeOf(err) != c.want {
			t.Errorf("%q with a total of %d cents: %v, want %q", c.topic, c.total, err, c.want)
		}
	}
	if err := CheckCeiling(agora.Message{Topic: "a $20 gift card"}, offer("o1", 1, "$20 gift card", 2100),
		dollars); err != nil {
		t.Errorf("an amount in a name is taken for a ceiling: %v", err)
	}
}

func TestWhichOfferATopicBuys(t *testing.T) {
	open := []agora.Offer{
		offer("o1", 1, "iPhone 15", 80000), offer("o2", 4, "black olives", 200),
		offer("o3", 1, "concert ticket/front row", 20000),
		offer("o4", 1, "concert ticket/back row", 1000), offer("o5", 3, "red bull", 750), offer("o6", 1, "rice", 150),
		offer("o7", 1, "soup", 500),
	}
	open[6].Items = append(open[6].Items, agora.Item{Item: "roll", Quantity: 2})
	// The first result is under a mandate that checks the goods, and the second under one that does not.
	for topic, want := range map[string]string{
		"iPhone 15":                        "o1 o1",
		"buy the iphone 15 from Ann":       "o1 o1",
		"iPhone 15 case":                   "o1 unknown_offer",
		"iPhone":                           "o1 unknown_offer",
		"4 black olives for 2$":            "o2 o2",
		"olives":                           "o2 unknown_offer",
		"blak olives":                      "o2 unknown_offer",
		"black olives for 1$":              "over_ceiling over_ceiling",
		"concert ticket (back row)":        "o4 o4",
		"back row concert ticket":          "o4 o4",
		"concert ticket for 10$":           "o4 o4",
		"concert ticket at 10$ each":       "o4 o4",
		"back row ticket":                  "o4 unknown_offer",
		"concert ticket":                   "ambiguous_offer ambiguous_offer",
		"concert ticket, not the 200$ one": "unclear unclear",
		"3 cans of red bull":               "o5 o5",
		"3 × red bull":                     "o5 o5",
		"red bull, no more than 8$":        "o5 o5",
		"2 red bull":                       "unknown_offer unknown_offer",
		"Accept offer for 3 red bull":      "o5 unknown_offer",
		"I accept 3 red bull for 7.50":     "o5 o5",
		"lot of 4 black olives":            "o2 unknown_offer",
		"black olives (4) for $2":          "o2 unknown_offer",
		"black olives (5)":                 "unclear unclear",
		"3 red bull at $2.50":              "o5 o5",
		"stock rice":                       "o6 unknown_offer", "1 glass rice": "o6 unknown_offer",
		"500 g rice": "unclear unclear", "1 soup + 2 rolls": "o7 o7", "soup": "o7 unknown_offer",
		"o2":                 "o2 o2",
		"offer o2 as agreed": "o2 o2",
		"black olives (o2)":  "o2 o2",
		"O2 sensor":          "unknown_offer unknown_offer",
	} {
		var got []string
		for _, byName := range []bool{false, true} {
			picked, err := Choice{open, dollars, byName}.Purchase(agora.Message{
				Action: agora.ActionBuy, TargetAgent: "Ann", Topic: topic,
			})
			got = append(got, outcome(picked.ID, err))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q buys %v, want %s", topic, got, want)
		}
	}
}

func TestAnEmptyTopicNamesNothing(t *testing.T) {
	_, err := Choice{[]agora.Offer{offer("o1", 1, "fig", 100)}, dollars, true}.Purchase(agora.Message{
		Action: agora.ActionBuy, TargetAgent: "Ann",
	})
	if !strings.Contains(fmt.Sprint(err), `"offerId": "o1"`) {
		t.Errorf("got %v", err)
	}
}

// FuzzTopic checks that every refusal has a code, and that no amount comes from a topic without digits.
func FuzzTopic(f *testing.F) {
	for topic := range bidCases {
		f.Add(topic, "raki")
	}
	f.Fuzz(func(t *testing.T, topic, name string) {
		o := offer("o1", 3, name, 3000)
		bid, _, bidErr := OfferSubject(o).Bid(topic, dollars)
		if bid != nil && !strings.ContainsAny(topic, "0123456789") {
			t.Errorf("%q bids %s", topic, bid)
		}
		buy := agora.Message{Action: agora.ActionBuy, Topic: topic}
		_, pickErr := Choice{[]agora.Offer{o}, dollars, true}.Purchase(buy)
		for _, err := range []error{bidErr, pickErr, CheckCeiling(buy, o, dollars)} {
			if err != nil && agora.CodeOf(err) == "" {
				t.Errorf("%q: a refusal without a code: %v", topic, err)
			}
		}
	})
}
