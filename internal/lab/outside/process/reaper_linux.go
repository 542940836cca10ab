package process

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A reaper is the parent of one command. As a child subreaper it inherits each descendant whose parent dies,
// so that none gets away by leaving the process group. It ends them all when the command ends, or when its
// standard input does, which its owner holds open for as long as it lives.
const (
	reaperName     = "agora-reaper"
	reaperVariable = "AGORA_REAPER"
	// cannotRun is a shell's status for a command that it could not start.
	cannotRun = 127
)

func init() {
	if os.Getenv(reaperVariable) == "" || len(os.Args) != 2 || os.Args[0] != reaperName {
		return
	}
	status, err := reap(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, "the command could not be started:", err)
		os.Exit(cannotRun)
	}
	os.Exit(status)
}

func reap(line string) (status int, err error) {
	if err := errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), os.Unsetenv(reaperVariable)); err != nil {
		return 0, err
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop <- syscall.SIGHUP
	}()
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// The signal is for a reaper that is killed itself. It needs the main thread, on which Go keeps init.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited, childless := collect(cmd.Process.Pid)
	select {
	case status = <-exited:
	case <-stop:
		status = 128 + int(syscall.SIGTERM)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		select {
		case <-childless:
		case <-time.After(grace):
		}
	}
	killAll(childless)
	return status, nil
}

// collect waits for all children. It tells of one's exit status, and of the moment when none is left.
func collect(pid int) (exited chan int, childless chan struct{}) {
	exited, childless = make(chan int, 1), make(chan struct{})
	go func() {
		defer close(childless)
		for {
			var status syscall.WaitStatus
			child, err := syscall.Wait4(-1, &status, 0, nil)
			if child == pid {
				exited <- exitStatus(status)
				pid = 0 // the id may be given to another
			}
			if errors.Is(err, syscall.ECHILD) {
				return
			}
		}
	}()
	return exited, childless
}

// killAll kills one generation at a time, since the children of each become this process's own.
// It gives up on those that it may not kill.
func killAll(childless <-chan struct{}) {
	const pause, patience = 10 * time.Millisecond, 10 * time.Second
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		for _, pid := range children() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		select {
		case <-childless:
			return
		case <-time.After(pause):
		}
	}
}

func children() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	self := strconv.Itoa(os.Getpid())
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The state and the parent follow the name, which is in brackets and may hold any character.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && string(fields[1]) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
