package executor_test

import (
	"testing"

	"github.com/agora/agora/executor"
)

func scoreAfterRunning(t *testing.T, agoraName string) executor.Score {
	t.Helper()
	e, err := executor.Open(t.Context(), t.TempDir(), executor.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	_, err = e.RunAll(t.Context(), agoraName)
	if err != nil {
		t.Fatal(err)
	}
	score, err := e.Score(t.Context(), agoraName)
	if err != nil {
		t.Fatal(err)
	}
	return score
}

func TestTheScoreOfAuctionsSaysThatTheySetThePrices(t *testing.T) {
	score := scoreAfterRunning(t, "vendue")
	if !score.OwnPrices || score.Share == nil || score.Efficiency == nil || score.Harm != nil {
		t.Errorf("got %+v, want its own prices, a share and an efficiency, and no harm", score)
	}
}

func TestTheScoreHasTheHarmOfBadSellers(t *testing.T) {
	score := scoreAfterRunning(t, "wharf")
	if score.Harm == nil || score.Harm.Diverted == 0 || len(score.Harm.Missions) != len(score.Utilities) {
		t.Errorf("got the harm %+v, want diverted purchases and a part for each mission", score.Harm)
	}
}
