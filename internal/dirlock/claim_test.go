package dirlock

import (
	"os"
	"path/filepath"
	"testing"
)

func expectClaim(t *testing.T, base, want string, owner ...string) *Claim {
	t.Helper()
	claim, err := ClaimOne(base, owner...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(claim.Release)
	if got := filepath.Base(claim.Dir); got != want {
		t.Errorf("%q got %s, want %s", owner, got, want)
	}
	return claim
}

func TestOwnersGetTheirFoldersBackInAnyOrder(t *testing.T) {
	base := filepath.Join(t.TempDir(), "store")
	for _, claim := range []*Claim{
		expectClaim(t, base, "store", ":1", "here"),
		expectClaim(t, base, "store-2", ":2", "here"),
		expectClaim(t, base, "store-3", ":2", "there"),
	} {
		claim.Release()
	}
	expectClaim(t, base, "store-3", ":2", "there")
	expectClaim(t, base, "store-2", ":2", "renamed")
	expectClaim(t, base, "store", ":1", "here")
	expectClaim(t, base, "store-4", ":1", "here")
}

func TestALoneOwnerKeepsTheFolderThatIsThere(t *testing.T) {
	base := filepath.Join(t.TempDir(), "store")
	if err := os.Mkdir(base, 0o750); err != nil {
		t.Fatal(err)
	}
	expectClaim(t, base, "store", ":1").Release()
	expectClaim(t, base, "store", ":2")
}
