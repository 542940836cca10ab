//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	fair = "/v1/agoras/fair"
	// richBudget, in cents, covers every item at the highest price.
	richBudget = 1200
)

var (
	fairItems = []string{"figs", "honey", "thyme"}
	// fairPrices holds each seller's price for any item, in cents.
	fairPrices = map[string]int64{"Ada": 200, "Bo": 300, "Cy": 400}
)

// crowd is an agora whose buyers each want one of every item, with too few to go round.
// Half of the buyers can pay any price, and they alone would buy up the stock.
type crowd struct {
	worktest.Workspace
	t     *testing.T
	model *slowModel
	// budgets are in cents, by buyer.
	budgets map[string]int64
	// stock is what each seller has of each item.
	stock int64
}

func newCrowd(t *testing.T, buyers int) *crowd {
	c := &crowd{t: t, model: newSlowModel(t), budgets: map[string]int64{}, stock: int64(buyers * 3 / 20)}
	files := worktest.Files{"models.JSON": c.model.configuration(), "fair/agora.JSON": `{"replyTimeout": "1m"}`}
	for seller, price := range fairPrices {
		var catalog []string
		for _, item := range fairItems {
			catalog = append(catalog, fmt.Sprintf(`{"item": %q, "price": %d, "stock": %d}`, item, price/100, c.stock))
		}
		files["fair/agents/"+seller+".JSON"] = `{"role": "seller", "catalog": [` + strings.Join(catalog, ",") + `]}`
	}
	goals, _ := json.Marshal(fairItems)
	for i := range buyers {
		name := fmt.Sprintf("b%03d", i)
		c.budgets[name] = []int64{richBudget, 500}[i%2]
		files["fair/agents/"+name+".JSON"] = fmt.Sprintf(`{"role": "buyer", "model": "slow", "budget": %d, "goals": %s}`,
			c.budgets[name]/100, goals)
	}
	c.Workspace = worktest.New(t, files)
	return c
}

// serveCommand is for a server that the model knows by a name.
func (c *crowd) serveCommand(name string, args ...string) *exec.Cmd {
	cmd := serveCommandIn(c.t, c.Dir, args...)
	cmd.Env = append(cmd.Environ(), keyVariable+"="+name)
	return cmd
}

func (c *crowd) serve(name string, args ...string) *server {
	c.t.Helper()
	return startServer(c.t, c.serveCommand(name, args...))
}

func (c *crowd) buyers() []string { return slices.Sorted(maps.Keys(c.budgets)) }

func runRequest(buyer string) string { return "POST " + fair + "/conversations/" + buyer + "/run" }

// runAll starts each buyer on one of the servers in turn.
func (c *crowd) runAll(servers ...*server) {
	c.t.Helper()
	for i, buyer := range c.buyers() {
		servers[i%len(servers)].call(202, runRequest(buyer))
	}
}

func listAll[T any](s *server, what string) (all []T) {
	s.t.Helper()
	for after := new(""); after != nil; {
		page := callAs[executor.List[T]](s, 200, "GET "+fair+"/"+what+"?limit=1000&cursor="+*after)
		all, after = append(all, page.Items...), page.Next
	}
	return all
}

func (s *server) summaries() []engine.Summary { return listAll[engine.Summary](s, "conversations") }
func (s *server) receipts() []agora.Receipt   { return listAll[agora.Receipt](s, "receipts") }

// awaitEnd only reads, so it does nothing to make a conversation go on.
func (c *crowd) awaitEnd(s *server) {
	c.t.Helper()
	s.await("every conversation to finish", func() bool {
		summaries := s.summaries()
		if i := slices.IndexFunc(summaries, func(s engine.Summary) bool { return s.Status == engine.Paused }); i >= 0 {
			c.t.Fatalf("%s is paused: %s", summaries[i].Agent, summaries[i].Reason)
		}
		return len(summaries) >= len(c.budgets) &&
			!slices.ContainsFunc(summaries, func(s engine.Summary) bool { return s.Status != engine.Finished })
	})
}

// checkBooks counts for itself, from what REST shows at the end, and trusts no total of the server's.
func (c *crowd) checkBooks(s *server) {
	c.t.Helper()
	sold, paid, bought := map[string]int64{}, map[string]bool{}, map[string][]agora.Receipt{}
	for _, r := range s.receipts() {
		if price, hosted := fairPrices[r.Seller]; paid[r.OfferID] || hosted && r.Total.Minor() != price*r.Items[0].Quantity {
			c.t.Errorf("paid twice or at another price: %+v", r)
		}
		sold[r.Seller+" "+r.Items[0].Item] += r.Items[0].Quantity
		paid[r.OfferID], bought[r.Buyer] = true, append(bought[r.Buyer], r)
	}
	// Selling less would mean that stock was lost.
	for seller := range fairPrices {
		for _, item := range fairItems {
			equal(c.t, item+" sold by "+seller, sold[seller+" "+item], c.stock)
		}
	}
	for _, summary := range s.summaries() {
		c.checkBuyer(summary, bought[summary.Agent])
	}
}

func (c *crowd) checkBuyer(summary engine.Summary, ledger []agora.Receipt) {
	c.t.Helper()
	spent, items := int64(0), map[string]bool{}
	for _, r := range ledger {
		spent, items[r.Items[0].Item] = spent+r.Total.Minor(), true
	}
	if spent != summary.Spent.Minor() || spent > c.budgets[summary.Agent] || len(items) != len(ledger) ||
		len(summary.Receipts) != len(ledger) || (summary.State == engine.Success) != (len(items) == len(fairItems)) {
		c.t.Errorf("%s ended in %s with %s of %s spent, and the ledger has %+v",
			summary.Agent, summary.State, summary.Spent, summary.Budget, ledger)
	}
}

func (c *crowd) pathOf(buyer string) string {
	return filepath.Join(c.Dir, "conversations", "fair", buyer+".JSON")
}

// awaitFile waits for a text in a conversation file.
func (s *server) awaitFile(name, text string) {
	s.t.Helper()
	s.await(text+" in "+name, func() bool {
		file, _ := os.ReadFile(filepath.Join(s.cmd.Dir, "conversations", name))
		return strings.Contains(string(file), text)
	})
}

// onDisk reads every conversation file.
func (c *crowd) onDisk() map[string]map[string]any {
	c.t.Helper()
	files := map[string]map[string]any{}
	for _, buyer := range c.buyers() {
		var file map[string]any
		if err := json.Unmarshal([]byte(readText(c.t, c.pathOf(buyer))), &file); err != nil {
			c.t.Fatalf("the file of %s: %v", buyer, err)
		}
		files[buyer] = file
	}
	return files
}

func (c *crowd) checkFiles(s *server, files map[string]map[string]any) {
	c.t.Helper()
	for buyer, file := range files {
		if stored := s.call(200, "GET "+fair+"/conversations/"+buyer); !reflect.DeepEqual(file, stored) {
			c.t.Errorf("the file of %s has revision %v, and differs from the database's, which has %v",
				buyer, file["revision"], stored["revision"])
		}
	}
}

// audit wants a clean audit of a workspace whose servers have stopped.
func (c *crowd) audit(args ...string) {
	c.t.Helper()
	if aside, _ := filepath.Glob(c.pathOf("*") + ".*"); len(aside) > 0 {
		c.t.Errorf("files were set aside: %v", aside)
	}
	launch(c.t, command(c.t, c.Dir, append([]string{"audit"}, args...)...)).awaitExit(exitDone, "")
}
