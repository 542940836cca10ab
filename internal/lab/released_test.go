package lab

import (
	"testing"

	"github.com/agora/agora/executor"
)

// The run is Portobello's, as an earlier release recorded it. Never record it again.
func TestARunOfAnEarlierReleaseReplays(t *testing.T) {
	run, err := Find("testdata/released-run")
	if err != nil {
		t.Fatal(err)
	}
	verdict, err := run.Replay(t.Context(), executor.Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the difference", verdict.Difference, nil)
	equal(t, "conversations", verdict.Conversations, 2)
}
