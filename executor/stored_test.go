package executor_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

// A workspace in testdata/stored stands for what users have on disk. Once its format
// is released it is never written again: a new format gets a folder of its own.
var storeWorkspace = flag.String("store-workspace", "",
	"write a workspace of today's format to this folder of testdata/stored")

// leaveUnfinished stops a market in the midst of everything that it can store.
func leaveUnfinished(t *testing.T) string {
	w := cautious(worktest.Heraklion(t)).Set("heraklion/agora.JSON", `{"approvalTimeout": "876000h"}`)
	p := openPost(t, w)
	p.untilHeld()
	_, _, err := p.PutAgent(p.ctx, "Zoe", "heraklion", []byte(`{"budget": 3, "goals": ["red bull"]}`))
	check(t, err)
	p.send("nikos", `{"id":"r","action":"REGISTER","catalog":[{"item":"raki"}]}`)
	check(t, p.Close())
	keeper, err := access.Open(p.ctx, store.Place{Workspace: w.Dir}, "")
	check(t, err)
	_, err = keeper.Create(p.ctx, access.Viewer, "", "")
	check(t, err)
	check(t, keeper.Close())
	return w.Dir
}

func TestStoredWorkspacesOpenWholeAndGoOn(t *testing.T) {
	stored := filepath.Join("testdata", "stored")
	if *storeWorkspace != "" {
		check(t, os.CopyFS(filepath.Join(stored, *storeWorkspace), os.DirFS(leaveUnfinished(t))))
	}
	formats, err := os.ReadDir(stored)
	check(t, err)
	for _, format := range formats {
		t.Run(format.Name(), func(t *testing.T) { goOnFrom(t, filepath.Join(stored, format.Name())) })
	}
	t.Run("today", func(t *testing.T) { goOnFrom(t, leaveUnfinished(t)) })
}

func goOnFrom(t *testing.T, stored string) {
	w := worktest.New(t, nil)
	check(t, os.CopyFS(w.Dir, os.DirFS(stored)))
	p := openPost(t, w)
	written := p.onDisk()
	expect(t, p.file("Xenos").Summary, "waiting-for-offers waiting 2.00", "approval a1")
	equal(t, "entries", len(p.file("Xenos").Conversation), len(written.Conversation))

	p.next("nikos", "ANSWER r")
	mail, _, err := p.Inbox(p.ctx, "nikos", "heraklion", executor.Poll{})
	check(t, err)
	equal(t, "the inbox", fmt.Sprint(len(mail), mail[0].ReplyTo), "1r")
	p.send("nikos", `{"id":"r","action":"LEAVE"}`)
	p.next("nikos", "ERROR r id_reused")
	nikos, err := p.Agent(p.ctx, "nikos", "heraklion")
	equal(t, "nikos", fmt.Sprint(nikos.Listed, err), "true <nil>")

	equal(t, "pending approvals", len(p.pending()), 1)
	equal(t, "approval", p.decide(true).Status, agora.Approved)
	expect(t, p.eventuallyFinished(), "success finished 19.50")
	expect(t, p.must(p.Run(p.ctx, "Zoe", "heraklion")), "success finished 2.50")
	sales, err := p.FindReceipts(p.ctx, "heraklion",
		executor.ReceiptFilter{Buyer: "xenos", Seller: "moe", To: "2024-05-20"}, executor.Page{})
	equal(t, "the stored receipt, by a filter", fmt.Sprint(len(sales.Items), err), "1 <nil>")
	check(t, p.Close())
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
	aside, _ := filepath.Glob(p.path() + ".*")
	equal(t, "files set aside", len(aside), 0)

	keeper, err := access.Open(p.ctx, store.Place{Workspace: w.Dir}, "")
	check(t, err)
	defer keeper.Close()
	tokens, err := keeper.List(p.ctx)
	equal(t, "tokens", fmt.Sprint(len(tokens), err), "1 <nil>")
}
