package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// system is what programs need in order to run. It is not all of /usr, since workspaces are kept in /usr/src.
var system = []string{
	"/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/nix/store",
	"/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types", "/etc/terminfo", "/dev/zero", "/dev/random",
	"/dev/urandom",
	// Node.js does not start without OpenSSL's configuration.
	"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
}

// landlockVersions are by ABI. Exact ones are used, since BestEffort would fail silently.
var landlockVersions = []landlock.Config{
	1: landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5, landlock.V6,
}

const (
	// tidyAccess is all that a program gets to a folder that is full when it starts.
	tidyAccess = ll.AccessFSExecute | ll.AccessFSReadFile | ll.AccessFSReadDir | ll.AccessFSRemoveDir |
		ll.AccessFSRemoveFile
	scratchAccess = tidyAccess | ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSRefer |
		ll.AccessFSMakeDir | ll.AccessFSMakeReg | ll.AccessFSMakeSym | ll.AccessFSMakeFifo
)

func (s Sandbox) ruleset(c Command, abi int, unwritable bool) (*os.File, error) {
	config := landlockVersions[min(abi, len(landlockVersions)-1)]
	access := scratchAccess & config.HandledAccessFS
	if unwritable {
		access = tidyAccess
	}
	rules := []landlock.Rule{landlock.PathAccess(access, c.Folder), landlock.RWFiles("/dev/null")}
	if c.Terminal {
		const terminalAccess = ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSIoctlDev
		rules = append(rules, landlock.PathAccess(terminalAccess&config.HandledAccessFS, "/dev/tty", c.Input.Name()).
			IgnoreIfMissing())
	}
	private := s.privateAncestors()
	for _, path := range slices.Concat(system, c.Readable) {
		switch info, err := os.Stat(path); {
		case err != nil:
		case slices.ContainsFunc(private, func(ancestor os.FileInfo) bool { return os.SameFile(ancestor, info) }):
			return nil, unavailable(
				"code is not run here, since it must read %s and the workspace lies in there: move the workspace", path)
		case info.IsDir():
			rules = append(rules, landlock.RODirs(path))
		default:
			rules = append(rules, landlock.ROFiles(path))
		}
	}
	fd, _, err := config.NewRulesetFD(rules...)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "ruleset"), nil
}

// privateAncestors returns the private folders and all above them. Landlock cannot hide a part of what it shows.
func (s Sandbox) privateAncestors() (ancestors []os.FileInfo) {
	for _, private := range s.Private {
		path, _ := filepath.EvalSymlinks(private)
		for ; len(path) > 1; path = filepath.Dir(path) {
			if info, err := os.Stat(path); err == nil {
				ancestors = append(ancestors, info)
			}
		}
	}
	return ancestors
}
