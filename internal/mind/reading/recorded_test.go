package reading

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/llm"
)

var ollamaModel = flag.String("ollama", "", "ask this model of a local Ollama for the replies that are not recorded")

const repliesFile = "testdata/replies.json"

// recorded is a real model's reply. Request is a digest of the prompt and the schema, so that a reply is never
// counted for a request that the model did not see.
type recorded struct {
	Task    string `json:"task"`
	Note    string `json:"note,omitempty"`
	Request string `json:"request"`
	Reply   string `json:"reply"`
}

type recording []recorded

func (r *recording) reply(t *testing.T, request llm.Request) llm.Result {
	digest := fmt.Sprintf("%.6x", sha256.Sum256([]byte(request.Prompt.String()+string(request.Reply.Parameters))))
	if i := slices.IndexFunc(*r, func(e recorded) bool { return e.Request == digest }); i >= 0 {
		return llm.Result{Response: (*r)[i].Reply}
	}
	if *ollamaModel == "" {
		t.Fatalf("no reply is recorded for %q %s: record one with -ollama", request.Prompt.Task, request.Prompt.Memory)
	}
	model, err := llm.New(llm.Config{Provider: "ollama", Model: *ollamaModel, ReplyMode: llm.ReplySchema})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	result, err := model.Evaluate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	*r = append(*r, recorded{request.Prompt.Task, request.Prompt.Memory, digest, result.Response})
	data, _ := json.MarshalIndent(r, "", "  ")
	if err := os.WriteFile(repliesFile, append(data, '\n'), 0o600); err != nil {
		t.Fatal(err)
	}
	return result
}

// read asks as often as a conversation would.
func (r *recording) read(t *testing.T, b Briefing) (_ agent.Reading, calls int) {
	for calls < 3 {
		calls++
		reader := reader(t, b)
		read, _, err := reader.Read(r.reply(t, reader.Request(llm.Config{})))
		if err == nil {
			return read, calls
		}
		b.Problem = err.Error()
	}
	return agent.Reading{}, calls
}

// canonical gives one form to readings that buy the same: a lone goal's ceiling is the budget, and a delivery date
// that is the deadline is left out.
func canonical(read agent.Reading) string {
	for i := range read.Goals {
		goal := &read.Goals[i]
		slices.Sort(goal.SellerTags)
		if goal.DeliverBy.Equal(read.Deadline) {
			goal.DeliverBy = time.Time{}
		}
		if len(read.Goals) == 1 && read.Budget == nil {
			read.Budget, goal.MaxPrice = goal.MaxPrice, nil
		}
	}
	return brief(read)
}

// The figures are those of docs/reference/models.md.
func TestRecordedReplies(t *testing.T) {
	var set struct {
		Tasks []struct{ Market, Task, Answer string }
	}
	var replies recording
	load(t, "tasks.json", &set)
	if _, err := os.Stat(repliesFile); err == nil {
		load(t, "replies.json", &replies)
	}
	tally := map[string]int{}
	for _, e := range set.Tasks {
		read, calls := replies.read(t, briefing(t, e.Market, e.Task))
		got, outcome := canonical(read), "wrong"
		switch asked := len(read.Questions) > 0; {
		case asked && e.Answer == "":
			outcome = "rightly asked"
		case asked:
			outcome = "asked"
		case got == e.Answer && got != "":
			outcome = "right"
		}
		tally[outcome]++
		tally["calls"] += calls
		t.Logf("%s: %q\n%s %q", outcome, e.Task, got, read.Questions)
	}
	const want = "map[asked:11 calls:37 right:15 rightly asked:3 wrong:1]"
	if got := fmt.Sprint(tally); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
