package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"github.com/agora/agora/internal/code/sandbox/launch"
)

const (
	// scopingABI is the first version of Landlock that keeps signals inside a sandbox.
	scopingABI = 6
	openFiles  = 1024
	// spareTasks is the room that RLIMIT_NPROC leaves, which counts all of a user's threads.
	// It only stops a runaway before the next check of the real limit.
	spareTasks = 2048
)

func (s Sandbox) landlockABI() (int, error) {
	if s.abi != nil {
		return s.abi()
	}
	return ll.LandlockGetABIVersion()
}

func (s Sandbox) supported() error {
	if _, err := s.landlockABI(); err != nil {
		return fmt.Errorf(
			"it needs Linux 5.13 or later with Landlock enabled, and allowed by the container if there is one (%w)", err)
	}
	switch {
	case runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64":
		return fmt.Errorf("it needs amd64 or arm64, and this is %s", runtime.GOARCH)
	case !seccomp.Supported():
		return errors.New("this kernel has no seccomp")
	case isLibrary():
		return errors.New("it needs a Go program, and this is a library in another")
	}
	return nil
}

// isLibrary reports whether running this program again would run something other than package launch.
var isLibrary = sync.OnceValue(func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-buildmode" && s.Value != "exe" && s.Value != "pie"
	})
})

func (s Sandbox) startConfined(c Command) (*Process, error) {
	abi, err := s.landlockABI()
	if err != nil {
		return nil, err
	}
	folder := watchFolder(c.Folder, s.Limits.withDefaults().Folder)
	ruleset, err := s.ruleset(c, abi, s.NoFiles || folder.full())
	if err != nil {
		return nil, err
	}
	defer ruleset.Close()
	p, orders, report, err := startLauncher(c, ruleset)
	if err != nil {
		return nil, err
	}
	defer report.Close()
	// The launcher waits for its orders, so the command never runs without its tether.
	err = errors.Join(s.order(orders, c, p.cmd.Process.Pid, abi), orders.Close())
	if reason, _ := io.ReadAll(report); len(reason) > 0 {
		err = errors.Join(err, errors.New(string(reason)))
	}
	if err != nil {
		p.Kill()
		p.Wait()
		return nil, err
	}
	go p.watch(s.Limits.withDefaults(), folder)
	return p, nil
}

func startLauncher(c Command, ruleset *os.File) (p *Process, orders, report *os.File, err error) {
	itsOrders, orders, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer itsOrders.Close()
	report, itsReport, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, errors.Join(err, orders.Close())
	}
	defer itsReport.Close()
	cmd := c.prepare(exec.Command("/proc/self/exe"))
	cmd.Env, cmd.ExtraFiles = []string{launch.Variable + "=1", "GOMAXPROCS=1"}, []*os.File{itsOrders, ruleset, itsReport}
	p, err = start(cmd)
	if err != nil {
		return nil, nil, nil, errors.Join(err, orders.Close(), report.Close())
	}
	return p, orders, report, nil
}

func (s Sandbox) order(launcher io.Writer, c Command, pid, abi int) error {
	limits := s.Limits.withDefaults()
	tasks, _ := systemTasks()
	// Node.js cannot start under RLIMIT_AS.
	orders := launch.Orders{Limits: [...]launch.Limit{
		{Resource: unix.RLIMIT_DATA, Most: uint64(limits.Memory)},
		{Resource: unix.RLIMIT_FSIZE, Most: uint64(limits.File)},
		{Resource: unix.RLIMIT_NPROC, Most: uint64(tasks + limits.Threads + spareTasks)},
		{Resource: unix.RLIMIT_NOFILE, Most: openFiles},
		{Resource: unix.RLIMIT_CORE},
	}}
	program, err := filter(pid, abi >= scopingABI)
	if err != nil {
		return err
	}
	for i, instruction := range program {
		orders.Filter[i] = launch.Instruction(instruction)
	}
	orders.Instructions = len(program)
	_, err = launcher.Write(orders.Encode(c.Args, c.environment()))
	return err
}
