// Package dirlock lets servers share a folder, by file locks that end with their process.
package dirlock

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

const (
	lockFile  = ".lock"
	ownerFile = ".owner"
)

// Claim is a folder that one process has to itself.
type Claim struct {
	Dir  string
	lock *flock.Flock
}

// ClaimOne locks one of the folders base, base-2, base-3 and so on, and creates the next if all
// are in use. Of the free ones it prefers that whose last owner agrees with this one in the most
// leading fields. So servers get their own folders back in whatever order they start, and a lone
// server keeps its folder when its description changes.
func ClaimOne(base string, owner ...string) (*Claim, error) {
	var dirs []string
	for n := 1; isDir(numbered(base, n)); n++ {
		dirs = append(dirs, numbered(base, n))
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return cmp.Compare(agreement(b, owner), agreement(a, owner)) })
	for i := 0; ; i++ {
		dir := numbered(base, i+1)
		if i < len(dirs) {
			dir = dirs[i]
		}
		claim, err := tryClaim(dir, owner)
		if claim != nil || err != nil {
			return claim, err
		}
	}
}

// Release frees the folder. It does nothing for nil, or a second time.
func (c *Claim) Release() {
	if c != nil {
		_ = c.lock.Unlock() // the lock ends with the process at the latest
	}
}

func numbered(base string, n int) string {
	if n == 1 {
		return base
	}
	return fmt.Sprint(base, "-", n)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// agreement counts the leading fields that a folder's last owner has in common with another.
func agreement(dir string, owner []string) (fields int) {
	text, _ := os.ReadFile(filepath.Join(dir, ownerFile)) // the folder may have had no owner
	last := strings.Split(string(text), "\n")
	for fields < min(len(last), len(owner)) && last[fields] == owner[fields] {
		fields++
	}
	return fields
}

// tryClaim returns nil if another process has the folder.
func tryClaim(dir string, owner []string) (*Claim, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if !locked {
		return nil, err
	}
	err = os.WriteFile(filepath.Join(dir, ownerFile), []byte(strings.Join(owner, "\n")), 0o600)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &Claim{dir, lock}, nil
}
