package wording

import "testing"

func TestAShellWordCanBePasted(t *testing.T) {
	for word, want := range map[string]string{"runs/αγορά-1": "runs/αγορά-1", "a $b*": "'a $b*'", "it's": `'it'\''s'`} {
		if got := ShellWord(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
