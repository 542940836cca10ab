package process

import (
	"os/exec"
	"slices"
	"syscall"
)

// Start starts a command under a reaper, which is a copy of this program.
func Start(c Command) (*Process, error) {
	cmd := c.prepare(exec.Command("/proc/self/exe", c.Line))
	cmd.Args[0], cmd.Env = reaperName, append(slices.Clip(c.Env), reaperVariable+"=1")
	// In a session of its own, the reaper survives what kills this program's process group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	tether, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	wait := func() int {
		_ = cmd.Wait() // the state says all
		return exitStatus(cmd.ProcessState.Sys().(syscall.WaitStatus))
	}
	return &Process{wait: wait, stop: func() { _ = tether.Close() }}, nil
}

func exitStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
