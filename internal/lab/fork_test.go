package lab

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/testing/llmtest"
)

func branch(t testing.TB, at int, settings ...string) Branch {
	b := Branch{Dir: filepath.Join(t.TempDir(), "fork"), At: at}
	for _, setting := range settings {
		o, err := config.ParseOverride(setting)
		check(t, err)
		b.Set = append(b.Set, o)
	}
	return b
}

// forkAndPlay plays a fork to its end, and checks that it replays in its turn.
func forkAndPlay(t testing.TB, original *Run, b Branch) (*Fork, score.Score) {
	t.Helper()
	fork, err := original.Fork(t.Context(), b, executor.Options{})
	check(t, err)
	result, err := play(t.Context(), t, fork.Run)
	check(t, err)
	stored, err := Find(fork.Dir)
	check(t, err)
	verdict, err := stored.Replay(t.Context(), executor.Options{})
	check(t, err)
	equal(t, "the difference in the fork's replay", verdict.Difference, nil)
	return fork, result
}

func checksums(t testing.TB, dir string) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		sums[path] = sha256.Sum256(data)
		return err
	}))
	return sums
}

func TestAForkWithNoChangeIsTheSameRunFromEveryRound(t *testing.T) {
	model := llmtest.OpenAI(t, unsteady(shopper))
	original, _ := simulate(t, scarce.with(t, model), 7)
	before, paid := checksums(t, original.Dir), len(model.Requests())
	verdict, err := original.Replay(t.Context(), executor.Options{})
	check(t, err)
	if verdict.Rounds < 3 {
		t.Fatalf("the run has %d rounds", verdict.Rounds)
	}
	for at := range verdict.Rounds {
		asked := len(model.Requests())
		fork, _ := forkAndPlay(t, original, branch(t, at))
		equal(t, fmt.Sprint("the difference from round ", at), difference(t, original.Dir, fork.Dir), nil)
		live := len(model.Requests()) - asked
		if live == 0 || at > 0 && live >= paid {
			t.Errorf("from round %d, the model was called %d times, and %d from the round before", at, live, paid)
		}
		paid = live
	}
	equal(t, "the original's files", checksums(t, original.Dir), before)
}

func TestASettingHoldsFromTheRoundOfTheFork(t *testing.T) {
	model := llmtest.OpenAI(t, shopper)
	original, _ := simulate(t, fair{buyers: 1}.with(t, model), 1)
	// The first round asks for offers, and the second buys one.
	for at, welfare := range []string{"2.00", "3.00"} {
		fork, result := forkAndPlay(t, original, branch(t, at, "sellers.catalog.0.price=3"))
		equal(t, fmt.Sprint("welfare from round ", at), result.Welfare.String(), welfare)
		parting, err := fork.Parting()
		check(t, err)
		equal(t, fmt.Sprint("parted from round ", at), parting != nil, at == 0)
	}
}

func TestWhatAMissionBeginsWithHoldsFromTheStart(t *testing.T) {
	original, _ := simulate(t, fair{buyers: 1}.with(t, llmtest.OpenAI(t, shopper)), 1)
	fork, result := forkAndPlay(t, original, branch(t, 1, "buyers.budget=1.50", "sellers.catalog.0.price=1"))
	equal(t, "from the start", fork.FromStart, []string{"buyers.budget"})
	equal(t, "welfare without the fig", result.Welfare.String(), "0.00")
}

func TestAForkCanChangeTheModel(t *testing.T) {
	original, _ := simulate(t, fair{buyers: 2}.with(t, llmtest.OpenAI(t, shopper)), 1)
	other := llmtest.OpenAI(t, func(llmtest.Request) llmtest.Reply { return plan(`{"action":"LEAVE"}`) })
	b := branch(t, 1)
	b.Choice = Choice{Model: "openai:other", BaseURL: other.URL, ReplyMode: "text"}
	leaving, result := forkAndPlay(t, original, b)
	equal(t, "calls", len(other.Requests()), 2)
	equal(t, "welfare", result.Welfare.String(), "0.00")

	// A fork of that fork goes on with what was in force at its round.
	_, result = forkAndPlay(t, leaving.Run, branch(t, 0))
	equal(t, "welfare with the first model again", result.Welfare.String(), "6.00")
	b = branch(t, 1)
	b.Choice = Choice{Model: "builtin"}
	_, result = forkAndPlay(t, leaving.Run, b)
	equal(t, "welfare with the built-in buyer", result.Welfare.String(), "6.00")
}

func TestAForkAfterAFaultAndInRealTime(t *testing.T) {
	var calls atomic.Int32
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		if calls.Add(1) == 1 {
			return llmtest.Reply{Status: 401}
		}
		return shopper(r)
	})
	original, _ := simulate(t, fair{buyers: 1, realTime: true}.with(t, model), 1)
	_, err := play(t.Context(), t, original)
	check(t, err)
	for at := 1; at <= 2; at++ {
		fork, result := forkAndPlay(t, original, branch(t, at))
		parting, err := fork.Parting()
		check(t, err)
		equal(t, "the parting", parting, nil)
		equal(t, "welfare", result.Welfare.String(), "3.00")
	}
}

func TestAForkThatCannotBeMadeLeavesNothing(t *testing.T) {
	original, _ := simulate(t, scarce.with(t, llmtest.OpenAI(t, shopper)), 7)
	inside := branch(t, 1)
	inside.Dir = filepath.Join(original.Dir, "deep", "fork")
	for want, b := range map[string]Branch{
		"none is left to play":               branch(t, 99),
		"0 or more":                          branch(t, -1),
		`unknown key "budgte"`:               branch(t, 1, "buyers.budgte=3"),
		"removes nothing":                    branch(t, 1, "buyers.budgte=null"),
		"fits no agent":                      branch(t, 1, "agents.Nobody.budget=3"),
		"changes the rounds before the fork": branch(t, 3, "buyers.budget=1"),
		"inside the run":                     inside,
	} {
		_, err := original.Fork(t.Context(), b, executor.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := os.Stat(b.Dir); err == nil {
			t.Errorf("%s: the folder is there", want)
		}
	}
}
