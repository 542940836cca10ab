//go:build linux

package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/httpapi"
	"github.com/agora/agora/internal/testing/worktest"
)

// workload opens a scene of some size, and returns the work that is to be measured in it.
type workload func(b *testing.B, size int) (s *scene, work func())

// BenchmarkBoundedWork runs each case beside the bystanders. One whose sizes are compared also runs alone for that.
func BenchmarkBoundedWork(b *testing.B) {
	for _, c := range []struct {
		name string
		workload
		// base is the size to compare with, if there is one.
		base, size int
	}{
		{"UnknownWords", unknownWords, 0, 1000},
		{"AnyOfGoals", anyOfGoals, 1, 3},
		{"LongPlan", longPlan, 6, 60},
		{"RemoteSellers", remoteSellers, 50, 500},
		{"ModelSellers", modelSellers, 50, 500},
		{"RegisterAndQuery", registerAndQuery, 1000, 10_000},
		{"Receipts", manyReceipts, 50, 499},
		{"LargeReplies", largeReplies, 0, 300},
		{"Expression", heavyExpression, 0, 400_000},
		{"StartAndWake", startAndWake, 200, 2000},
	} {
		b.Run(c.name, func(b *testing.B) {
			var same, other time.Duration
			own := measure(b, func(b *testing.B, size int) (*scene, func()) {
				s, work := c.workload(b, size)
				return s, func() { same, other = s.slowestBeside(work) }
			}, c.size)
			figures := map[string]float64{"slowest-same-ms": milliseconds(same), "slowest-other-ms": milliseconds(other)}
			if c.base > 0 {
				own = measure(b, c.workload, c.size)
				var bases []cost
				for range 3 {
					bases = append(bases, measure(b, c.workload, c.base))
				}
				figures["x-CPU"] = own.cpuMS / medianOf(bases, func(c cost) float64 { return c.cpuMS })
				figures["x-disk"] = own.diskMB / medianOf(bases, func(c cost) float64 { return c.diskMB })
				figures["x-written"] = own.writtenMB / medianOf(bases, func(c cost) float64 { return c.writtenMB })
			}
			figures["CPU-ms"], figures["peak-MB"] = own.cpuMS, own.peakMB
			figures["disk-MB"], figures["written-MB"] = own.diskMB, own.writtenMB
			report(b, figures)
		})
	}
}

func measure(b *testing.B, open workload, size int) cost {
	s, work := open(b, size)
	c := s.costOf(work)
	must(b, s.Close())
	must(b, filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, "configurations") {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			c.diskMB += float64(info.Size()) / (1 << 20)
		}
		return err
	}))
	return c
}

func listOf(count int, separator string, element func(n int) string) string {
	elements := make([]string, count)
	for n := range elements {
		elements[n] = element(n)
	}
	return strings.Join(elements, separator)
}

func randomWords(random *rand.Rand, count int) string {
	letter := func(int) string { return string(rune('a' + random.IntN(26))) }
	return listOf(count, " ", func(int) string { return listOf(7, "", letter) })
}

func buyerWith(keys string) string {
	return `{"role": "buyer", "budget": 100000, "goals": [{"item": "figs", "quantity": 1000}], ` + keys + `}`
}

// withRemoteBuyer returns the files of an agora with the remote buyer "rita".
func withRemoteBuyer() worktest.Files {
	return worktest.Files{"fair/agents/rita.JSON": buyerWith(`"remote": true, "limits": {"steps": 1000}`)}
}

func withSellers(files worktest.Files, count int, keys string) worktest.Files {
	for n := range count {
		files["fair/agents/"+sellerName(n)+".JSON"] = `{"catalog": [{"item": "figs", "price": 2}]` + keys + `}`
	}
	return files
}

func withModel(files worktest.Files, m *model) worktest.Files {
	files["models.JSON"] = fmt.Sprintf(`{"m": {"provider": "openai", "model": "m", "baseUrl": %q, "replyMode": "text"}}`, m.url)
	return files
}

func (s *scene) run(buyer string) executor.Summary {
	summary, err := s.Run(s.b.Context(), buyer, "fair")
	must(s.b, err)
	return summary
}

func expectCount(b *testing.B, what string, got, want int) {
	if got != want {
		b.Fatalf("there are %d %s, want %d", got, what, want)
	}
}

