package webhook

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
)

const everything = `"events": ["approval", "receipt", "mission"]`

func TestEachWebhookGetsItsEventsSignedAndInOrder(t *testing.T) {
	team, ralph, inbox := receive(t), receive(t), receive(t)
	s := start(t, depot(t,
		team.as("team", everything), ralph.as("ralph", everything, `"owner": "ralph"`),
		inbox.as("inbox", `"events": "approval.pending"`),
	), setup{})
	s.run("Ann")
	pending := inbox.next()
	equal(t, "link", pending.Link, "https://agora.example.com/#/agoras/depot/approvals/a1")
	equal(t, "data", fmt.Sprint(pending.Data["id"], " ", pending.Data["total"]), "a1 12.00")
	s.run("Bea")
	_, err := s.executor.Decide(t.Context(), "depot", "a1", true)
	must(t, err)
	s.run("Ann")
	s.run("Cy")
	must(t, s.executor.ClearConversation(t.Context(), "Bea", "depot"))
	for _, id := range []string{"team", "ralph", "inbox"} {
		s.await(id, drained)
	}
	const anns = "approval.approved Ralph, receipt.created Ralph, mission.finished Ralph"
	equal(t, "ralph", ralph.types(), "approval.pending Ralph, "+anns)
	equal(t, "inbox", inbox.types(), "approval.pending Sue")
	equal(t, "team", team.types(),
		"approval.pending Ralph, approval.pending Sue, "+anns+", receipt.created, mission.finished, approval.void Sue")
}

func TestADeliveryKeepsItsIDOverRetriesAndARestart(t *testing.T) {
	r := receive(t).answers(status(http.StatusInternalServerError))
	w := depot(t, r.as("team"))
	s := start(t, w, setup{})
	s.run("Ann")
	first := r.next()
	equal(t, "the id of the retry", r.next().id(), first.id())
	equal(t, "error", s.await("team", failing).LastError, "the answer was 500 Internal Server Error")
	contains(t, s.metrics(), `agora_webhook_attempts_total depot retried team`)
	contains(t, s.metrics(), `agora_webhook_deliveries depot pending team 1`)
	s.stopAll()
	equal(t, "warnings", strings.Count(s.log.String(), "delivery failed and will be tried again"), 1)

	r.answers(status(http.StatusOK))
	s = start(t, w, setup{})
	s.await("team", drained)
	equal(t, "delivered", s.deliveries("team", store.DeliveryDelivered)[0].ID, first.id())
	for len(r.requests) > 0 {
		again := r.next()
		equal(t, "request", again.id()+string(again.body), first.id()+string(first.body))
	}
}

// metrics writes each series as its name, its labels' values and, for a gauge, its value.
func (s *server) metrics() string {
	registry := prometheus.NewPedanticRegistry()
	must(s.t, registry.Register(s.Sender))
	families, err := registry.Gather()
	must(s.t, err)
	var text strings.Builder
	for _, family := range families {
		for _, series := range family.GetMetric() {
			text.WriteString(family.GetName())
			for _, label := range series.GetLabel() {
				text.WriteString(" " + label.GetValue())
			}
			fmt.Fprintln(&text, "", series.GetGauge().GetValue())
		}
	}
	return text.String()
}

func TestAHangingReceiverHoldsUpNeitherTheMarketNorAnotherWebhook(t *testing.T) {
	stuck, sound := receive(t).answers(hang), receive(t)
	s := start(t, depot(t, stuck.as("stuck", everything), sound.as("sound", everything)), setup{})
	s.run("Ann")
	stuck.next()
	s.run("Cy")
	s.await("sound", drained)
	equal(t, "events", sound.types(), "approval.pending Ralph, receipt.created, mission.finished")
	s.Close()
	for _, d := range s.deliveries("stuck", "") {
		equal(t, "attempts of a delivery that a stop cut off", d.Attempts, 0)
	}
}

