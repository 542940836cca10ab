package reading

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// monday is when all tasks are read.
var monday = time.Date(2025, 3, 3, 9, 0, 0, 0, time.UTC)

func load(t testing.TB, name string, into any) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// briefing returns a task on one of the markets in testdata, with some more sellers.
func briefing(t testing.TB, market, task string, more ...agora.Listing) Briefing {
	t.Helper()
	var markets map[string]struct {
		Currency string
		Sellers  []agora.Listing
	}
	load(t, "markets.json", &markets)
	rules := agora.DefaultRules(market)
	var err error
	rules.Currency, err = agora.ParseCurrency(markets[market].Currency)
	if err != nil {
		t.Fatal(err)
	}
	directory := agora.NewDirectory(slices.Concat(markets[market].Sellers, more))
	return Briefing{Task: task, Rules: rules, Now: monday, Directory: directory}
}

func reader(t testing.TB, b Briefing) *Reader {
	t.Helper()
	r, err := New(b)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// brief writes a reading as the answers in testdata are written.
func brief(read agent.Reading) string {
	var parts []string
	for _, goal := range read.Goals {
		parts = append(parts, goal.String())
	}
	if read.Budget != nil {
		parts = append(parts, "budget "+read.Budget.String())
	}
	if !read.Deadline.IsZero() {
		parts = append(parts, "by "+read.Deadline.Format("2006-01-02 15:04"))
	}
	return strings.Join(parts, "; ")
}
