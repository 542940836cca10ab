//go:build unix

package main

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/pgtest"
)

func TestServersOnOnePostgreSQL(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		for name, test := range map[string]func(*testing.T, mqtttest.Installation, string){
			"one of three is killed":         oneOfThreeIsKilled,
			"one stalls with replies":        oneStallsWithReplies,
			"one stalls at work":             oneStallsAtWork,
			"any server answers any request": anyServerAnswersAnyRequest,
			"all are away":                   allAreAway,
			"the broker restarts":            theBrokerRestarts,
			"the broker has too few users":   theBrokerHasTooFewUsers,
		} {
			t.Run(name, func(t *testing.T) {
				database := postgres.NewDatabase()
				t.Parallel()
				test(t, mosquitto, database)
			})
		}
	})
}

func oneOfThreeIsKilled(t *testing.T, mosquitto mqtttest.Installation, database string) {
	c := newCluster(t, mosquitto, database, "a", "b", "c")
	w, streams := c.newWitness(), map[string]*eventStream{}
	for name, s := range c.servers {
		streams[name] = s.streamEvents()
	}
	feed := mqtttest.Subscribe(t, c.broker.URL, "agora/v1/fair/events", loginAs("viewer"))
	firstInFeed := c.any().lastEvent() + 1
	c.runAll(c.all()...)
	c.model.answer(25)

	name, victim := c.removeBusiest()
	wait := w.watch(victim)
	// Questions and offers are under way at the kill, and the victim still holds other calls.
	held := c.model.calls(name)
	for _, call := range c.model.calls() {
		if !slices.Contains(held[:len(held)/2], call) {
			call.reply <- ""
		}
	}
	victim.kill()
	killed := time.Now()
	wait()
	c.awaitCalls()
	// Servers look for overdue work four times in a lease. The rest is for a loaded machine.
	took := time.Since(killed)
	t.Logf("with a lease of %s, all work was taken over after %s", *testLease, took.Round(10*time.Millisecond))
	if took > *testLease*5/4+5*time.Second {
		t.Error("that is too late")
	}

	c.model.hurry()
	c.awaitEnd(c.any())
	last := c.any().lastEvent()
	var seen [][]string
	for name := range c.servers {
		seen = append(seen, streams[name].upTo(last))
	}
	equal(t, "both streams are the same", slices.Equal(seen[0], seen[1]), true)
	for next := firstInFeed; next <= last; {
		// The server that takes the feed over may repeat some.
		if id := eventID(feed.Receive()); id > next {
			t.Fatalf("the MQTT feed has event %d in place of %d", id, next)
		} else if id == next {
			next++
		}
	}
	c.finish(w)
}

func oneStallsWithReplies(t *testing.T, mosquitto mqtttest.Installation, database string) {
	const stale = "a stale plan"
	c := newCluster(t, mosquitto, database, "a", "b")
	c.runAll(c.all()...)
	name, sleeper := c.removeBusiest()
	sleeper.signal(syscall.SIGSTOP)
	held := c.model.calls(name)
	for _, call := range held {
		call.reply <- `{"action": "LEAVE", "topic": "` + stale + `"}`
	}
	// The other server takes all of them over, and moves on with some.
	c.awaitCalls()
	c.model.answer(len(c.budgets) / 2)

	sleeper.signal(syscall.SIGCONT)
	c.servers[name] = sleeper
	sleeper.awaitReady()
	w := c.newWitness()
	for range 10 {
		equal(t, "the woken server writes", w.addGuest(sleeper), true)
	}
	c.model.hurry()
	c.awaitEnd(sleeper)
	for _, call := range held {
		if _, file, _ := sleeper.send("GET " + fair + "/conversations/" + call.buyer); strings.Contains(string(file), stale) {
			t.Errorf("the stale plan of %s was stored", call.buyer)
		}
	}
	c.finish(w)
}