func unknownWords(b *testing.B, items int) (*scene, func()) {
	s, random := newScene(b, withRemoteBuyer()), rand.New(rand.NewPCG(1, 2))
	catalog := listOf(items, ",", func(int) string { return fmt.Sprintf(`{"item":%q}`, randomWords(random, 22)) })
	return s, func() {
		s.send("wordy", `"action":"REGISTER","catalog":[%s]`, catalog)
		s.await("wordy", agora.ActionAnswer)
		s.send("rita", `"action":"QUERY","quantity":1,"topic":%q`, randomWords(random, 475))
		s.await("rita", agora.ActionAnswer)
	}
}

// anyOfGoals has a built-in buyer meet 100 goals, each of which can be met by any of a number of items.
func anyOfGoals(b *testing.B, ways int) (*scene, func()) {
	const count = 100
	random := rand.New(rand.NewPCG(1, 2))
	items := strings.Fields(randomWords(random, count))
	goals := listOf(count, ",", func(n int) string {
		way := func(k int) string {
			return fmt.Sprintf(`{"item": %q}`, items[(n+k*(1+random.IntN(count/ways-1))+k)%count])
		}
		if ways == 1 {
			return way(0)
		}
		return `{"anyOf": [` + listOf(ways, ",", way) + `]}`
	})
	catalog := listOf(count, ",", func(n int) string { return fmt.Sprintf(`{"item": %q, "price": %d}`, items[n], 1+n%7) })
	s := newScene(b, worktest.Files{
		"fair/agents/Moe.JSON": `{"catalog": [` + catalog + `]}`,
		"fair/agents/Ann.JSON": `{"role": "buyer", "model": "builtin", "budget": 100000, "goals": [` + goals + `]}`,
	})
	return s, func() { expectCount(b, "goals met", s.run("Ann").GoalsMet, count) }
}

// longPlan has a model ask 500 built-in sellers a number of times in one plan, and then make one more plan.
func longPlan(b *testing.B, queries int) (*scene, func()) {
	const sellers = 500
	m := newModel(b, 0, func(call int64) string {
		if call > 1 {
			return `{"action":"LEAVE"}`
		}
		return listOf(queries, ",", func(n int) string { return fmt.Sprintf(`{"action":"QUERY","targetAgent":"*","topic":"%d figs"}`, n+1) })
	})
	files := worktest.Files{"fair/agents/Ann.JSON": buyerWith(limitedTo(2))}
	s := newScene(b, withModel(withSellers(files, sellers, ""), m))
	return s, func() {
		for _, offers := range []int{queries * sellers, 0} {
			summary, err := s.Conversation(b.Context(), "Ann", "fair")
			must(b, err)
			expectCount(b, "offers", len(summary.Offers), offers)
		}
	}
}

const (
	registerFigs = `"action":"REGISTER","catalog":[{"item":"figs"}]`
	offerFigs    = `"action":"OFFER","offers":[{"items":[{"item":"figs","quantity":1}],"total":2}]`
	askEveryone  = `"action":"QUERY","targetAgent":"*","topic":"1 figs"`
)

func remoteSellers(b *testing.B, sellers int) (*scene, func()) {
	s := newScene(b, withRemoteBuyer())
	s.sendEach(sellers, registerFigs)
	return s, func() {
		for range 3 {
			s.send("rita", askEveryone)
			var question agora.Message
			for range sellers {
				question = s.await(agora.Everyone, agora.ActionQuery)
			}
			s.sendEach(sellers, fmt.Sprintf(`%s,"replyTo":%q`, offerFigs, question.ID))
			expectCount(b, "offers", len(s.await("rita", agora.ActionOffer).Offers), sellers)
		}
	}
}

func modelSellers(b *testing.B, sellers int) (*scene, func()) {
	m := newModel(b, 0, func(int64) string { return "{" + offerFigs + "}" })
	s := newScene(b, withModel(withSellers(withRemoteBuyer(), sellers, `, "model": "m"`), m))
	return s, func() {
		s.send("rita", askEveryone)
		expectCount(b, "offers", len(s.await("rita", agora.ActionOffer).Offers), sellers)
	}
}

func registerAndQuery(b *testing.B, sellers int) (*scene, func()) {
	s, random := newScene(b, withRemoteBuyer()), rand.New(rand.NewPCG(1, 2))
	s.sendEach(sellers, registerFigs)
	pair := func() {
		item := randomWords(random, 1)
		s.send(item, `"action":"REGISTER","catalog":[{"item":%q}]`, item)
		s.send("rita", `"action":"QUERY","topic":%q`, item)
		expectCount(b, "sellers found", min(len(s.await("rita", agora.ActionAnswer).Agents), 1), 1)
	}
	pair()
	return s, func() {
		for range 100 {
			pair()
		}
	}
}

