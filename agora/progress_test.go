package agora

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// bought reads "4 olives + 1 ticket/back #organic" as a receipt.
func bought(lines ...string) (receipts []Receipt) {
	for _, line := range lines {
		goods, tags, _ := strings.Cut(line, " #")
		receipt := Receipt{SellerTags: strings.Fields(tags)}
		for part := range strings.SplitSeq(goods, " + ") {
			item := wares(part[2:])[0].Item
			item.Quantity = int64(part[0] - '0')
			receipt.Items = append(receipt.Items, item)
		}
		receipts = append(receipts, receipt)
	}
	return receipts
}

func wanting(quantity int64, item string) Goal { return Goal{Item: item, Quantity: quantity} }

func TestProgress(t *testing.T) {
	either := Goal{AnyOf: []Goal{wanting(3, "pink olives"), wanting(4, "black olives")}}
	meal := Goal{AllOf: []Goal{wanting(1, "soup"), wanting(2, "roll")}}
	for name, c := range map[string]struct {
		goals    []Goal
		receipts []Receipt
		want     string
	}{
		"quantities add up":           {[]Goal{wanting(3, "can")}, bought("1 Cans", "2 can"), "[true]"},
		"a near match does not count": {[]Goal{wanting(1, "Shakira ticket")}, bought("1 Sharkira ticket"), "[false]"},
		"alternatives do not mix":     {[]Goal{either}, bought("2 pink olives", "3 black olives"), "[false]"},
		"a unit counts once":          {[]Goal{wanting(2, "can"), wanting(2, "can")}, bought("3 can"), "[true false]"},
		"goods go where they help most": {
			[]Goal{either, wanting(3, "pink olives")}, bought("3 pink olives", "4 black olives"), "[true true]",
		},
		"variants are shared out": {
			[]Goal{wanting(1, "seat"), {Item: "seat", Variant: "front"}}, bought("1 seat/front", "1 seat/back"), "[true true]",
		},
		"allOf on one receipt":  {[]Goal{meal}, bought("1 soup + 2 rolls"), "[true]"},
		"allOf on two receipts": {[]Goal{meal}, bought("1 soup", "2 rolls"), "[false]"},
		"all tags are needed": {
			[]Goal{{Item: "egg", SellerTags: []string{"Organic", "local"}}}, bought("1 egg #organic"), "[false]",
		},
		"tags reach alternatives": {
			[]Goal{{AnyOf: either.AnyOf, SellerTags: []string{"Organic"}}}, bought("3 pink olives #organic"), "[true]",
		},
	} {
		if got := fmt.Sprint(Progress(c.goals, c.receipts)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAnAliasCounts(t *testing.T) {
	receipts := bought("4 black olives")
	receipts[0].Items[0].Aliases = []string{"kalamata olives"}
	if !Progress([]Goal{wanting(4, "Kalamata olive")}, receipts)[0] {
		t.Error("the goal is not met")
	}
}

func TestServes(t *testing.T) {
	either := Goal{AnyOf: []Goal{wanting(1, "fig"), wanting(2, "date")}}
	meal := Goal{AllOf: []Goal{wanting(1, "soup"), wanting(2, "roll")}}
	for name, c := range map[string]struct {
		goals []Goal
		held  []Receipt
		offer string
		want  bool
	}{
		"a part of a goal":                   {[]Goal{wanting(3, "can")}, nil, "1 can", true},
		"something else":                     {[]Goal{wanting(3, "can")}, nil, "1 fig", false},
		"more for a goal that is met":        {[]Goal{wanting(3, "can"), wanting(1, "fig")}, bought("3 can"), "1 can", false},
		"another alternative of a met goal":  {[]Goal{either, wanting(1, "can")}, bought("1 fig"), "2 date", false},
		"one that frees goods for its rival": {[]Goal{either, wanting(1, "fig")}, bought("1 fig"), "1 date", true},
		"a part of an allOf":                 {[]Goal{meal}, nil, "1 soup", false},
		"a whole allOf":                      {[]Goal{meal}, nil, "1 soup + 2 roll", true},
	} {
		if got := Serves(Offer{Items: bought(c.offer)[0].Items}, c.goals, c.held); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func anyOf(goals ...Goal) Goal { return Goal{AnyOf: goals} }

func atMost(minor int64, goal Goal) Goal {
	goal.MaxPrice = &Money{minor: minor}
	return goal
}

// paidFor reads "2 fig + 1 date = 7" as a receipt.
func paidFor(lines ...string) (receipts []Receipt) {
	for _, line := range lines {
		goods, total, _ := strings.Cut(line, " = ")
		receipt := bought(goods)[0]
		receipt.Total.minor, _ = strconv.ParseInt(total, 10, 64)
		receipts = append(receipts, receipt)
	}
	return receipts
}

func offerOf(line string) Offer {
	receipt := paidFor(line)[0]
	return Offer{ID: "o1", Items: receipt.Items, Total: receipt.Total}
}

func TestACountThatIsOutOfReachSaysSo(t *testing.T) {
	// To meet all of these is to split large numbers into two halves of one sum.
	r := rand.New(rand.NewPCG(1, 1))
	var sum int64
	goals := several(40, func() Goal {
		units := 1e6 + r.Int64N(1e7)
		sum += units
		return anyOf(wanting(units, "fig"), wanting(units, "date"))
	})
	receipts := []Receipt{{Items: []Item{{Item: "fig", Quantity: sum / 2}, {Item: "date", Quantity: sum - sum/2}}}}
	if count := NewTally(goals, receipts).Count(); count.Exact || CountMet(count.Met) != 39 {
		t.Errorf("%+v", count)
	}
}

func TestCheckNeeded(t *testing.T) {
	fig, date := wanting(1, "fig"), wanting(1, "date")
	olives := anyOf(wanting(3, "pink"), wanting(4, "black"))
	meal := Goal{AllOf: []Goal{wanting(1, "soup"), wanting(2, "roll")}}
	for name, c := range map[string]struct {
		goals []Goal
		held  []Receipt
		offer string
		lot   int64
		want  string
	}{
		"just the need":            {[]Goal{wanting(3, "can")}, nil, "3 can", 1, ""},
		"a part of it":             {[]Goal{wanting(3, "can")}, nil, "2 can", 1, ""},
		"one too many":             {[]Goal{wanting(3, "can")}, nil, "4 can", 1, "need only 3: ask for 3 × can instead"},
		"less than a lot too many": {[]Goal{wanting(5, "can")}, nil, "8 can", 4, ""},
		"a lot too many":           {[]Goal{wanting(3, "can")}, nil, "8 can", 4, "need only 3: ask for 4 × can instead"},
		"what is held counts":      {[]Goal{wanting(3, "can")}, bought("2 can"), "3 can", 1, "ask for 1 × can instead"},
		"all goals count":          {[]Goal{wanting(3, "fig"), anyOf(date, fig)}, nil, "4 fig", 1, ""},
		"nothing of use":           {[]Goal{fig}, nil, "1 can", 1, "(1 × can) serves no open goal"},
		"an extra line": {
			[]Goal{fig}, nil, "1 fig + 1 can", 1, "1 × can, which serves no open goal: ask for 1 × fig instead",
		},
		"a line for a met goal":     {[]Goal{fig, date}, bought("1 fig"), "1 date + 1 fig", 1, "has 1 × fig, which"},
		"both alternatives":         {[]Goal{olives}, nil, "3 pink + 4 black", 1, "ask for 4 × black instead"},
		"parts of both":             {[]Goal{olives}, nil, "2 pink + 2 black", 1, "ask for 2 × pink instead"},
		"both, for two goals":       {[]Goal{olives, olives}, nil, "2 pink + 2 black", 1, ""},
		"two variants for one need": {[]Goal{wanting(5, "fig")}, nil, "2 fig/red + 2 fig/green", 1, ""},
		"two variants beyond it": {
			[]Goal{wanting(5, "fig")}, nil, "3 fig/red + 3 fig/green", 1, "ask for 2 × fig (red) + 3 × fig (green)",
		},
		"one that frees goods": {[]Goal{anyOf(fig, date), wanting(3, "fig")}, bought("1 fig"), "1 date", 1, ""},
		"one that frees none of use": {
			[]Goal{anyOf(fig, date), anyOf(fig, date), anyOf(fig, wanting(1, "nut")), fig}, bought("2 date", "1 fig"), "1 date",
			1, "serves no open goal",
		},
		"a whole allOf":         {[]Goal{meal}, nil, "1 soup + 2 roll", 1, ""},
		"an allOf with a rival": {[]Goal{wanting(1, "soup"), meal}, nil, "1 soup + 2 roll", 1, ""},
		"an allOf and a part":   {[]Goal{wanting(2, "roll"), meal}, nil, "1 soup + 3 roll", 1, ""},
		"an allOf and a half":   {[]Goal{meal}, nil, "1 soup + 3 roll", 1, "ask for 1 × soup + 2 × roll instead"},
	} {
		offer := offerOf(c.offer)
		lots := slices.Repeat([]int64{c.lot}, len(offer.Items))
		if exceeds := NewTally(c.goals, c.held).Exceeds(offer, lots); exceeds != (c.want != "") {
			t.Errorf("%s: Exceeds is %t", name, exceeds)
		}
		err := NewTally(c.goals, c.held).CheckNeeded(offer, lots)
		if (err == nil) != (c.want == "") ||
			err != nil && (CodeOf(err) != CodeOutsideMandate || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}

func TestCheckCeilings(t *testing.T) {
	fig, date, figs := wanting(1, "fig"), wanting(1, "date"), wanting(3, "fig")
	for name, c := range map[string]struct {
		goals []Goal
		paid  []Receipt
		// goods may cost most, and no more.
		goods string
		most  int
	}{
		"one purchase":                {[]Goal{atMost(10, figs)}, nil, "3 fig", 10},
		"a part may take all":         {[]Goal{atMost(10, figs)}, nil, "1 fig", 10},
		"parts add up":                {[]Goal{atMost(10, figs)}, paidFor("2 fig = 8"), "1 fig", 2},
		"surplus units":               {[]Goal{atMost(10, fig)}, nil, "9 fig", 10},
		"more for a met goal":         {[]Goal{atMost(10, fig)}, paidFor("1 fig = 7"), "1 fig", 3},
		"with a thing of no use":      {[]Goal{atMost(10, fig)}, nil, "1 fig + 1 nut", 10},
		"with a goal without a limit": {[]Goal{atMost(10, fig), date}, nil, "1 fig + 1 date", 10},
		"two limits":                  {[]Goal{atMost(10, fig), atMost(5, date)}, nil, "1 fig + 1 date", 15},
		"a shared total is moved": {
			[]Goal{atMost(10, figs), atMost(5, date)}, paidFor("1 fig + 1 date = 8"), "2 fig", 7,
		},
		"alternatives add up":       {[]Goal{atMost(10, anyOf(figs, date))}, paidFor("1 fig = 4"), "1 date", 6},
		"an alternative's own":      {[]Goal{anyOf(atMost(4, figs), atMost(9, date))}, paidFor("1 fig = 4"), "1 date", 9},
		"the lower of two":          {[]Goal{atMost(6, anyOf(atMost(9, fig), date))}, nil, "1 fig", 6},
		"the parts of an allOf":     {[]Goal{{AllOf: []Goal{atMost(4, fig), atMost(3, date)}}}, nil, "1 fig + 1 date", 7},
		"one part of an allOf":      {[]Goal{{AllOf: []Goal{atMost(4, fig), date}}}, nil, "1 fig + 1 date", 4},
		"a unit has one goal":       {[]Goal{atMost(2, fig), atMost(5, fig)}, nil, "1 fig", 5},
		"equal units cost the same": {[]Goal{atMost(2, fig), atMost(2, fig)}, nil, "2 fig", 4},
		"the rival is met":          {[]Goal{atMost(2, fig), fig}, paidFor("1 fig = 50"), "1 fig", 2},
		"goods are shared out afresh": {
			[]Goal{atMost(3, anyOf(fig, date)), atMost(3, fig)}, paidFor("1 fig = 3"), "1 date", 3,
		},
		"dear goods go to the richest": {[]Goal{atMost(2, fig), atMost(9, fig)}, paidFor("1 fig = 2"), "1 fig", 9},
	} {
		tally := NewTally(c.goals, c.paid)
		if err := tally.CheckCeilings(offerOf(fmt.Sprint(c.goods, " = ", c.most))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if err := tally.CheckCeilings(offerOf(fmt.Sprint(c.goods, " = ", c.most+1))); CodeOf(err) != CodeOverCeiling {
			t.Errorf("%s: one more gives %v", name, err)
		}
	}
}

func TestGoodsThatAreTooDearForAGoalDoNotMeetIt(t *testing.T) {
	count := NewTally([]Goal{atMost(2, wanting(1, "fig")), wanting(5, "fig")}, paidFor("2 fig = 20")).Count()
	if CountMet(count.Met) != 0 || !count.WithinCeilings {
		t.Errorf("%+v", count)
	}
}
