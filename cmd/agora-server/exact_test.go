package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const grocer = `{"catalog": [
	{"item": "rice", "price": 1.5}, {"item": "egg", "price": 0.25}, {"item": "64 GB SD card", "price": 9}, {"item": "salted butter", "price": 3},
	{"item": "iPhone 15", "price": 40}, {"item": "Redmi Note 11S", "price": 30}, {"item": "raki", "price": 10, "floor": 7}, {"item": "苹果", "price": 1}
]}`

// fourFields writes a plan from actions such as "QUERY|Ann|6 eggs", and takes JSON as it is.
func fourFields(actions ...string) llmtest.Reply {
	for i, action := range actions {
		if parts := strings.Split(action+"||", "|"); !strings.HasPrefix(action, "{") {
			actions[i] = fmt.Sprintf(`{"orderNo":%d,"action":%q,"targetAgent":%q,"topic":%q}`, i+1, parts[0], parts[1], parts[2])
		}
	}
	return llmtest.Reply{Content: `{"actions":[` + strings.Join(actions, ",") + `],"results":[]}`}
}

func scriptedModel(t *testing.T, replies ...llmtest.Reply) (worktest.Files, *llmtest.Server) {
	server := llmtest.OpenAI(t, llmtest.Script(append(replies, fourFields("LEAVE"))...))
	return worktest.Files{
		"models.JSON": fmt.Sprintf(`{"m": {"provider": "openai", "model": "m", "baseUrl": %q}}`, server.URL),
	}, server
}

func atTheGrocer(t *testing.T, buyer string) worktest.Workspace {
	return worktest.New(t, worktest.Files{
		"town/agora.JSON":      `{"clock": {"start": "2024-05-20T09:00:00Z"}}`,
		"town/agents/Ann.JSON": grocer,
		"town/agents/Bo.JSON":  buyer,
	})
}

