package access

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

func open(t *testing.T, dir, adminToken string) *Keeper {
	t.Helper()
	k, err := Open(t.Context(), store.Place{Workspace: dir}, adminToken)
	must(t, err)
	t.Cleanup(func() { must(t, k.Close()) })
	return k
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks whose a token is. The zero Identity stands for a denial.
func holds(t *testing.T, k *Keeper, token string, want Identity) {
	t.Helper()
	if got, err := k.Check(t.Context(), token); got != want || errors.Is(err, ErrDenied) != (want == Identity{}) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func requires(t *testing.T, k *Keeper, want bool) {
	t.Helper()
	if got, err := k.Required(t.Context()); got != want || err != nil {
		t.Errorf("Required is %v with %v, want %v", got, err, want)
	}
}

func TestAnotherKeepersChangesHoldAtOnceAndAreSignalled(t *testing.T) {
	dir := t.TempDir()
	server, command := open(t, dir, ""), open(t, dir, "")
	changed, stop := server.Watch()
	defer stop()
	requires(t, server, false)
	holds(t, server, "", Identity{})

	token, err := command.Create(t.Context(), Agent, "Heraklion", "Mrs Okafor")
	must(t, err)
	requires(t, server, true)
	holds(t, server, token, Identity{TokenID: "t1", Role: Agent, Agora: "heraklion", Agent: "mrs-okafor"})
	holds(t, server, "t1", Identity{})
	<-changed

	_, err = command.Revoke(t.Context(), "t1")
	must(t, err)
	holds(t, server, token, Identity{})
	requires(t, open(t, dir, ""), true)
	<-changed
}

func TestNoSecretIsStored(t *testing.T) {
	dir := t.TempDir()
	token, err := open(t, dir, "the operator's own").Create(t.Context(), Viewer, "", "")
	must(t, err)
	files, err := filepath.Glob(filepath.Join(store.DataDir(dir), "agora.db*"))
	must(t, err)
	var stored []byte
	for _, file := range files {
		if !strings.HasSuffix(file, "-shm") { // which Windows keeps locked
			content, err := os.ReadFile(file)
			must(t, err)
			stored = append(stored, content...)
		}
	}
	for text, want := range map[string]bool{
		hash(token): true, strings.TrimPrefix(token, tokenPrefix): false, "operator's own": false,
	} {
		if bytes.Contains(stored, []byte(text)) != want {
			t.Errorf("that %q is stored should be %v", text, want)
		}
	}
}

func TestTheGivenAdminTokenHoldsWhileItIsGivenAndNotRevoked(t *testing.T) {
	dir := t.TempDir()
	holds(t, open(t, dir, "first"), "first", Identity{TokenID: "t1", Role: Admin})
	without := open(t, dir, "")
	requires(t, without, true)
	holds(t, without, "first", Identity{})
	holds(t, without, "", Identity{})
	holds(t, open(t, dir, "second"), "first", Identity{})
	holds(t, open(t, dir, "first"), "first", Identity{TokenID: "t1", Role: Admin})

	_, err := without.Revoke(t.Context(), "first")
	must(t, err)
	holds(t, open(t, dir, "first"), "first", Identity{})
}

func TestAViewersTokenCannotBeMadeAnAdmins(t *testing.T) {
	dir := t.TempDir()
	token, err := open(t, dir, "").Create(t.Context(), Viewer, "", "")
	must(t, err)
	if _, err := Open(t.Context(), store.Place{Workspace: dir}, token); agora.CodeOf(err) != agora.CodeInvalid ||
		strings.Contains(err.Error(), token) {
		t.Errorf("got %v, want a refusal without the token", err)
	}
}

func TestARefusedTokenLeavesTheServerOpen(t *testing.T) {
	k := open(t, t.TempDir(), "")
	for _, bad := range [][3]string{
		{"root"}, {"admin", "a"}, {"agent", "a"}, {"agent", "", "b"}, {"agent", "a", "#"}, {"agent", "+", "b"},
		{"agent", "a", "Market"},
	} {
		if _, err := k.Create(t.Context(), Role(bad[0]), bad[1], bad[2]); agora.CodeOf(err) != agora.CodeInvalid {
			t.Errorf("%q: got %v", bad, err)
		}
	}
	requires(t, k, false)
}

func TestAClosedKeeperLetsNobodyIn(t *testing.T) {
	k, err := Open(t.Context(), store.Place{Workspace: t.TempDir()}, "secret")
	must(t, err)
	must(t, k.Close())
	if who, err := k.Check(t.Context(), "secret"); err == nil {
		t.Errorf("got %+v", who)
	}
	if required, err := k.Required(t.Context()); !required || err == nil {
		t.Errorf("Required is %v with %v", required, err)
	}
}
