package replay

import (
	"os"
	"path/filepath"
	"testing"
)

func conversationOf(t *testing.T, entries string) map[string]Conversation {
	t.Helper()
	path := filepath.Join(t.TempDir(), "A.JSON")
	if err := os.WriteFile(path, []byte(`{"agent": "A", "conversation": [`+entries+`]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := readConversation(path)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]Conversation{"a": c}
}

func TestAnOlderRecordOfAFailedCallIsTheSameRun(t *testing.T) {
	const begins, failed = `{"transition": {"dest": "entering"}},`, `{"model": "m", "error": "HTTP 503"},`
	older := conversationOf(t, begins+begins+`{"model": "m", "response": "a"}`)
	lenient := Comparison{IgnorePrompts: true}
	if d := lenient.First(older, conversationOf(t, begins+failed+failed+`{"model": "m", "response": "a"}`)); d != nil {
		t.Errorf("the same run differs: %+v", d)
	}
	d := lenient.First(older, conversationOf(t, begins+failed+failed+`{"model": "m", "response": "b"}`))
	if d == nil || d.Path != "conversation[2].response" {
		t.Errorf("another reply gives %+v", d)
	}
}

func TestACheckOfAnOlderRecordMayLackItsUnless(t *testing.T) {
	move := func(check string) map[string]Conversation {
		return conversationOf(t, `{"transition": {"dest": "a", "checks": [{"condition": "$x", `+check+`}]}}`)
	}
	older, newer := move(`"holds": true`), move(`"holds": true, "unless": true`)
	if d := (Comparison{}).First(older, newer); d != nil {
		t.Errorf("the same run differs: %+v", d)
	}
	if (Comparison{}).First(newer, older) == nil {
		t.Error("a check has lost its unless unnoticed")
	}
	if (Comparison{}).First(older, move(`"holds": false, "unless": true`)) == nil {
		t.Error("a check has another result unnoticed")
	}
}
