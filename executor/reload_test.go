package executor_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	annsFile = "depot/agents/Ann.JSON"
	annsList = "depot/ann.csv"
)

// depot has a seller with a price list, and two remote buyers, of which val needs approval.
func depot(t *testing.T) worktest.Workspace {
	const goals = `"remote": true, "budget": 500, "goals": [{"item": "pen", "quantity": 99}, {"item": "ink", ` +
		`"quantity": 99}]`
	return worktest.New(t, worktest.Files{
		annsFile: `{"catalog": {"file": "ann.csv"}}`, annsList: "item,price,stock\npen,2,5\nink,7,3\n",
		"depot/agents/rex.JSON": `{` + goals + `}`, "depot/agents/val.JSON": `{` + goals + `, "approval": "$total > 1"}`,
	})
}

// say sends a remote buyer's message, given without its braces and id, and returns the last reply.
func (m market) say(buyer, fields string) agora.Message {
	m.t.Helper()
	await, err := m.Post(m.ctx, buyer, "depot", fmt.Appendf(nil, `{"id": %q, %s}`, rand.Text(), fields))
	check(m.t, err)
	replies, err := await(m.ctx)
	check(m.t, err)
	return replies[len(replies)-1]
}

func (m market) offerOf(buyer, topic string) agora.Offer {
	m.t.Helper()
	reply := m.say(buyer, `"action": "QUERY", "targetAgent": "Ann", "topic": "`+topic+`"`)
	if len(reply.Offers) != 1 {
		m.t.Fatalf("no offer of %s: %s", topic, reply.Text)
	}
	return reply.Offers[0]
}

// buy returns what was paid, or else the reply's code.
func (m market) buy(buyer string, offer agora.Offer) string {
	m.t.Helper()
	reply := m.say(buyer, `"action": "BUY", "offerId": "`+offer.ID+`"`)
	if reply.Receipt != nil {
		return reply.Receipt.Total.String()
	}
	return string(reply.Code)
}

// reload returns each agora's id and status, and the errors.
func (m market) reload() (statuses, problems string) {
	m.t.Helper()
	result, err := m.Reload(m.ctx)
	check(m.t, err)
	var parts []string
	for _, a := range result.Agoras {
		parts = append(parts, a.ID+" "+a.Status)
	}
	return strings.Join(parts, ", "), strings.Join(result.Faults(), "\n")
}

func (m market) reloaded(want string) {
	m.t.Helper()
	statuses, problems := m.reload()
	equal(m.t, "the reload", statuses+problems, want)
}

func (m market) shelf() string {
	m.t.Helper()
	ann, err := m.Agent(m.ctx, "Ann", "depot")
	check(m.t, err)
	var lines []string
	for _, ware := range ann.Catalog {
		lines = append(lines, fmt.Sprint(*ware.Stock, " ", ware.Item.Item, " at ", ware.Price))
	}
	return strings.Join(lines, ", ")
}

func remove(t *testing.T, w worktest.Workspace, name string) {
	check(t, os.RemoveAll(filepath.Join(w.Dir, "configurations", name)))
}

func TestAReloadChangesPricesAndKeepsOffersAndSales(t *testing.T) {
	w := depot(t)
	m := open(t, w)
	m.reloaded("depot unchanged")
	equal(t, "paid", m.buy("rex", m.offerOf("rex", "2 pens")), "4.00")
	standing := m.offerOf("rex", "pen")
	w.With(worktest.Files{annsList: "item,price,stock\npen,3,5\nink,7,3\n"})
	result, err := m.Reload(m.ctx)
	check(t, err)
	equal(t, "changed", fmt.Sprint(result.Agoras[0].Status, result.Agoras[0].Changed), "reloaded[Ann]")
	equal(t, "the open offer", m.buy("rex", standing), "2.00")
	equal(t, "the shelf", m.shelf(), "2 pen at 3.00, 3 ink at 7.00")
	check(t, m.Recount(m.ctx, "Ann", "depot"))
	equal(t, "after a recount", m.shelf(), "5 pen at 3.00, 3 ink at 7.00")
	equal(t, "a new offer", m.buy("rex", m.offerOf("rex", "5 pens")), "15.00")
	check(t, m.Close())
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
}

