//go:build unix

package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// attributes make the program lead a process group, which the sandbox lets no process leave.
func attributes(terminal bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: terminal}
}

func send(leader *os.Process, what order) {
	signals := [...]syscall.Signal{
		kill: syscall.SIGKILL, interrupt: syscall.SIGINT, freeze: syscall.SIGSTOP, thaw: syscall.SIGCONT,
	}
	_ = syscall.Kill(-leader.Pid, signals[what]) // it fails only if all have ended
}

// sweep kills what a program has left behind. In a container, this process may inherit those and must reap them.
func sweep(leader *os.Process) {
	send(leader, kill)
	for {
		if _, err := syscall.Wait4(-leader.Pid, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// tether has a process group killed when this process dies, however it dies: a shell
// outside the sandbox waits for the end of a pipe. A parent-death signal would
// reach only the leader.
func tether(group int) (release func(), err error) {
	cmd := exec.Command("/bin/sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(group))
	cmd.Env, cmd.Dir, cmd.SysProcAttr = []string{}, "/", attributes(false)
	_, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, err
}