func manyReceipts(b *testing.B, receipts int) (*scene, func()) {
	s := newScene(b, withSellers(withRemoteBuyer(), 1, ""))
	return s, func() {
		for range receipts {
			s.send("rita", `"action":"QUERY","targetAgent":"s0","topic":"1 figs"`)
			s.send("rita", `"action":"BUY","offerId":%q`, s.await("rita", agora.ActionOffer).Offers[0].ID)
			s.await("rita", agora.ActionReceipt)
		}
	}
}

// largeReplies has a seller answer with price lists of 243 KB, and then 30 clients ask for the events and read none.
func largeReplies(b *testing.B, replies int) (*scene, func()) {
	s, random := newScene(b, withRemoteBuyer()), rand.New(rand.NewPCG(1, 2))
	prices := listOf(50, ",", func(int) string {
		aliases := listOf(24, ",", func(int) string { return strconv.Quote(randomWords(random, 25)) })
		return fmt.Sprintf(`{"item":%q,"aliases":[%s],"price":2}`, randomWords(random, 1), aliases)
	})
	s.send("wordy", registerFigs)
	return s, func() {
		for range replies {
			s.send("rita", `"action":"QUERY","targetAgent":"wordy","topic":"1 figs"`)
			s.send("wordy", `"action":"ANSWER","replyTo":%q,"prices":[%s]`, s.await("wordy", agora.ActionQuery).ID, prices)
			expectCount(b, "prices", len(s.await("rita", agora.ActionAnswer).Prices), 50)
		}
		server := httptest.NewServer(httpapi.New(s.Executor, httpapi.Options{}))
		defer server.Close()
		for range 30 {
			request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, server.URL+"/v1/agoras/fair/events", nil)
			must(b, err)
			request.Header.Set("Last-Event-ID", "0")
			response, err := server.Client().Do(request)
			must(b, err)
			defer response.Body.Close()
			expectCount(b, "as the status", response.StatusCode, http.StatusOK)
		}
		s.awaitIdle()
	}
}

const (
	finalStates = `{"name": "success", "final": true}, {"name": "failure", "final": true}`
	toSuccess   = `{"trigger": "ended", "source": "*", "dest": "success", "conditions": "$goalsMet == $goalsTotal"}`
)

// heavyExpression has a flow whose condition searches a long list 200 times.
func heavyExpression(b *testing.B, length int) (*scene, func()) {
	condition := listOf(200, " or ", func(int) string { return "-1 in $list" })
	list := listOf(length, ",", func(n int) string { return fmt.Sprint(n % 10) })
	s := newScene(b, withSellers(worktest.Files{
		"fair/states.JSON": `{"initial": "entering", "states": [{"name": "entering", "on_enter": "evaluate"}, ` + finalStates + `],
			"transitions": [` + toSuccess + `, {"trigger": "planned", "source": "entering", "dest": "failure", "conditions": "` + condition + `"}]}`,
		"fair/agents/Ann.JSON": buyerWith(`"model": "builtin", "state": {"list": [` + list + `]}`),
	}, 1, ""))
	return s, func() {
		if reason := s.run("Ann").Reason; !strings.Contains(reason, "too much work") {
			b.Fatalf("the conversation has stopped with %q", reason)
		}
	}
}

// startAndWake starts buyers together on a simulated clock, and has their timers ring at the same moment.
func startAndWake(b *testing.B, buyers int) (*scene, func()) {
	files := worktest.Files{
		"fair/agora.JSON": `{"clock": {"start": "2030-01-01T00:00:00Z"}}`,
		"fair/states.JSON": `{"initial": "entering", "states": [{"name": "entering", "timeout": "1h", "on_timeout": "wake"}, ` + finalStates + `],
			"transitions": [` + toSuccess + `, {"trigger": "wake", "source": "entering", "dest": "failure"}]}`,
	}
	for n := range buyers {
		files["fair/agents/"+buyerName(n)+".JSON"] = buyerWith(`"model": "builtin"`)
	}
	s := newScene(b, files)
	return s, func() {
		summaries, err := s.RunAll(b.Context(), "fair")
		must(b, err)
		running := slices.DeleteFunc(summaries, func(s executor.Summary) bool { return s.State == "failure" })
		expectCount(b, "buyers that have not woken", len(running), 0)
	}
}
