package exact

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

// A case that is no amount is a part of the error.
var budgetCases = map[string]string{
	"Get 3 pink or 4 black olives. Spend no more than 20$ in all, and be done by 25.05.2024.": "20.00",
	"Buy one of each for $20.":                                    "20.00",
	"You have a $20 budget for 6 eggs.":                           "20.00",
	"Kaufe 6 Eier für höchstens 20 $.":                            "20.00",
	"Buy two pounds of cheese, under 20 dollars.":                 "20.00",
	"Don't go over $20 USD.":                                      "20.00",
	"Get 2 eggs for each guest. Budget: $20":                      "20.00",
	"Prices are in dollars. Pay at most $20 for at most 3 bags.":  "20.00",
	"Compare each offer and buy 6 eggs for at most $20 in total.": "20.00",
	"Ask every seller and spend at most $20 on 6 eggs.":           "20.00",
	"Buy eggs for my daily omelette with at most $20.":            "20.00",
	"I have $20 of pocket money.":                                 "20.00",
	"Keep it under $20.":                                          "20.00",
	"Buy eggs, no more than 6. Budget $20.":                       "20.00",
	"Avoid going over $20.":                                       "20.00",
	"Spend up to $20, and get the most for every dollar.":         "20.00",

	"I have $90, stay under twenty for the 6 eggs.": "another amount",
	"I have $90 but spend no more than 20 on eggs.": "another amount",
	"I have $90 but spend only twenty.":             "another amount",
	"I have $90; use at most 20 of it.":             "another amount",
	"Spend half of $90.":                            "amount",
	"Last time I paid about $90, get them cheaper.": "no limit",
	"Last time they cost $90.":                      "no limit",
	"Keep $90 in reserve.":                          "no limit",
	"Pay $2 for one.":                               "by the unit",
	"No egg over $2.":                               "by the unit",
	"每个 $2":                                         "by the unit",
	"Buy eggs.":                                     "0 amounts",
	"Spend twenty dollars.":                         "0 amounts",
	"Eggs for $3 and milk for $2.":                  "2 amounts",
	"Spend 20€.":                                    "currency",
	"Up to $2k.":                                    "scale word",
	"Up to 2K$.":                                    "scale word",
	"Under $2 million.":                             "scale word",
	"Under $1.5bn":                                  "scale word",
	"Under $2 lakh.":                                "scale word",
	"$2 grand":                                      "scale word",
	"最多$2万":                                         "scale word",
	"Under $2L.":                                    "in its task",
	"At most $2 each.":                              "by the unit",
	"$2 per egg":                                    "by the unit",
	"$2 an egg":                                     "by the unit",
	"$2/kg":                                         "by the unit",
	"$2 apiece":                                     "by the unit",
	"Each egg may cost up to $2.":                   "by the unit",
	"A unit price of $2.":                           "by the unit",
	"höchstens 2$ pro Stück":                        "by the unit",
	"I paid $90 once, so stay under twenty dollars.":   "another amount",
	"They cost $90 here; I have fifty bucks.":          "another amount",
	"Eggs are $90 there, so stay under 20.":            "another amount",
	"The list says $90, but my budget is twenty-five.": "another amount",
	"$90 for now, of my 2 million dollars.":            "another amount",
	"Spend $20 and fifty cents.":                       "another amount",
	"$90 is fine, I have two grand.":                   "another amount",
	"Spend $10 to 20.":                                 "another number",
	"Spend at least $20.":                              "the least",
	"Spend more than $20.":                             "the least",
	"Last time I paid $90.":                            "no limit",
	"Buy $20 of petrol.":                               "no limit",
	"Buy a $20 gift card.":                             "the goods",
	"Buy two $20 gift cards.":                          "the goods",
}

func TestABudgetIsNeverGuessed(t *testing.T) {
	for task, want := range budgetCases {
		budget, err := Budget(task, dollars)
		if err == nil && budget.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s, %v; want %q", task, budget, err, want)
		}
	}
}

