package process

import (
	"os/exec"
	"syscall"
)

// shell writes the command line itself, since cmd.exe does not read the quoting that package exec would use.
func shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine: `cmd.exe /d /s /c "` + line + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP,
	}
	return cmd
}
