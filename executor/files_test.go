package executor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func TestAMissingOrDamagedFileIsWrittenAgain(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	m.run()
	whole := read(t, m.path())

	check(t, os.Remove(m.path()))
	m.call()
	equal(t, "after removal", read(t, m.path()), whole)

	for i, damaged := range []string{whole[:100], strings.Replace(whole, `"spent": "19.50"`, `"spent": "0.00"`, 1)} {
		check(t, os.WriteFile(m.path(), []byte(damaged), 0o600))
		m.call()
		equal(t, "after damage", read(t, m.path()), whole)
		equal(t, "kept aside", read(t, fmt.Sprint(m.path(), ".damaged", i+1)), damaged)
	}
}

func TestAFileThatACrashLeftBehindIsBroughtUpToDateAtTheStart(t *testing.T) {
	w := worktest.Heraklion(t)
	m := open(t, w)
	m.call()
	earlier := read(t, m.path())
	m.run()
	check(t, m.Close())
	check(t, os.WriteFile(m.path(), []byte(earlier), 0o600))

	check(t, open(t, w).Close())
	expect(t, m.onDisk().Summary, "success finished 19.50")
	files, _ := os.ReadDir(filepath.Dir(m.path()))
	equal(t, "files", len(files), 1)
}

func TestAnUnknownFileIsNeitherTrustedNorOverwrittenUntilImported(t *testing.T) {
	elsewhere := open(t, worktest.Heraklion(t))
	for range 3 {
		elsewhere.call()
	}
	foreign := read(t, elsewhere.path())
	m := open(t, worktest.Heraklion(t))
	check(t, os.MkdirAll(filepath.Dir(m.path()), 0o750))
	check(t, os.WriteFile(m.path(), []byte(foreign), 0o600))

	_, err := m.Conversation(m.ctx, "xenos", "heraklion")
	equal(t, "code", agora.CodeOf(err), agora.CodeForeignFile)
	contains(t, fmt.Sprint(err), "import conversation")
	equal(t, "file", read(t, m.path()), foreign)

	expect(t, m.must(m.Import(m.ctx, m.onDisk())), "waiting-for-offers idle 12.00")
	equal(t, "kept aside", read(t, m.path()+".foreign1"), foreign)
	expect(t, m.run(), "success finished 19.50")
	equal(t, "receipts in this ledger", len(m.ledger()), 1)
}

func TestAnImportCountsItsSpendingAndNotItsClaims(t *testing.T) {
	elsewhere := open(t, worktest.Heraklion(t))
	for range 3 {
		elsewhere.call()
	}
	m := open(t, worktest.Heraklion(t).Set(xenosFile, `{"budget": 19}`))
	boastful := elsewhere.onDisk()
	boastful.State = "success"
	_, err := m.Import(m.ctx, boastful)
	contains(t, fmt.Sprint(err), "claims success", "red bull")

	forgetful := elsewhere.onDisk()
	forgetful.Spent = agora.Money{}
	m.must(m.Import(m.ctx, forgetful))
	expect(t, m.run(), "failure finished 12.00")
}

func TestSystemAndAgoraPromptsAreWrittenOnlyWhenTheyChange(t *testing.T) {
	m := open(t, scripted(t, story()...))
	m.run()
	var written []string
	for _, entry := range m.onDisk().Conversation {
		if entry.Evaluation != nil {
			p := entry.Prompt
			written = append(written,
				fmt.Sprint(p.System != "", p.Agora != "", p.Task != "", p.Memory != "", entry.ResponseTokens))
		}
	}
	equal(t, "parts", strings.Join(written, ","), "true true true true 25"+strings.Repeat(",false false true true 25", 4))
}
