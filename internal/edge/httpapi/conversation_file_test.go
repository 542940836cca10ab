package httpapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const (
	flooded      = "/v1/agoras/fair/conversations/Ann"
	floodReplies = 9
)

// startFlooded starts a server on which Ann has had replies that fill several batches.
func startFlooded(t *testing.T) *site {
	s := start(t, setup{dir: workspace(t, map[string]string{
		"fair/agora.JSON":      `{"replyTimeout": "1m"}`,
		"fair/agents/Ann.JSON": `{"role": "buyer", "remote": true, "budget": 5, "goals": ["raki"]}`,
	})})
	send := func(from, format string, args ...any) {
		must(t, s.executor.Receive(t.Context(), from, "fair", fmt.Appendf(nil, format, args...)))
	}
	send("nikos", `{"id":"r","action":"REGISTER","catalog":[{"item":"raki"}]}`)
	var aliases []string
	for n := range agora.MaxLabels {
		aliases = append(aliases, fmt.Sprintf(`"<%0190d>"`, n))
	}
	prices := strings.Repeat(`,{"item":"raki","price":"1.00","aliases":[`+strings.Join(aliases, ",")+`]}`, 12)[1:]
	for n := range floodReplies {
		send("ann", `{"id":"q%d","action":"QUERY","targetAgent":"nikos","topic":"raki"}`, n)
		outgoing, err := s.executor.Outbox(t.Context(), "fair", 0)
		must(t, err)
		last := outgoing[len(outgoing)-1]
		must(t, s.executor.Delivered(t.Context(), "fair", last))
		var query agora.Message
		must(t, json.Unmarshal(last.Payload, &query))
		send("nikos", `{"id":"a%d","action":"ANSWER","replyTo":%q,"prices":[%s]}`, n, query.ID, prices)
	}
	return s
}

func TestALargeConversationComesWholeAndInShortPages(t *testing.T) {
	s := startFlooded(t)
	file, err := s.executor.File(t.Context(), "Ann", "fair")
	must(t, err)
	var want bytes.Buffer
	must(t, writeJSON(&want, file))
	equal(t, "the replies", strings.Count(want.String(), `"prices"`), floodReplies)
	equal(t, "the body is the file", s.get(flooded).is(200).body == want.String(), true)

	entries, pages := 0, 0
	for cursor := new(""); cursor != nil; pages++ {
		page := decode[executor.Excerpt](s.get(flooded + "/entries?limit=1000&cursor=" + *cursor).is(200))
		entries, cursor = entries+len(page.Items), page.Next
	}
	equal(t, "the entries of all pages", entries, len(file.Conversation))
	equal(t, "there are several pages", pages >= floodReplies/3, true)
}

func TestAConversationThatIsClearedWhileItIsReadDoesNotPassForWhole(t *testing.T) {
	s := startFlooded(t)
	err := s.executor.StreamFile(t.Context(), "Ann", "fair", func(executor.File) error {
		return s.executor.ClearConversation(t.Context(), "Ann", "fair")
	})
	equal(t, "the code", agora.CodeOf(err), agora.CodeCleared)
}
