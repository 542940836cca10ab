//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var guideBlock = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")

// TestLoadingPriceListsGoesAsWritten types the guide's commands, and expects each line
// that it shows in the output of the commands above it. Only the ports are the test's own.
func TestLoadingPriceListsGoesAsWritten(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		lacking(t, "curl is not installed")
	}
	_, output := followGuide(t, "load-your-price-lists.md")
	if !strings.Contains(output, `"state":"success"`) {
		t.Errorf("the guide ends with:\n%s", output)
	}
}

func TestStudyingAMarketGoesAsWritten(t *testing.T) {
	t.Parallel()
	dir, _ := followGuide(t, "study-a-market.md")
	if charts := strings.Count(readText(t, dir+"/runs/learning/report.html"), `class="chart"`); charts != 4 {
		t.Errorf("the report has %d charts", charts)
	}
}

// followGuide returns the folder in which a guide ends, and the output of its last commands.
func followGuide(t *testing.T, name string) (dir, output string) {
	dir, ports := t.TempDir(), strings.NewReplacer()
	for _, block := range guideBlock.FindAllStringSubmatch(readText(t, "../../docs/guides/"+name), -1) {
		switch kind, text := block[1], block[2]; {
		case kind == "text":
			for shown := range strings.Lines(text) {
				shown = strings.TrimSpace(shown)
				if shown != "…" && !strings.Contains(output, shown) {
					t.Fatalf("%s is missing from:\n%s", shown, output)
				}
			}
		case text == "agora-server serve\n":
			ports = strings.NewReplacer("127.0.0.1:8080", serve(t, dir).http)
		default:
			shell := exec.CommandContext(t.Context(), "sh", "-ec", ports.Replace(text))
			shell.Dir, shell.Env = dir, append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
			written, err := shell.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", text, err, written)
			}
			output = string(written)
			if strings.Contains(text, "cd purchasing") {
				dir = filepath.Join(dir, "purchasing")
			}
		}
	}
	return dir, output
}
