package reading

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/llm"
)

var (
	liveModel = flag.String("model", "", "read the tasks with this `provider:model`, and not from the recorded replies")
	baseURL   = flag.String("base-url", "", "where that model is served")
	update    = flag.Bool("update", false, "record the model's replies and what came of them")
)

// record is what a model replied to a task, and whether the task was then read "right", "asked" about, or "wrong".
type record struct {
	Replies []string `json:"replies"`
	Outcome string   `json:"outcome"`
}

// TestTasks reads the model-labelled tasks with the recorded replies of SmolLM3-3B, or with a live model.
func TestTasks(t *testing.T) {
	var file struct {
		Tasks []struct{ Market, Task, Answer string }
	}
	var records map[string]record
	load(t, "tasks.json", &file)
	load(t, "replies.json", &records)
	outcomes, calls := map[string]int{}, 0
	for _, task := range file.Tasks {
		recorded := records[task.Task]
		read, replies := converse(t, briefing(t, task.Market, task.Task), recorded.Replies)
		outcome := "wrong"
		if len(read.Questions) > 0 {
			outcome = "asked"
		} else if brief(read) == task.Answer {
			outcome = "right"
		}
		t.Logf("%s: %s\n%s\n%s", outcome, task.Task, brief(read), strings.Join(read.Questions, " "))
		if outcome != recorded.Outcome && *liveModel == "" && !*update {
			t.Errorf("%q is now %s, and was %s", task.Task, outcome, recorded.Outcome)
		}
		outcomes[outcome]++
		calls += len(replies)
		records[task.Task] = record{replies, outcome}
	}
	t.Logf("%d right, %d asked, %d wrong, in %d calls", outcomes["right"], outcomes["asked"], outcomes["wrong"], calls)
	if *update {
		data, _ := json.MarshalIndent(records, "", "  ")
		if err := os.WriteFile("testdata/replies.json", append(data, '\n'), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// converse asks until a reply can be used, as a conversation does.
func converse(t *testing.T, b Briefing, recorded []string) (read agent.Reading, replies []string) {
	t.Helper()
	for call := range 3 {
		r := reader(t, b)
		var result llm.Result
		switch {
		case *liveModel != "":
			result = askLive(t, r)
		case call < len(recorded):
			result.Response = recorded[call]
		default:
			t.Fatalf("%q needs a reply that is not recorded, after: %s", b.Task, b.Problem)
		}
		replies = append(replies, result.Response)
		read, _, err := r.Read(result)
		if err == nil {
			return read, replies
		}
		b.Problem = err.Error()
	}
	return agent.Reading{Questions: []string{b.Problem}}, replies
}

func askLive(t *testing.T, r *Reader) llm.Result {
	t.Helper()
	provider, name, _ := strings.Cut(*liveModel, ":")
	model, err := llm.New(llm.Config{Provider: provider, Model: name, BaseURL: *baseURL, Temperature: new(0.0)})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	result, err := model.Evaluate(t.Context(), r.Request(model.Config()))
	if err != nil {
		t.Fatal(err)
	}
	return result
}