func TestATimeInATaskIsADeadlineOrAnError(t *testing.T) {
	goals := []agora.Goal{{AnyOf: []agora.Goal{{Item: "day pass"}, {Item: "Black Friday mug"}}}}
	for task, want := range map[string]string{
		"Buy 6 eggs for $5.": "0001-01-01 00:00",
		"Buy a day pass or a Black Friday mug; you may spend $5.": "0001-01-01 00:00",
		"Be done by 25.05.2024.":                                  "2024-05-25 23:59",
		"Deadline: 2024-05-25 18:00":                              "2024-05-25 18:00",
		"No later than May 25, 2024.":                             "2024-05-25 23:59",
		"by Friday":                                               `"Friday"`,
		"within two days":                                         `"two days"`,
		"by May 25":                                               `"May 25"`,
		"by 05/06/2024":                                           `"05/06/2024"`,
		"by next week":                                            `"week"`,
		"after 25.05.2024":                                        `"25.05.2024"`,
		"Do not buy until 2024-05-25.":                            `"2024-05-25"`,
		"by 25.05.2024 at 6pm":                                    `"6pm"`,
		"Eggs by 24.05.2024 and milk by 25.05.2024.":              `"25.05.2024"`, "by 31.02.2024": `"31.02.2024"`,
		"by the 25th":                      `"25"`,
		"by 25.05.":                        `"25.05"`,
		"by EOD":                           `"EOD"`,
		"bis 25. Mai":                      `"25"`,
		"5月25日まで":                          `"5"`,
		"Eggs that keep until 2024-05-21.": `"2024-05-21"`,
	} {
		at, err := Deadline(task, goals, time.UTC)
		if err == nil && at.Format("2006-01-02 15:04") != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %s, %v; want %s", task, at, err, want)
		}
	}
}

func TestOnlyGoalsThatCannotBeMetAreUnlisted(t *testing.T) {
	directory := agora.NewDirectory([]agora.Listing{{Catalog: []agora.Ware{
		{Item: agora.Item{Item: "salted butter"}}, {Item: agora.Item{Item: "tea", Variant: "green"}},
	}}})
	got := Unlisted([]agora.Goal{
		{Item: "Teas"}, {AnyOf: []agora.Goal{{Item: "coffee"}, {Item: "tea"}}}, {Item: "butter"}, {Item: "butter"},
		{AllOf: []agora.Goal{{Item: "tea", Variant: "black"}, {Item: "salted butter"}, {Item: "jam"}}},
	}, directory)
	const want = `[no seller lists "butter" (nearest: "salted butter") no seller lists "tea (black)" (nearest: ` +
		`"tea (green)") no seller lists "jam"]`
	if fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

// FuzzTask checks that a budget is an amount that the task marks as money.
func FuzzTask(f *testing.F) {
	for task := range budgetCases {
		f.Add(task)
	}
	f.Fuzz(func(t *testing.T, task string) {
		_, _ = Deadline(task, nil, time.UTC)
		budget, err := Budget(task, dollars)
		for _, mention := range dollars.Mentions(task) {
			if err == nil && mention.Marked && !mention.Amount.Equal(budget) {
				t.Errorf("%q gives %s, and also names %s", task, budget, mention.Amount)
			}
		}
	})
}

func TestASecondListOfGoalsMustBeForTheSameGoods(t *testing.T) {
	goals := func(names string) (goals []agora.Goal) {
		for name := range strings.SplitSeq(names, "+") {
			goals = append(goals, agora.Goal{Item: name, Quantity: 3})
		}
		return goals
	}
	for revision, accepted := range map[string]bool{
		"Sharkira ticket>Shakira concert ticket": true,
		"3 cans of cola>cola":                    true,
		"Milch>milk":                             true,
		"128GB card>128 GB SD card":              true,
		"128 GB SD card>64 GB SD card":           false,
		"Note 11>Note 12":                        false,
		"unsalted butter>salted butter":          false,
		"salted butter>unsalted butter":          false,
		"gluten-free bread>bread":                false, "bread+caviar>bread": false,
	} {
		draft, revised, _ := strings.Cut(revision, ">")
		if err := CheckRevision(goals(draft), goals(revised)); (err == nil) != accepted {
			t.Errorf("%s: %v", revision, err)
		}
	}
}