// simulatedFile runs simulate, whatever its exit status, and returns the conversation of one buyer.
func simulatedFile(t *testing.T, w worktest.Workspace, agoraName, buyer string) (file executor.File) {
	t.Helper()
	output, _ := exec.Command(binary, "simulate", agoraName, "--dir", w.Dir).CombinedOutput()
	paths, _ := filepath.Glob(filepath.Join(w.Dir, "runs", "*", "conversations", agoraName, buyer+".JSON"))
	if len(paths) != 1 {
		t.Fatalf("simulate left %d files of %s:\n%s", len(paths), buyer, output)
	}
	data, err := os.ReadFile(paths[0])
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// outcomeOf lists the refusals, bids, ends of waits and purchases in a conversation.
func outcomeOf(file executor.File) string {
	var facts []string
	for _, entry := range file.Conversation {
		switch m := entry.Message; {
		case m == nil || entry.Deferred:
		case m.Action == agora.ActionError:
			facts = append(facts, string(m.Code))
		case m.Action == agora.ActionNegotiate && m.Total != nil:
			facts = append(facts, "bid "+m.Total.String())
		case m.Action == agora.ActionWait && !m.Until.IsZero():
			facts = append(facts, "until "+m.Until.Format("Mon 15:04"))
		case m.Receipt != nil:
			facts = append(facts, agora.ListItems(m.Receipt.Items)+" for "+m.Receipt.Total.String())
		}
	}
	return strings.Join(facts, ", ")
}

func TestProseIsReadWholeOrRefused(t *testing.T) {
	// Plans are set apart by " > ".
	for plans, want := range map[string]string{
		"QUERY|Ann|500 g rice > BUY|Ann|rice":                    "unclear, unknown_offer",
		"QUERY|*|2 x 6 eggs":                                     "unclear",
		"QUERY|Archos|500 g rice":                                "",
		"QUERY|*|half a dozen eggs > BUY|Ann|6 eggs":             "6 × egg for 1.50",
		"QUERY|*|3个苹果 > BUY|Ann|苹果":                              "3 × 苹果 for 3.00",
		"QUERY|Ann|iPhone 15 > BUY|Ann|iPhone 15 case":           "unknown_offer",
		"QUERY|Ann|iPhone 15 > BUY|Ann|iPhone 15 for 39$":        "over_ceiling",
		"QUERY|Ann|3 raki > NEGOTIATE|Ann|raki: I can't pay 30$": "unclear",
		"QUERY|Ann|3 raki > NEGOTIATE|Ann|raki at 9$ each > " +
			"BUY|Ann|3 raki": "bid 27.00, 3 × raki for 27.00",
		`QUERY|Ann|raki > {"action": "BUY", "offerId": "o1", "total": "1.00"}`:                           "over_ceiling",
		`{"action": "QUERY", "targetAgent": "Ann", "topic": "500 g rice", "quantity": 2} > BUY|Ann|rice`: "2 × rice for 3.00",
		"WAIT||1.5 hours > WAIT||the day after tomorrow > WAIT||two days > " +
			"WAIT||a few days": "until Mon 10:30, until Wed 00:00, until Fri 00:00, unclear",
	} {
		t.Run(plans, func(t *testing.T) {
			var replies []llmtest.Reply
			for action := range strings.SplitSeq(plans, " > ") {
				replies = append(replies, fourFields(action))
			}
			models, _ := scriptedModel(t, replies...)
			w := atTheGrocer(t, `{"model": "m", "mandate": "score", "budget": 1000, "goals": ["salted butter"]}`).With(models)
			if got := outcomeOf(simulatedFile(t, w, "town", "Bo")); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestFourFieldsAreEnoughForHeraklion(t *testing.T) {
	models, _ := scriptedModel(t,
		fourFields("QUERY|Archos|Who sells olives, red bull and Sharkira tickets?"),
		fourFields("QUERY|Joe|price of 3 pink olives", "QUERY|Moe|4 black olives", "QUERY|Olivia|3 cans of red bull",
			"QUERY|Joker|Sharkira concert ticket"),
		fourFields("BUY|Moe|4 black olives for 2$", "BUY|Joker|back row ticket",
			"WAIT|Olivia|3 cans of red bull on Wednesday"),
		fourFields("QUERY|Olivia|3 cans of red bull"),
		fourFields("BUY|Olivia|red bull at 2.50$ each"),
	)
	w := worktest.Heraklion(t).With(models).Set("heraklion/agents/Xenos.JSON", `{"model": "m"}`)
	if file := simulatedFile(t, w, "heraklion", "Xenos"); file.State != "success" || file.Spent.String() != "19.50" {
		t.Errorf("%s with %s spent: %s", file.State, file.Spent, outcomeOf(file))
	}
}

func goalsReply(item string) llmtest.Reply {
	return llmtest.Reply{Content: fmt.Sprintf(`{"goals": [{"item": %q, "quantity": 1}], "deadline": ""}`, item)}
}

func TestADerivedGoalThatNobodyListsIsAskedAgainAndThenShown(t *testing.T) {
	for wanted, near := range map[string]string{
		"128 GB SD card": "64 GB SD card", "unsalted butter": "salted butter", "butter": "salted butter",
	} {
		models, server := scriptedModel(t, goalsReply(wanted), goalsReply(wanted), goalsReply(near))
		w := atTheGrocer(t, fmt.Sprintf(`{"model": "m", "task": "Buy %s for at most $20."}`, wanted)).With(models)
		file := simulatedFile(t, w, "town", "Bo")
		calls := server.Requests()
		if file.Status != "paused" || len(calls) != 2 ||
			!strings.Contains(file.Reason, fmt.Sprintf("no seller lists %q (nearest: %q)", wanted, near)) {
			t.Fatalf("%s after %d calls: %s", file.Status, len(calls), file.Reason)
		}
		if !strings.Contains(calls[1].Prompt, `nearest: \"`+near) {
			t.Errorf("the second call lacks the near name:\n%s", calls[1].Prompt)
		}
	}
}

func TestAModelCannotSettleForAnotherProductWhenAskedAgain(t *testing.T) {
	models, _ := scriptedModel(t, goalsReply("128 GB SD card"), goalsReply("64 GB SD card"))
	file := simulatedFile(t, atTheGrocer(t, `{"model": "m", "task": "Buy a 128 GB SD card for at most $20."}`).
		With(models), "town", "Bo")
	if file.Status != "paused" || !strings.Contains(file.Reason, `no seller lists "128 GB SD card"`) {
		t.Errorf("%s: %s", file.Status, file.Reason)
	}
}

func TestAModelMayCorrectItsSpellingOfAGoal(t *testing.T) {
	models, _ := scriptedModel(t, goalsReply("salted buter"), goalsReply("salted butter"), fourFields("QUERY|*|butter"),
		fourFields("BUY|Ann|butter"))
	file := simulatedFile(t, atTheGrocer(t, `{"model": "m", "task": "Buy salted buter for at most $20."}`).With(models),
		"town", "Bo")
	if file.State != "success" {
		t.Errorf("%s: %s", file.State, file.Reason)
	}
}

func TestAGoalThatNobodyListsIsNamedWithTheNearest(t *testing.T) {
	const note = `no seller lists "Redmi Note 11" (nearest: "Redmi Note 11S")`
	w := atTheGrocer(t, `{"budget": 100, "goals": ["Redmi Note 11", "rice"]}`)
	output, err := exec.Command(binary, "validate", "--dir", w.Dir).CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte(note)) {
		t.Errorf("validate: %v\n%s", err, output)
	}
	file := simulatedFile(t, w, "town", "Bo")
	if file.State != "failure" || outcomeOf(file) != "1 × rice for 1.50" || !strings.Contains(file.Reason, note) {
		t.Errorf("%s with %s: %s", file.State, outcomeOf(file), file.Reason)
	}
}

func TestATaskGivesNoGuessedBudgetAndItsDateCounts(t *testing.T) {
	for task, want := range map[string]string{
		"Buy 6 eggs, at most $2 each":                      "price by the unit",
		"Buy 6 eggs, up to $2k":                            "scale word",
		"Last time I paid $90, so stay under ten dollars.": "another amount",
		"Buy 6 eggs for $5 by Friday.":                     `"Friday" there cannot be read as a deadline: add "deadline"`,
	} {
		w := atTheGrocer(t, fmt.Sprintf(`{"task": %q, "goals": ["egg"]}`, task))
		output, err := exec.Command(binary, "validate", "--dir", w.Dir).CombinedOutput()
		if err == nil || !bytes.Contains(output, []byte(want)) {
			t.Errorf("%q: %v\n%s", task, err, output)
		}
	}
	file := simulatedFile(t, atTheGrocer(t, `{"task": "Buy an egg for $5 by 19.05.2024.", "goals": ["egg"]}`), "town",
		"Bo")
	if outcomeOf(file) != "" || !strings.Contains(file.Reason, "deadline passed") {
		t.Errorf("%s with %s: %s", file.State, outcomeOf(file), file.Reason)
	}
}
