package mailbox

import (
	"strings"
	"testing"
)

func TestFindID(t *testing.T) {
	for payload, want := range map[string]string{
		`{"id":"a","text":"cut of`:          "a",
		`{"text":"cut of`:                   "",
		`{"offers":[{"id":"x"}]}{"id":"y"}`: "",
		`{"id":7}`:                          "",
		`["id","a"]`:                        "",
		``:                                  "",
		`{"id":"` + strings.Repeat("é", maxID+1) + `"}`: "",
	} {
		if got := FindID([]byte(payload)); got != want {
			t.Errorf("%s: got %q, want %q", payload, got, want)
		}
	}
}