func TestADeliveryIsGivenUpAfterItsTimeAndCanBeSentAgain(t *testing.T) {
	r := receive(t).answers(status(http.StatusBadGateway))
	s := start(t, depot(t, r.as("team")), setup{})
	s.enqueue("team", 3, time.Now().Add(-store.RetryWindow))
	equal(t, "failed", s.await("team", drained).Failed, 3)
	contains(t, s.log.String(), "failed and is given up")
	r.answers(status(http.StatusOK)).types()

	failed := s.deliveries("team", store.DeliveryFailed)[1]
	_, err := s.Retry(t.Context(), all, "team", failed.ID)
	must(t, err)
	equal(t, "id", r.next().id(), failed.ID)
	equal(t, "failed", s.await("team", drained).Failed, 2)
	count, err := s.RetryAll(t.Context(), all, "team")
	must(t, err)
	equal(t, "retried", count, 2)
	equal(t, "failed", s.await("team", drained).Failed, 0)
}

func TestAnEventThatIsAlwaysRefusedHoldsUpNoOther(t *testing.T) {
	r := receive(t).answers(status(http.StatusBadRequest))
	slow := quick
	slow.first, slow.longest = time.Hour, time.Hour
	s := start(t, depot(t, r.as("team")), setup{pace: slow})
	s.run("Ann")
	r.next()
	r.answers(status(http.StatusOK))
	s.run("Bea")
	equal(t, "owner", r.next().Owner, "Sue")
}

func TestGoneAndRetryAfterPauseTheWholeWebhookUntilATestSucceeds(t *testing.T) {
	for _, code := range []int{http.StatusGone, http.StatusTooManyRequests} {
		r := receive(t).answers(func(w http.ResponseWriter, _ *http.Request) {
			if code != http.StatusGone {
				w.Header().Set("Retry-After", "600")
			}
			w.WriteHeader(code)
		})
		s := start(t, depot(t, r.as("team")), setup{})
		s.run("Ann")
		equal(t, "disabled", s.await("team", failing).Disabled, code == http.StatusGone)
		r.answers(status(http.StatusOK)).types()
		s.run("Bea")
		result, err := s.Test(t.Context(), all, "team")
		must(t, err)
		equal(t, "test", result, TestResult{Delivered: true, Status: http.StatusOK})
		equal(t, "first", r.next().Type, testEvent)
		equal(t, "second", r.next().Owner, "Sue")
	}
}

func TestAFullBacklogDropsItsOldest(t *testing.T) {
	r := receive(t)
	s := start(t, depot(t, r.as("team")), setup{env: map[string]string{}})
	h, err := s.find(all, "team")
	must(t, err)
	s.enqueue("team", 3, time.Now())
	oldest := s.deliveries("team", "")
	// The backlog is the newest numbers, so the deliveries in between need not exist.
	must(t, h.write(t.Context(), func(tx *store.Tx, _ store.WebhookQueue) {
		tx.Exec(`UPDATE webhooks SET last_seq = $1`, store.KeptDeliveries)
	}))
	s.enqueue("team", 2, time.Now())
	status := s.await("team", func(Status) bool { return true })
	equal(t, "pending and dropped", fmt.Sprint(status.Pending, status.Dropped), "3 2")
	equal(t, "the oldest that is left", s.deliveries("team", "")[2].ID, oldest[0].ID)
}

func TestWithoutItsSecretAWebhookSaysSoAndItsDeliveriesWait(t *testing.T) {
	r := receive(t)
	w := depot(t, r.as("team"))
	s := start(t, w, setup{env: map[string]string{}})
	contains(t, s.log.String(), "the variable SECRET, which secretEnv names, is not set")
	s.run("Ann")
	contains(t, s.await("team", func(s Status) bool { return s.Pending == 1 }).Fault, "SECRET")
	s.stopAll()
	equal(t, "requests", r.types(), "")

	const newer = "whsec_YW5vdGhlciBzZWNyZXQgdGhhdCBpcyBsb25nIGVub3VnaA=="
	start(t, w, setup{env: map[string]string{"SECRET": newer + " " + secret + "\n"}})
	must(t, r.next().verify(newer))
}

