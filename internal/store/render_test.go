package store

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

func rendered(t *testing.T, b *Books, c *engine.Conversation) string {
	var file strings.Builder
	must(t, b.Entries.Render(&file, c))
	return file.String()
}

func TestAFileIsTheIndentedJSONOfItsConversationAndNothingElseEqualsIt(t *testing.T) {
	s, c := guest(t, Place{Workspace: t.TempDir()}), newConversation("x", 7)
	path, entries := filepath.Join(t.TempDir(), "x.JSON"), []engine.Entry{}
	for _, text := range []string{"", "<ελιές>\n\"🫒\u2028", strings.Repeat("long ", fileBuffer), "last"} {
		var added []engine.Entry
		if text != "" {
			added = append(added, engine.Said(agora.Message{Text: text, Tags: []string{"a", "b"}}))
		}
		commit(t, s, func(b *Books) { b.Conversations.Save(c, added) })
		entries = append(entries, added...)
		want, err := json.MarshalIndent(engine.File{Summary: c.Summary(), Conversation: entries}, "", "  ")
		must(t, err)
		want = append(want, '\n')
		look(t, s, func(b *Books) {
			if got := rendered(t, b, c); got != string(want) {
				t.Fatalf("got\n%.2000s\nwant\n%.2000s", got, want)
			}
			whole := FoundFile{Mission: 7, Revision: c.Revision}
			for content, outcome := range map[string]FoundFile{
				string(want): {Equal: true}, string(want) + " ": whole, string(want[:len(want)-1]): whole,
				string(bytes.Replace(want, []byte(`"x"`), []byte(`"y"`), 1)): whole,
				string(want[:len(want)-4]):                                   {}, string(want) + "{}": {}, "": {},
			} {
				must(t, os.WriteFile(path, []byte(content), 0o600))
				if got := b.Entries.Compare(path, c); got != outcome {
					t.Errorf("%d of %d bytes: got %+v, want %+v", len(content), len(want), got, outcome)
				}
			}
		})
	}
}
