//go:build unix

package pgtest

import (
	"os"
	"syscall"
)

// nobody runs PostgreSQL, which refuses to run as root.
const nobody = 65534

func handOver(dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(dir, nobody, nobody)
}

func unprivileged() *syscall.SysProcAttr {
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}

func quit(process *os.Process) { _ = process.Signal(syscall.SIGQUIT) }
