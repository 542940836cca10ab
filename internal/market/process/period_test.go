package process

import (
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func TestAPeriodGoesThroughItsPhases(t *testing.T) {
	start := time.Date(2024, 5, 20, 0, 0, 0, 0, time.UTC)
	timer := PeriodTimer{&agora.Periods{Count: 3, Length: 10 * time.Hour}}
	var p Period
	for _, step := range []struct {
		name  string
		hours float64
		event Event
		want  string
	}{
		{"the start", 0, timer, "1 trading until 10 OpenPeriod"},
		{"the end of patience", 1, timer, "1 trading until 10"},
		{"a timer a little late", 10.5, timer, "2 renewing until 20 ClosePeriod ContinuePhase"},
		{"a full turn", 10.5, PhaseAdvanced{"moe"}, "2 renewing until 20"},
		{"the next turn", 10.5, timer, "2 renewing until 20 ContinuePhase"},
		{"all renewed", 10.5, PhaseAdvanced{}, "2 starting until 20 OpenPeriod ContinuePhase"},
		{"all started", 10.5, PhaseAdvanced{}, "2 trading until 20"},
		{"a long outage", 100, timer, "3 renewing until 110 ClosePeriod ContinuePhase"},
		{"all renewed", 100, PhaseAdvanced{}, "3 starting until 110 OpenPeriod ContinuePhase"},
		{"all started", 100, PhaseAdvanced{}, "3 trading until 110"},
		{"the end", 110, timer, "3 over until 110 ClosePeriod"},
	} {
		now := start.Add(time.Duration(step.hours * float64(time.Hour)))
		next, effects, err := p.Step(step.event, Moment{Now: now})
		p = next.(Period)
		got := fmt.Sprint(p.Number, " ", p.Phase, " until ", p.Ends.Sub(start).Hours())
		for _, effect := range effects {
			got += " " + fmt.Sprintf("%T", effect)[len("process."):]
		}
		if err != nil || got != step.want {
			t.Fatalf("after %s: got %s, %v, want %s", step.name, got, err, step.want)
		}
		if h := p.Header(); h.Open == h.Wake.IsZero() || p.Phase != Trading && h.Wake.After(now) {
			t.Errorf("after %s the header is %+v", step.name, h)
		}
	}
}

func TestAPeriodIsTheLastOnceTheAgoraHasNoMore(t *testing.T) {
	now := time.Now()
	next, _, _ := Period{Number: 2, Phase: Trading, Ends: now}.Step(PeriodTimer{}, Moment{Now: now})
	if next.Header().Open {
		t.Errorf("got %+v", next)
	}
}
