package transcript

import (
	"testing"

	"github.com/agora/agora/agora"
)

func TestALeaveShowsItsTopicOnlyIfItHasOne(t *testing.T) {
	for topic, want := range map[string]string{"": "leaves", "too dear": `leaves: "too dear"`} {
		got := new(Story).describeAction(agora.Message{Action: agora.ActionLeave, Topic: topic})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
