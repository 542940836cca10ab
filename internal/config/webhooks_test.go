package config

import (
	"strings"
	"testing"
	"testing/fstest"
)

func withWebhooks(list string) (*Workspace, *Agora) {
	document := `{"title": "T", "webhooks": ` + list + `}`
	w := &Workspace{Embedded: true, Source: fstest.MapFS{"m/agora.JSON": {Data: []byte(document)}}}
	w.read()
	return w, w.Agoras[0]
}

func TestAWebhooksProblemNamesTheCauseAndRepeatsNoSecret(t *testing.T) {
	for list, want := range map[string]string{
		`[{"url": "hooks.example.com/HUSH"}]`:                          "url: expected a whole URL",
		`[{"url": "https://example.com/HUSH x"}]`:                      "url: expected a whole URL",
		`[{"url": "https://example.com:port/HUSH"}]`:                   "url: expected a whole URL",
		`[{"url": "file:///HUSH"}]`:                                    "url: expected a whole URL",
		`["https://example.com/HUSH"]`:                                 "expected an object",
		`[{"urlEnv": "https://example.com/HUSH"}]`:                     "urlEnv: expected the name of an env",
		`[{"urlEnv": "U", "secretEnv": "whsec_HUSH"}]`:                 "secretEnv: expected the name of an env",
		`[{"urlEnv": "U", "secret": "whsec_HUSH"}]`:                    `unknown key "secret"`,
		`{"https://example.com/HUSH": {}}`:                             `unknown key "https://…"`,
		`[{"format": "slack"}]`:                                        `give either "url" or "urlEnv"`,
		`[{"urlEnv": "U", "events": ["approvals"]}]`:                   `unknown event "approvals"; expected one of`,
		`[{"urlEnv": "U", "name": "A"}, {"urlEnv": "V", "name": "a"}]`: `another webhook is called "a" too`,
	} {
		_, a := withWebhooks(list)
		if got := a.Problems.Error(); !strings.Contains(got, want) || strings.Contains(got, "HUSH") {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

func TestAWebhookKeepsItsKeyUnlessItsAudienceChanges(t *testing.T) {
	lastKey := func(list string) string {
		_, a := withWebhooks(list)
		expectEqual(t, a.Problems.Error(), "")
		return a.Webhooks[len(a.Webhooks)-1].Key()
	}
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{`[{"urlEnv": "U"}]`, `[{"urlEnv": "V"}, {"urlEnv": "U", "events": "receipt", "secretEnv": "S"}]`, true},
		{`[{"urlEnv": "U"}]`, `[{"urlEnv": "V"}]`, false},
		{`[{"urlEnv": "U"}]`, `[{"urlEnv": "U"}, {"urlEnv": "U"}]`, false},
		{`[{"name": "a", "urlEnv": "U", "owner": "Al"}]`, `[{"name": "A", "urlEnv": "V", "owner": "al"}]`, true},
		{`[{"name": "a", "urlEnv": "U"}]`, `[{"name": "a", "urlEnv": "U", "owner": "Al"}]`, false},
	} {
		if same := lastKey(c.before) == lastKey(c.after); same != c.same {
			t.Errorf("%s and %s have one key: %t", c.before, c.after, same)
		}
	}
}

func TestARunInTheLabHasNoWebhooksAndCannotBeGivenAny(t *testing.T) {
	w, _ := withWebhooks(`[{"url": "https://example.com/HUSH"}]`)
	files, err := w.Vary("m", nil)
	must(t, err)
	expectEqual(t, strings.Join(strings.Fields(string(files["configurations/m/agora.JSON"])), " "), `{ "title": "T" }`)
	for _, path := range []string{"webhooks", "agora.webhooks", "webhooks.0.url", "agora.webhooks.0.url"} {
		_, err := w.Vary("m", []Override{{path, "https://example.com"}})
		if err == nil || !strings.Contains(err.Error(), "has no webhooks") {
			t.Errorf("the override %s: %v", path, err)
		}
	}
}
