// Package sandbox runs programs that nobody has vouched for. On Linux, Landlock
// confines their files, seccomp their system calls, and limits what they use up.
// No process outlives the program that started it.
package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
)

// Sandbox says how programs are confined. The zero value is ready.
type Sandbox struct {
	// Unsafe runs programs with all the rights of this process, and without limits.
	Unsafe bool
	// NoFiles keeps programs from writing even their own folder.
	NoFiles bool
	Limits  Limits
	// Private are absolute paths that must stay out of sight. Nothing starts if one lies in a readable folder.
	Private []string

	// abi, if set, stands in for the kernel's version of Landlock.
	abi func() (int, error)
}

// Limits bound one program together with all that it starts. Zero stands for the default.
type Limits struct {
	// Memory, File and Folder are in bytes.
	Memory, File, Folder int64
	Processes, Threads   int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Memory: cmp.Or(l.Memory, 512<<20), File: cmp.Or(l.File, 64<<20), Folder: cmp.Or(l.Folder, 256<<20),
		Processes: cmp.Or(l.Processes, 32), Threads: cmp.Or(l.Threads, 256),
	}
}

// Command is a program to run.
type Command struct {
	// Args begins with the program's absolute path.
	Args []string
	// Env adds to the few variables that every program gets.
	Env []string
	// Folder is its home and working folder, and the only one that it can write. It is made if need be.
	Folder string
	// Readable are files and folders that it needs besides the system's libraries and programs.
	Readable []string
	// Input may be nil. Output takes both standard output and standard error.
	Input, Output *os.File
	// Terminal says that Input is a terminal, which is to control the program.
	Terminal bool
}

// Check says why programs cannot be run here, or returns nil.
func (s Sandbox) Check() error {
	if s.Unsafe {
		return nil
	}
	if err := s.supported(); err != nil {
		return unavailable("code is not run here, since there is no sandbox: %v. "+
			"--unsafe-no-sandbox runs it with all of the server's rights", err)
	}
	return nil
}

// Start starts a program. Its whole tree of processes ends when the program itself does.
func (s Sandbox) Start(c Command) (*Process, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
		return nil, agora.Errorf(agora.CodeInvalid, "a command cannot hold a NUL character")
	}
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return nil, err
	}
	start := s.startConfined
	if s.Unsafe {
		start = startUnconfined
	}
	p, err := start(c)
	if err != nil && agora.CodeOf(err) == "" {
		err = unavailable("%s could not be started: %v", c.Args[0], err)
	}
	return p, err
}

func startUnconfined(c Command) (*Process, error) {
	cmd := c.prepare(exec.Command(c.Args[0], c.Args[1:]...))
	cmd.Env = c.environment()
	return start(cmd)
}

func (c Command) prepare(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = c.Folder, c.Output, c.Output, attributes(c.Terminal)
	if c.Input != nil {
		cmd.Stdin = c.Input
	}
	return cmd
}

// environment takes no secret from the server's.
func (c Command) environment() []string {
	env := []string{"HOME=" + c.Folder, "TMPDIR=" + c.Folder, "LANG=C.UTF-8", "TZ=UTC"}
	if runtime.GOOS == "windows" {
		return slices.Concat(env, c.Env, []string{"PATH=" + os.Getenv("PATH"), "TEMP=" + c.Folder})
	}
	var path []string
	for _, readable := range c.Readable {
		if filepath.Base(readable) == "bin" {
			path = append(path, readable)
		}
	}
	return slices.Concat(env, c.Env,
		[]string{"PATH=" + strings.Join(append(path, "/usr/local/bin", "/usr/bin", "/bin"), ":")})
}

func unavailable(format string, args ...any) error {
	return agora.Errorf(agora.CodeUnavailable, format, args...)
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