func TestOffersAndHoldsOutliveTheirLineTheirSellerAndARestart(t *testing.T) {
	w := depot(t)
	m := open(t, w)
	equal(t, "val's purchase", m.buy("val", m.offerOf("val", "ink")), "held")
	one, two, pen := m.offerOf("rex", "1 ink"), m.offerOf("rex", "2 ink"), m.offerOf("rex", "pen")
	w.With(worktest.Files{annsList: "item,price,stock\npen,3,5\n"})
	m.reloaded("depot reloaded")
	equal(t, "a line that is gone", m.buy("rex", one), "7.00")
	equal(t, "beyond its last stock", m.buy("rex", two), "out_of_stock")
	remove(t, w, annsFile)
	m.reloaded("depot reloaded")
	check(t, m.Close())

	m = open(t, w)
	equal(t, "a seller that is gone", m.buy("rex", pen), "2.00")
	approval, err := m.Decide(m.ctx, "depot", "a1", true)
	check(t, err)
	equal(t, "the hold", fmt.Sprint(approval.Status, " ", approval.Total), "approved 7.00")
	check(t, m.Close())
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
}

func TestEachAgoraTakesAllOfAReloadOrNothing(t *testing.T) {
	for name, c := range map[string]struct {
		file, content, problem string
	}{
		"a broken file": {"depot/agents/Bo.JSON", `{"catalog": [{"item": "pad", "price": "cheap"}]}`, "Bo.JSON:1:"},
		"a currency":    {"depot/agora.JSON", `{"currency": "EUR"}`, "cannot change from USD to EUR"},
		"a clock":       {"depot/agora.JSON", `{"clock": {"start": "2024-05-20"}}`, "needs a restart"},
	} {
		t.Run(name, func(t *testing.T) {
			w := depot(t)
			m := open(t, w)
			w.With(worktest.Files{
				annsList: "item,price,stock\npen,9,5\n", c.file: c.content,
				"new/agents/Cy.JSON": `{"catalog": [{"item": "pad", "price": 1}]}`,
				"new/agents/Di.JSON": `{"budget": 5, "goals": ["pad"]}`,
			})
			statuses, problems := m.reload()
			equal(t, "statuses", statuses, "depot refused, new added")
			contains(t, problems, "keeps its old configuration", c.problem)
			equal(t, "the shelf", m.shelf(), "5 pen at 2.00, 3 ink at 7.00")
			expect(t, m.must(m.Run(m.ctx, "Di", "new")), "success finished 1.00")

			remove(t, w, c.file)
			remove(t, w, "new")
			m.reloaded("depot reloaded, new removed")
			equal(t, "the shelf", m.shelf(), "5 pen at 9.00")
			remove(t, w, "")
			_, problems = m.reload()
			contains(t, problems, "no configurations folder")
		})
	}
}

func TestAConversationGoesOnThroughAReloadOfItsFlowAndModel(t *testing.T) {
	g := newGate()
	w, server := withModel(t, g.respond)
	m := open(t, w)
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	<-g.asked
	w.With(modelsFile(server, `"maxInFlight": 3`)).With(worktest.Files{
		"heraklion/states.JSON": `{"initial": "in", "states": [{"name": "in", "on_enter": "evaluate"}, {"name": "out", "final": true}],
			"transitions": [{"trigger": "replied", "source": "*", "dest": "out"}, {"trigger": "ended", "source": "*", "dest": "out"}]}`,
	})
	m.reloaded("heraklion reloaded")
	for _, reply := range story() {
		g.replies <- reply
	}
	expect(t, m.eventuallyFinished(), "success finished 19.50")
}

func TestABuyerWhoseFileIsGonePauses(t *testing.T) {
	g := newGate()
	w, _ := withModel(t, g.respond)
	m := open(t, w)
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	<-g.asked
	remove(t, w, xenosFile)
	m.reloaded("heraklion reloaded")
	g.replies <- plan("QUERY|Moe|4 black olives")
	paused := m.eventually(func(e executor.Event) bool { return e.Summary != nil && e.Summary.Status == "paused" })
	contains(t, paused.Summary.Reason, `no agent "Xenos"`)
}

