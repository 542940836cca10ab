//go:build unix

package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/codetest"
)

func TestTheREADMEGoesAsWritten(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "python3")
	client, err := filepath.Abs("../../python/src")
	if err != nil {
		t.Fatal(err)
	}
	r := newReader(t)
	r.environment = append(r.environment, "PYTHONPATH="+client, "PYTHONDONTWRITEBYTECODE=1")
	// TestMain has built the program, and the tests are running.
	built := strings.NewReplacer("go run ./cmd/agora-server", program, "go install ./cmd/agora-server", "", "go test ./...", "")
	r.follow(built.Replace(readText(t, "../../README.md")))
}

// testedElsewhere names the test of each guide that a reader cannot follow in one shell.
var testedElsewhere = map[string]string{
	"first-sale.md":      "TestTheFirstSaleGoesAsWritten",
	"test-your-agent.md": "python/tests/test_guide.py",
	"go.md":              ".ci/outside",
	"install.md":         "scripts/check-install.sh",
	"servers.md":         "the tests of several servers, which start them with the same flags",
	"dashboard.md":       "the browser tests in web",
	"docker.md":          "the tests of the compose file, as local processes",
}

// afterGuide holds commands that must succeed where a guide ends.
var afterGuide = map[string]string{
	"study-a-market.md":  `test "$(grep -o 'class="chart"' runs/learning/report.html | wc -l)" -eq 4`,
	"team.md":            "grep -q Ralph ralph.csv; test $(grep -c Mona ralph.csv) -eq 0; agora-server audit",
	"pay-on-delivery.md": "agora-server audit",
	"operating.md":       "agora-server audit --dir ../backups/monday",
}

func TestTheGuidesGoAsWritten(t *testing.T) {
	t.Parallel()
	guides, err := os.ReadDir("../../docs/guides")
	if err != nil {
		t.Fatal(err)
	}
	for _, guide := range guides {
		if testedElsewhere[guide.Name()] != "" {
			continue
		}
		t.Run(guide.Name(), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			r.follow(readText(t, "../../docs/guides/"+guide.Name()))
			if r.commands == 0 {
				t.Error("the guide has no commands to run")
			}
			r.run(afterGuide[guide.Name()])
		})
	}
}

var (
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	fencedCode   = regexp.MustCompile("(?s)```.*?```")
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	root := os.DirFS("../..")
	prose := func(page string) string { return fencedCode.ReplaceAllString(readText(t, "../../"+page), "") }
	for _, pattern := range []string{"*.md", "*/*.md", "docs/*/*.md"} {
		pages, _ := fs.Glob(root, pattern)
		for _, page := range pages {
			for _, link := range relativeLink.FindAllStringSubmatch(prose(page), -1) {
				target := page
				if link[1] != "" {
					target = path.Join(path.Dir(page), link[1])
				}
				_, err := fs.Stat(root, target)
				if err != nil || link[2] != "" && !slices.Contains(anchors(prose(target)), link[2]) {
					t.Errorf("%s has the broken link %s", page, link[0])
				}
			}
		}
	}
}

// anchors returns those that GitHub gives to a page's headings.
func anchors(page string) (all []string) {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}
