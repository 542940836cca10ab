package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/testing/agenttest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestMain(m *testing.M) {
	agenttest.Main()
	goleak.VerifyTestMain(m)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

var sellers = []string{"Ada", "Bo", "Cy"}

// fair is an agora of three equal sellers of figs, with buyers that want one each.
type fair struct {
	buyers int
	// rules, seller and ware are more keys for those files and the catalog's line.
	rules, seller, ware string
	realTime            bool
}

func (f fair) with(t testing.TB, model *llmtest.Server) worktest.Workspace {
	clock := `"clock": {"start": "2025-03-03"},`
	if f.realTime {
		clock = ""
	}
	files := worktest.Files{"fair/agora.JSON": "{" + clock + f.rules + "}", "models.JSON": modelsAt(model.URL)}
	for _, name := range sellers {
		files["fair/agents/"+name+".JSON"] = `{"catalog": [{"item": "fig", "price": 2, ` + f.ware + `}], ` + f.seller + `}`
	}
	for i := range f.buyers {
		files[fmt.Sprintf("fair/agents/Buyer%02d.JSON", i)] = `{"model": "m", "budget": 9, "goals": [{"item": "fig", "value": 5}]}`
	}
	return worktest.New(t, files)
}

func modelsAt(url string) string {
	return fmt.Sprintf(`{"m": {"provider": "openai", "model": "m", "baseUrl": %q, "replyMode": "text", "retries": 0}}`, url)
}

const (
	askAll     = `{"action":"QUERY","targetAgent":"*","topic":"fig"}`
	callTokens = 100
)

func plan(actions ...string) llmtest.Reply {
	return llmtest.Reply{Content: `{"actions":[` + strings.Join(actions, ",") + `]}`, PromptTokens: callTokens - 10, ResponseTokens: 10}
}

var (
	firstHeard  = regexp.MustCompile(`offered .* \((o\d+)\)`)
	firstListed = regexp.MustCompile(`(?m)^- (o\d+):`)
)

// takingFirst buys the first offer that a pattern finds, and leaves if that is refused. As a seller it offers a fig.
func takingFirst(offer *regexp.Regexp, queries ...string) func(llmtest.Request) llmtest.Reply {
	return func(r llmtest.Request) llmtest.Reply {
		switch found := offer.FindStringSubmatch(r.Prompt); {
		case !strings.Contains(r.Prompt, "shops for a person"):
			return plan(`{"action":"OFFER","offers":[{"items":[{"item":"fig","quantity":1}],"total":"2"}]}`)
		case strings.Contains(r.Prompt, "The market refused"):
			return plan(`{"action":"LEAVE"}`)
		case found != nil:
			return plan(`{"action":"BUY","offerId":"` + found[1] + `"}`)
		}
		return plan(queries...)
	}
}

var shopper = takingFirst(firstHeard, askAll)

// unsteady answers after a delay that is different every time.
func unsteady(answer func(llmtest.Request) llmtest.Reply) func(llmtest.Request) llmtest.Reply {
	return func(r llmtest.Request) llmtest.Reply {
		time.Sleep(rand.N(8 * time.Millisecond))
		return answer(r)
	}
}

// play runs or resumes a run until it rests or ctx ends.
func play(ctx context.Context, t testing.TB, run *Run) (score.Score, error) {
	t.Helper()
	workspace, err := config.Load(run.Dir, run.Model)
	check(t, err)
	a, options, err := run.Check(workspace)
	check(t, err)
	m, err := run.Open(t.Context(), options)
	check(t, err)
	defer func() { check(t, m.Close()) }()
	if err := m.Play(ctx); err != nil {
		return score.Score{}, err
	}
	buyers, _, err := m.Files(ctx)
	return score.Of(a, buyers), err
}

func simulate(t testing.TB, w worktest.Workspace, seed int64) (*Run, score.Score) {
	t.Helper()
	run := &Run{Dir: w.Dir, Agora: "fair", Seed: seed}
	result, err := play(t.Context(), t, run)
	check(t, err)
	return run, result
}

func difference(t testing.TB, firstDir, secondDir string) *replay.Difference {
	t.Helper()
	first, err := replay.Conversations(firstDir, "fair")
	check(t, err)
	second, err := replay.Conversations(secondDir, "fair")
	check(t, err)
	if len(first) == 0 {
		t.Fatalf("%s has no conversations", firstDir)
	}
	return replay.Comparison{}.First(first, second)
}