func TestAnOverrideHidesAFileUntilItIsDeleted(t *testing.T) {
	w := depot(t)
	m := open(t, w)
	warnings := func() string {
		result, err := m.Reload(m.ctx)
		check(t, err)
		return strings.Join(result.Agoras[0].Warnings, "\n")
	}
	_, _, err := m.PutAgent(m.ctx, "Ann", "depot", []byte(`{"catalog": [{"item": "pen", "price": 1, "stock": 1}]}`))
	check(t, err)
	contains(t, warnings(), "was put over REST", "DELETE /v1/agoras/depot/agents/ann/override")
	equal(t, "the shelf", m.shelf(), "1 pen at 1.00")
	check(t, m.DeleteAgent(m.ctx, "Ann", "depot"))
	contains(t, warnings(), "was deleted over REST")
	for range 2 {
		check(t, m.DeleteOverride(m.ctx, "Ann", "depot"))
		equal(t, "the shelf", m.shelf(), "5 pen at 2.00, 3 ink at 7.00")
	}
	equal(t, "warnings", warnings(), "")

	_, _, err = m.PutAgent(m.ctx, "Guest", "depot", []byte(`{"catalog": [{"item": "pad", "price": 1}]}`))
	check(t, err)
	check(t, m.DeleteOverride(m.ctx, "Guest", "depot"))
	equal(t, "one without a file is gone", agora.CodeOf(m.DeleteOverride(m.ctx, "Guest", "depot")), agora.CodeUnknownAgent)
}

func TestNoOfferIsLostToReloadsUnderWay(t *testing.T) {
	const withInk, withoutInk = "item,price\npen,2\nink,1\n", "item,price\npen,2\n"
	w := depot(t).With(worktest.Files{annsList: withInk})
	m := open(t, w)
	done := make(chan struct{})
	var reloader sync.WaitGroup
	defer reloader.Wait()
	defer close(done)
	reloader.Go(func() {
		for i := 0; ; i++ {
			w.With(worktest.Files{annsList: []string{withoutInk, withInk}[i%2]})
			if _, err := m.Reload(m.ctx); err != nil {
				t.Error(err)
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	for bought := 0; bought < 20; {
		for _, offer := range m.say("rex", `"action": "QUERY", "targetAgent": "Ann", "topic": "ink"`).Offers {
			equal(t, "paid", m.buy("rex", offer), "1.00")
			bought++
		}
		// So many steps without a purchase would end the mission.
		check(t, m.ClearConversation(m.ctx, "rex", "depot"))
	}
}

func TestOneReloadReachesEveryServer(t *testing.T) {
	var folders []worktest.Workspace
	database := pgtest.Start(t).NewDatabase()
	a, b := pair(t, database, func() worktest.Workspace {
		folders = append(folders, depot(t))
		return folders[len(folders)-1]
	})
	ink := a.offerOf("rex", "ink")
	dearer := worktest.Files{annsList: "item,price,stock\npen,3,5\n"}
	folders[0].With(dearer)
	_, problems := a.reload()
	contains(t, problems, "the server ", "differs from this one's for depot")

	folders[1].With(dearer)
	result, err := a.Reload(a.ctx)
	check(t, err)
	equal(t, "servers and faults", fmt.Sprint(len(result.Servers), result.Faults()), "1 []")
	equal(t, "the other's shelf", b.shelf(), "5 pen at 3.00")
	equal(t, "an offer of one, bought at the other", b.buy("rex", ink), "7.00")

	folders[0].With(worktest.Files{annsList: "item,price\npen,dear\n"})
	_, problems = b.reload()
	contains(t, problems, "reports: the agora depot keeps its old configuration")

	check(t, a.Close())
	result, err = b.Reload(b.ctx)
	check(t, err)
	equal(t, "servers that are left", len(result.Servers), 0)
}