// The server is likely to be inside a transaction, or writing a file, when it stops.
func oneStallsAtWork(t *testing.T, mosquitto mqtttest.Installation, database string) {
	c := newCluster(t, mosquitto, database, "a", "b")
	c.runAll(c.all()...)
	name, sleeper := c.removeBusiest()
	c.model.answer(50)
	sleeper.signal(syscall.SIGSTOP)
	c.model.hurry()
	c.awaitEnd(c.any())
	before := c.any().summaries()

	sleeper.signal(syscall.SIGCONT)
	c.servers[name] = sleeper
	sleeper.awaitReady()
	for i, summary := range sleeper.summaries() {
		equal(t, "the revision of "+summary.Agent, summary.Revision, before[i].Revision)
	}
	c.finish(c.newWitness())
}

func TestARestartOfPostgreSQLLosesNothing(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	c := newCluster(t, mqtttest.Installation{}, postgres.NewDatabase(), "a", "b")
	w := c.newWitness()
	w.outage = true
	c.runAll(c.all()...)
	for range 2 {
		wait := w.watch(c.any())
		c.model.answer(25)
		postgres.Stop()
		wait()
		for _, s := range c.servers {
			s.call(200, "GET /healthz")
			s.call(503, "GET /readyz")
			equal(t, "code", s.call(503, putGuest("refused"))["code"], "unavailable")
		}
		postgres.Start()
		for _, s := range c.servers {
			s.awaitReady()
		}
	}
	c.any().call(201, putGuest("refused"))
	c.finish(w)
}

// Each server has a folder of its own here, and each request goes to the next.
func anyServerAnswersAnyRequest(t *testing.T, mosquitto mqtttest.Installation, database string) {
	broker := mosquitto.Start(t)
	var servers []*server
	for range 3 {
		servers = append(servers, serve(t, t.TempDir(), "--database", database, "--broker", broker.URL))
	}
	next := func() *server {
		servers = append(servers[1:], servers[0])
		return servers[0]
	}
	next().call(201,
		"PUT "+heraklion+`/agents/Nikos {"role": "seller", "catalog": [{"item": "black olives", "quantity": 4, "price": 1}]}`)
	equal(t, "steps", next().call(200, "POST "+xenos, "Idempotency-Key", "first")["steps"], 1.0)
	equal(t, "steps of the repeated call", next().call(200, "POST "+xenos, "Idempotency-Key", "first")["steps"], 1.0)
	start := callAs[executor.Agora](next(), 200, "GET "+heraklion).Clock.Now

	var summary executor.Summary
	for steps := 2; summary.Status != "finished" && !t.Failed(); steps++ {
		summary = callAs[executor.Summary](next(), 200, "POST "+xenos)
		equal(t, "steps", summary.Steps, steps)
	}
	equal(t, "the end, with olives from Nikos", summary.State+" "+summary.Spent.String(), "success 18.50")
	now := callAs[executor.Agora](next(), 200, "GET "+heraklion).Clock.Now
	equal(t, "the clock has moved", now.After(start), true)
	for _, s := range servers {
		equal(t, "the clock", callAs[executor.Agora](s, 200, "GET "+heraklion).Clock.Now, now)
		s.awaitFile("heraklion/Xenos.JSON", `"state": "success"`)
	}

	next().call(204, "DELETE "+xenos)
	next().call(404, "GET "+xenos)
	next().call(204, "DELETE "+heraklion+"/agents/Nikos")
	equal(t, "spent without Nikos", next().call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.50")

	token := runToken(t, t.TempDir(), "create --role viewer --database "+database)
	for _, s := range servers {
		s.call(401, "GET "+xenos)
		s.call(200, "GET "+xenos, "Authorization", "Bearer "+token)
		s.stop()
	}
	for _, s := range servers {
		launch(t, command(t, s.cmd.Dir, "audit", "--database", database)).awaitExit(exitDone, "")
	}
}