func TestAReloadKeepsWaitingDeliveriesForTheSameAudienceOnly(t *testing.T) {
	old, moved, sues := receive(t).answers(hang), receive(t), receive(t)
	w := depot(t)
	s := start(t, w, setup{})
	configure(w, old.as("team"))
	s.reload()
	s.run("Ann")
	id := old.next().id()

	configure(w, sues.as("team", `"owner": "Sue"`))
	s.reload()
	s.run("Bea")
	s.await("team", drained)
	equal(t, "Sue's events", sues.types(), "approval.pending Sue")

	configure(w, moved.as("team"))
	s.reload()
	equal(t, "id", moved.next().id(), id)
}

func TestAnOwnerReachesOnlyTheirOwnWebhooks(t *testing.T) {
	r := receive(t)
	s := start(t, depot(t, r.as("team"), r.as("ralph", `"owner": "Ralph"`), r.as("sue", `"owner": "Sue"`)), setup{})
	sue := Scope{Agora: "Depot", Owner: "sue"}
	listed, err := s.List(t.Context(), sue)
	must(t, err)
	equal(t, "listed", fmt.Sprint(len(listed), " ", listed[0].ID), "1 sue")
	s.run("Ann")
	for _, id := range []string{"team", "ralph"} {
		_, _, err = s.Deliveries(t.Context(), sue, id, "", "", 1)
		equal(t, "deliveries", agora.CodeOf(err), CodeNotFound)
		_, err = s.Test(t.Context(), sue, id)
		equal(t, "test", agora.CodeOf(err), CodeNotFound)
		_, err = s.RetryAll(t.Context(), sue, id)
		equal(t, "retry", agora.CodeOf(err), CodeNotFound)
		_, err = s.Retry(t.Context(), sue, "sue", s.deliveries(id, "")[0].ID)
		equal(t, "retry of another's delivery", agora.CodeOf(err), CodeNotFound)
	}
}

func TestOfSeveralServersOneSendsAndAnotherTakesOver(t *testing.T) {
	database := pgtest.Start(t).NewDatabase()
	r := receive(t)
	first := start(t, depot(t, r.as("team")), setup{database: database})
	first.run("Ann")
	r.next()
	second := start(t, depot(t, r.as("team")), setup{database: database})
	second.enqueue("team", 100, time.Now())
	second.await("team", drained)
	for i := range 100 {
		equal(t, "receipt", r.next().Data["id"], any(fmt.Sprint("r", i+1)))
	}
	equal(t, "the second server has sent", strings.Contains(second.metrics(), "attempts_total"), false)
	first.stopAll()

	r.answers(status(http.StatusServiceUnavailable))
	second.run("Bea")
	equal(t, "owner", r.next().Owner, "Sue")
	second.await("team", failing)
	r.answers(status(http.StatusOK))
	_, err := second.RetryAll(t.Context(), all, "team")
	must(t, err)
	second.await("team", drained)
	equal(t, "delivered", len(second.deliveries("team", store.DeliveryDelivered)), 102)
}

func TestTheWaitDoublesUpToItsLimitWithJitter(t *testing.T) {
	for attempts, want := range map[int]time.Duration{1: time.Second, 4: 8 * time.Second, 500: 15 * time.Minute} {
		seen := map[time.Duration]bool{}
		for range 100 {
			wait := defaultPace.backoff(attempts)
			seen[wait] = true
			equal(t, fmt.Sprint(wait, " is near ", want), (wait-want).Abs() <= want/5, true)
		}
		equal(t, "the waits differ", len(seen) > 50, true)
	}
}
