package process

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

var noon = time.Date(2024, 5, 20, 12, 0, 0, 0, time.UTC)

func describe(effect Effect) string {
	switch effect := effect.(type) {
	case Publish:
		return "publish " + string(effect.Approval.Status)
	case Tell:
		m := effect.Messages[0]
		return strings.TrimSpace(fmt.Sprintf("answer %s with %s %s", m.ReplyTo, m.Action, m.Code))
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", effect), "process.")
}

func TestTheLifeOfAnApproval(t *testing.T) {
	type step struct {
		after time.Duration
		event Event
		want  string
	}
	paid := Posted{[]agora.Receipt{{ID: "r1"}}}
	for name, steps := range map[string][]step{
		"approved": {
			{0, Started{}, "publish pending"},
			{0, Decided{Approve: true}, "PostHold"},
			{0, paid, "publish approved, answer m7 with RECEIPT"},
			{0, Decided{}, "the approval a1 is approved already"},
		},
		"refused": {
			{0, Decided{}, "VoidHold, publish refused, answer m7 with ERROR approval_refused"},
			{0, Decided{Approve: true}, "the approval a1 is refused already"},
		},
		"too late": {
			{time.Hour, Decided{Approve: true}, "the approval a1 has expired"},
			{time.Hour, TimerFired{}, "VoidHold, publish expired, answer m7 with ERROR approval_expired"},
		},
		"past the deadline": {
			{0, Decided{Approve: true, Obstacle: "it is late"}, "the approval a1 can only be refused: it is late"},
			{0, Decided{Obstacle: "it is late"}, "VoidHold, publish refused, answer m7 with ERROR approval_refused"},
		},
		"its mission ends": {{0, MissionEnded{}, "VoidHold, publish void"}},
		"its buyer is deleted": {
			{0, AgentDeleted{}, "VoidHold, publish void, answer m7 with ERROR finished"},
			{0, Decided{Approve: true}, "the approval a1 is void already"},
		},
	} {
		var state State = Approval{
			Approval: agora.Approval{ID: "a1", Status: agora.Pending, Expires: noon.Add(time.Hour)}, ReplyTo: "m7",
		}
		for i, s := range steps {
			next, effects, err := state.Step(s.event, Moment{Wall: noon.Add(s.after)})
			var got []string
			for _, effect := range effects {
				got = append(got, describe(effect))
			}
			if err != nil {
				got = append(got, err.Error())
			}
			if strings.Join(got, ", ") != s.want {
				t.Errorf("%s, step %d: got %q, want %q", name, i+1, got, s.want)
			}
			state = next
		}
		if h := state.Header(); h.Open || !h.Due.IsZero() {
			t.Errorf("%s: at the end it is %+v", name, h)
		}
	}
}
