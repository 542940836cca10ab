package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// withRemote is Heraklion with some agents remote, and with time for a busy machine to reply.
func withRemote(t *testing.T, names ...string) worktest.Workspace {
	w := worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`)
	for _, name := range names {
		w.Set("heraklion/agents/"+name+".JSON", `{"remote": true}`)
	}
	return w
}

func (s *server) join(dir, name string, flags ...string) *background {
	return launch(s.t,
		command(s.t, dir, append([]string{"join", "heraklion", name, "--broker", "tcp://" + s.mqtt}, flags...)...))
}

func TestJoinedAgentsTradeFromAFolderOfTheirOwn(t *testing.T) {
	s, own := serve(t, withRemote(t, "Olivia", "Xenos").Dir), t.TempDir()
	olivia := s.join(own, "olivia")
	olivia.awaitOutput("in the directory")
	xenos := s.join(own, "Xenos")
	xenos.awaitExit(exitDone, "Xenos: success, all 3 goals met")
	xenos.awaitOutput("3 × red bull from Olivia for 7.50\n  19.50 spent of 20.00")
	olivia.interrupt()
	olivia.awaitExit(exitDone, "")
	if _, err := os.Stat(filepath.Join(own, "conversations", ".agora")); err == nil {
		t.Error("join has opened a database")
	}
}

func TestJoinTakesAModelForEitherRole(t *testing.T) {
	w := withRemote(t, "Moe", "Xenos")
	s := serve(t, w.Dir)
	withModel := func(name string, actions ...string) *background {
		var replies []llmtest.Reply
		for _, action := range actions {
			replies = append(replies, llmtest.Reply{Content: `{"actions": [` + action + `]}`})
		}
		return s.join(w.Dir, name, "--model", "openai:scripted", "--base-url",
			llmtest.OpenAI(t, llmtest.Script(replies...)).URL)
	}
	withModel("Moe", `{"action": "OFFER", "topic": "4 black olives for 2.25$"}`).awaitOutput("in the directory")
	withModel("Xenos", `{"action": "QUERY", "targetAgent": "Moe", "topic": "olives"}`,
		`{"action": "BUY", "offerId": "o1"}, {"action": "LEAVE"}`).
		awaitExit(exitDone, "2.25 spent of 20.00")
}

func TestJoinSaysWhatIsWrong(t *testing.T) {
	dir := withRemote(t, "Moe").Dir
	token, err := command(t, dir, "token", "create", "--role", "agent", "--agora", "heraklion", "--agent", "Moe").Output()
	if err != nil {
		t.Fatal(err)
	}
	s := serve(t, dir)
	s.join(dir, "Moe", "--broker-password", strings.TrimSpace(string(token))).awaitOutput("in the directory")
	s.join(dir, "Moe", "--broker-password", "wrong").awaitExit(exitUnfinished, `the broker refuses the user "moe"`)
	s.join(dir, "Olivier").awaitExit(exitUsage, "Olivia")
	s.join(dir, "Moe", "--model", "nonesuch").awaitExit(exitUsage, "nonesuch")
	launch(t, command(t, dir, "join", "heraklion", "Moe")).awaitExit(exitUsage, "--broker")
	serve(t, t.TempDir()).join(dir, "Moe").awaitExit(exitUsage, `mark it "remote": true`)
}
