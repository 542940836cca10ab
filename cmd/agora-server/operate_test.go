package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/internal/atomicfile"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func operate(t *testing.T, dir string, status int, says string, args ...string) {
	t.Helper()
	launch(t, command(t, dir, args...)).awaitExit(status, says)
}

// backUpMidway returns a backup of a server that is three plans into Xenos's story, and goes on.
func backUpMidway(t *testing.T, args ...string) string {
	dir, backup := worktest.Heraklion(t).Dir, filepath.Join(t.TempDir(), "backup")
	s := serve(t, dir, args...)
	for range 3 {
		s.call(200, "POST "+xenos)
	}
	script := filepath.Join("scripts", "heraklion", "a.py")
	equal(t, "a script", atomicfile.Write(filepath.Join(store.DataDir(dir), script), []byte("result = 1")), nil)
	operate(t, dir, exitDone, backup, append([]string{"backup", backup}, args...)...)
	operate(t, dir, exitUsage, "never overwrites", append([]string{"backup", backup}, args...)...)
	equal(t, "the original", s.call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.50")
	operate(t, backup, exitDone, "heraklion: 1 conversation, 2 receipts for 12.00, 0 holds\nThe books are in order.",
		"audit")
	kept, err := os.ReadFile(filepath.Join(store.DataDir(backup), script))
	equal(t, "the script", fmt.Sprint(string(kept), " ", err), "result = 1 <nil>")
	return backup
}

func TestABackupOfARunningServerGoesOnFromItsMoment(t *testing.T) {
	t.Parallel()
	backup := backUpMidway(t)
	s := serve(t, backup)
	equal(t, "steps", s.call(200, "GET "+xenos)["steps"], 3.0)
	equal(t, "spent", s.call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.50")
	s.stop()

	equal(t, "editing",
		os.WriteFile(filepath.Join(backup, "conversations", "heraklion", "Xenos.JSON"), []byte("{}"), 0o600), nil)
	operate(t, backup, exitUnfinished, "FAULT heraklion file: ", "audit")
	operate(t, t.TempDir(), exitUsage, "has no data", "audit")
}

func TestABackupOfPostgreSQLIsRestoredIntoAnother(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	backup := backUpMidway(t, "--database", postgres.NewDatabase())
	dir, database := worktest.Heraklion(t).Dir, postgres.NewDatabase()
	operate(t, dir, exitDone, "restored", "restore", backup, "--database", database)
	operate(t, dir, exitUnfinished, "not empty", "restore", backup, "--database", database)
	s := serve(t, dir, "--database", database)
	equal(t, "spent", s.call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.50")
	s.stop()
	operate(t, dir, exitDone, "3 receipts for 19.50, 0 holds\nThe books are in order.", "audit", "--database", database)
}

func TestOperatorsGetMetricsAndAJSONLog(t *testing.T) {
	t.Parallel()
	model := llmtest.OpenAI(t, llmtest.Script(
		llmtest.Reply{Content: `{"actions":[{"action":"BUY","offerId":"o9"}]}`, PromptTokens: 400, ResponseTokens: 25},
		llmtest.Reply{Status: 401, Body: `{"error":{"message":"no key"}}`},
	))
	b := launch(t,
		serveCommandIn(t, worktest.Heraklion(t).Dir, "--log-format", "json", "--model", "openai:m", "--base-url", model.URL))
	b.awaitOutput("Try: curl")
	_, address, _ := strings.Cut(b.output(), "REST  ")
	s := &server{background: b, t: t, http: strings.Fields(address)[0], client: http.DefaultClient}
	equal(t, "status", s.call(200, "POST "+xenos+"/run?wait=true")["status"], "paused")

	_, metrics, err := s.send("GET /metrics")
	equal(t, "fetching", err, nil)
	for _, line := range []string{
		`agora_steps_total{agora="heraklion"} 1`, `agora_refusals_total{agora="heraklion",code="unknown_offer"} 1`,
		`agora_model_tokens_total{kind="prompt",model="openai:m"} 400`,
		`agora_model_seconds_count{model="openai:m",outcome="ok"} 1`,
		`agora_model_seconds_count{model="openai:m",outcome="fault"} 1`,
		`agora_queue_depth{agora="heraklion",queue="evaluations"} 0`,
		`agora_file_lag_seconds{agora="heraklion"} 0`, `agora_mqtt_inbox_depth 0`,
	} {
		if !strings.Contains(string(metrics), "\n"+line) {
			t.Errorf("%s is missing from the metrics", line)
		}
	}

	s.stop()
	var paused string
	for line := range strings.Lines(s.output()) {
		var record struct{ Msg, Agora, Agent, Reason string }
		equal(t, line, json.Unmarshal([]byte(line), &record), nil)
		if record.Msg == "conversation paused" && strings.Contains(record.Reason, "no key") {
			paused = fmt.Sprint(record.Agora, "/", record.Agent)
		}
	}
	equal(t, "the log's paused conversation", paused, "heraklion/Xenos")
}

func TestALostDatabaseIsNeitherPassedNorBackedUp(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "run")
	operate(t, t.TempDir(), exitDone, "success", "simulate", "--out", dir)
	database := filepath.Join(store.DataDir(dir), "agora.db")
	equal(t, "emptying", os.Truncate(database, 0), nil)
	operate(t, dir, exitUnfinished, "holds no data of Agora", "audit")
	operate(t, dir, exitUnfinished, "holds no data of Agora", "backup", filepath.Join(t.TempDir(), "b"))
	info, err := os.Stat(database)
	equal(t, "the database afterwards", fmt.Sprint(info.Size(), err), "0 <nil>")
}

func TestABackupKeepsTheFileOfADamagedConversation(t *testing.T) {
	t.Parallel()
	dir, backup := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "backup")
	operate(t, t.TempDir(), exitDone, "success", "simulate", "--out", dir)
	db, err := sql.Open("sqlite", filepath.Join(store.DataDir(dir), "agora.db"))
	equal(t, "opening", err, nil)
	_, err = db.Exec(`UPDATE conversations SET body = 'x'`)
	equal(t, "damaging", errors.Join(err, db.Close()), nil)
	operate(t, dir, exitDone, "xenos is damaged", "backup", backup)
	operate(t, backup, exitDone, "19.50 of 20.00 spent", "import", "conversation", "conversations/heraklion/Xenos.JSON")
	operate(t, backup, exitDone, "in order", "audit")
}
