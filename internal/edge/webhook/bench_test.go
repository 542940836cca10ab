package webhook

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/agora/agora/internal/store"
)

// BenchmarkMission has a buyer make one purchase, which gives a webhook two events.
func BenchmarkMission(b *testing.B) {
	for _, c := range []struct {
		name    string
		answer  http.HandlerFunc
		backlog int
	}{
		{name: "NoWebhook"},
		{name: "Answering", answer: status(http.StatusOK)},
		{name: "Hanging", answer: hang},
		{name: "FailingWithAFullBacklog", answer: status(http.StatusBadGateway), backlog: store.KeptDeliveries},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := depot(b)
			if c.answer != nil {
				configure(w, receive(b).answers(c.answer).as("team", everything))
			}
			s := start(b, w, setup{pace: defaultPace})
			if c.backlog > 0 {
				s.enqueue("team", c.backlog, time.Now())
			}
			for b.Loop() {
				s.run("Cy")
				must(b, s.executor.ClearConversation(b.Context(), "Cy", "depot"))
			}
		})
	}
}

func BenchmarkBacklog(b *testing.B) {
	for _, size := range []int{store.KeptDeliveries / 10, store.KeptDeliveries} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := start(b, depot(b, receive(b).as("team")), setup{pace: defaultPace})
			h, err := s.find(all, "team")
			must(b, err)
			for b.Loop() {
				s.enqueue("team", size, time.Now())
				for waiting := true; waiting; time.Sleep(10 * time.Millisecond) {
					must(b, h.read(b.Context(), func(q store.WebhookQueue) { waiting = len(q.Next(1)) > 0 }))
				}
			}
			b.ReportMetric(float64(size*b.N)/b.Elapsed().Seconds(), "deliveries/s")
		})
	}
}
