package sandbox

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func attributes(bool) *syscall.SysProcAttr { return nil }

func send(leader *os.Process, what order) {
	if what == kill || what == interrupt {
		_ = leader.Kill()
	}
}

// sweep leaves the work to the tether's release.
func sweep(*os.Process) {}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// tether puts a process into a job that Windows kills when its last handle closes.
func tether(pid int) (release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	if err := enlist(job, pid); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func enlist(job windows.Handle, pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(job, process)
}
