package sandbox

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// python returns a command that runs code in the real interpreter.
func python(t *testing.T, code string, args ...string) Command {
	t.Helper()
	where, err := exec.Command("python3", "-c",
		"import os, sys; print(os.path.realpath(sys.executable)); print(sys.base_prefix)").Output()
	err = cmp.Or(Sandbox{}.Check(), err)
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("the sandbox and python3 are needed: %v", err)
	}
	must(t, err)
	program, prefix, _ := strings.Cut(strings.TrimSpace(string(where)), "\n")
	return Command{
		Args: append([]string{program, "-S", "-u", "-c", code}, args...), Folder: t.TempDir(),
		Readable: []string{program, filepath.Join(prefix, "lib")},
	}
}

func begin(t *testing.T, s Sandbox, c Command) (*Process, *bufio.Reader) {
	t.Helper()
	output, its, err := os.Pipe()
	must(t, err)
	defer its.Close()
	c.Output = its
	p, err := s.Start(c)
	must(t, err)
	t.Cleanup(func() { p.Kill(); p.Wait(); output.Close() })
	must(t, output.SetReadDeadline(time.Now().Add(time.Minute)))
	return p, bufio.NewReader(output)
}

func finish(t *testing.T, s Sandbox, c Command) (string, Exit) {
	t.Helper()
	p, output := begin(t, s, c)
	all, err := io.ReadAll(output)
	must(t, err)
	return string(all), p.Wait()
}

// attempts prints each line of its first argument that fails.
const attempts = `import fcntl, os, resource, socket, sys
outside, library, other, tcp, udp = sys.argv[2], sys.argv[3], *map(int, sys.argv[4:])
for line in sys.argv[1].splitlines():
    try: exec(line)
    except OSError: print(line)`

// Each rule is tried on files, listeners and a process that the test has made.
var forbidden = []string{
	`open(outside + "/secret").read()`,
	`os.listdir(outside)`,
	`open(outside + "/new", "w")`,
	`os.mkdir(outside + "/folder")`,
	`os.symlink(outside + "/secret", "link"); open("link").read()`,
	`os.link(outside + "/secret", "hard")`,
	`os.chmod(outside + "/secret", 0o666)`,
	`os.chown(outside + "/secret", os.getuid(), -1)`,
	`os.utime(outside + "/secret", (0, 0))`,
	`os.truncate(outside + "/secret", 0)`,
	`os.rename(outside + "/secret", outside + "/moved")`,
	`open(library, "a")`,
	`os.open(library, os.O_RDONLY | os.O_TRUNC)`,
	`os.unlink(library)`,
	`socket.socket().connect(("127.0.0.1", tcp))`,
	`socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", udp))`,
	`socket.socket(socket.AF_UNIX).connect(outside + "/stream")`,
	`socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", outside + "/datagrams")`,
	`open(f"/proc/{other}/cmdline").read()`,
	`os.kill(other, 0)`,
	`resource.prlimit(other, resource.RLIMIT_CORE)`,
	`os.setpriority(os.PRIO_PROCESS, other, 19)`,
	`fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)`,
	`import subprocess; subprocess.run(["true"], start_new_session=True)`,
}

var permitted = []string{
	`open(library).read()`,
	`os.mkdir("a"); open("a/b", "w").write("x"); os.rename("a/b", "a/c"); os.unlink("a/c")`,
	`open("/dev/null", "w").write("x")`,
	`a, b = socket.socketpair(); a.send(b"x"); b.recv(1)`,
	`os.kill(os.getpid(), 0)`,
	`import subprocess; subprocess.run("echo a | cat > b", shell=True, check=True)`,
}

// neighbours returns the arguments of attempts, and a library that the sandbox may read.
func neighbours(t *testing.T) (args []string, library string) {
	outside, err := os.MkdirTemp("", "outside") // short enough for a socket's address
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(outside) })
	library = filepath.Join(t.TempDir(), "library")
	must(t, errors.Join(os.WriteFile(outside+"/secret", []byte("s"), 0o600), os.WriteFile(library, []byte("l"), 0o600)))
	tcp, err1 := net.Listen("tcp", "127.0.0.1:0")
	udp, err2 := net.ListenPacket("udp", "127.0.0.1:0")
	stream, err3 := net.Listen("unix", outside+"/stream")
	datagrams, err4 := net.ListenPacket("unixgram", outside+"/datagrams")
	other := exec.Command("sleep", "100")
	must(t, errors.Join(err1, err2, err3, err4, other.Start()))
	t.Cleanup(func() {
		_ = errors.Join(tcp.Close(), udp.Close(), stream.Close(), datagrams.Close(), other.Process.Kill(), other.Wait())
	})
	return []string{
		outside, library, strconv.Itoa(other.Process.Pid), strconv.Itoa(tcp.Addr().(*net.TCPAddr).Port),
		strconv.Itoa(udp.LocalAddr().(*net.UDPAddr).Port),
	}, library
}

func TestEachRule(t *testing.T) {
	all := strings.Join(forbidden, "\n") + "\n"
	for name, c := range map[string]struct {
		Sandbox
		refused string
	}{
		"this kernel":     {Sandbox{}, all},
		"the oldest":      {Sandbox{abi: func() (int, error) { return 1, nil }}, all},
		"without sandbox": {Sandbox{Unsafe: true}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			args, library := neighbours(t)
			command := python(t, attempts, append([]string{strings.Join(permitted, "\n") + "\n" + all}, args...)...)
			command.Readable = append(command.Readable, filepath.Dir(library))
			if refused, exit := finish(t, c.Sandbox, command); refused != c.refused || exit.Code != 0 {
				t.Errorf("refused, with status %d:\n%s\nwant:\n%s", exit.Code, refused, c.refused)
			}
		})
	}
}

func TestNothingIsInheritedFromTheServer(t *testing.T) {
	t.Setenv("MODEL_KEY", "secret")
	inheritable, err := syscall.Open(t.TempDir(), syscall.O_RDONLY, 0)
	must(t, err)
	defer syscall.Close(inheritable)
	const code = `import ctypes, os
held = (ctypes.c_uint32 * 6)()
ctypes.CDLL(None).capget((ctypes.c_uint32 * 2)(0x20080522, 0), held)
print(*sorted(os.environ), [fd for fd in range(1024) if os.path.exists(fd)], sum(held))`
	if got, _ := finish(t, Sandbox{}, python(t, code)); got != "HOME LANG PATH TMPDIR TZ [0, 1, 2] 0\n" {
		t.Errorf("variables, files and capabilities: %s", got)
	}
}

func TestLimits(t *testing.T) {
	s := Sandbox{Limits: Limits{Memory: 100 << 20, File: 1 << 20, Folder: 4 << 20, Processes: 8, Threads: 16}}
	for want, code := range map[string]string{
		"MemoryError":       "bytearray(200 << 20)",
		"File too large":    "open('a', 'wb').write(bytes(2 << 20))",
		"100 MiB of memory": "os.fork(); held = b'x' * (70 << 20); time.sleep(100)",
		"limit of 100 MiB": "import mmap; held = mmap.mmap(-1, 120 << 20)\nfor _ in range(120): " +
			"held.write(bytes(1 << 20))\ntime.sleep(100)",
		"8 processes": "for _ in range(4): os.fork()\ntime.sleep(100)",
		"16 threads": "import threading; threading.stack_size(1 << 18)\nfor _ in range(20): " +
			"threading.Thread(target=time.sleep, args=[100]).start()",
		"4 MiB in the scratch": "import tempfile; held = []\nfor i in range(1000): " +
			"held.append(tempfile.TemporaryFile()); held[i].write(bytes(1 << 19)); time.sleep(0.01)",
		"4 MiB in the scratch folder": "for i in range(1000): open(str(i), 'wb').write(bytes(1 << 19)); time.sleep(0.01)",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if output, exit := finish(t, s, python(t, "import os, time\n"+code)); !strings.Contains(output+exit.Limit, want) {
				t.Errorf("got %q and %v", output, exit)
			}
		})
	}
}

func TestAFullFolderCanOnlyBeTidied(t *testing.T) {
	s := Sandbox{Limits: Limits{Folder: 1 << 20}}
	c := python(t, "import os, sys; exec(sys.argv[1])", "")
	for _, step := range [][2]string{
		{"os.umask(0o477); os.mkdir('hidden'); open('hidden/a', 'wb').write(bytes(2 << 20))", ""},
		{"open('b', 'w')", "PermissionError"},
		{"os.unlink('hidden/a'); print('tidied')", "tidied"},
		{"open('b', 'w'); print('written')", "written"},
	} {
		c.Args[len(c.Args)-1] = step[0]
		if output, _ := finish(t, s, c); !strings.Contains(output, step[1]) {
			t.Errorf("%s: got %q, want %q", step[0], output, step[1])
		}
	}
	must(t, Remove(c.Folder))
}

// The end of the output shows that every process that held it has ended.
const family = `import os, sys, time
if os.fork() == 0 and os.fork() == 0:
    print("grandchild")
    time.sleep(100)
time.sleep(float(sys.argv[1]))`

func TestWhatAProgramLeavesBehindEndsWithIt(t *testing.T) {
	if _, exit := finish(t, Sandbox{}, python(t, family, "0.1")); exit.Code != 0 {
		t.Errorf("status %d", exit.Code)
	}
}

func TestNothingOutlivesAKilledServer(t *testing.T) {
	if os.Getenv("PLAY_SERVER") != "" {
		c := python(t, family, "100")
		c.Output = os.Stdout
		p, err := Sandbox{}.Start(c)
		must(t, err)
		p.Wait()
		return
	}
	python(t, "")
	output, its, err := os.Pipe()
	must(t, err)
	defer output.Close()
	server := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	server.Env, server.Stdout = append(os.Environ(), "PLAY_SERVER=1", "TMPDIR="+t.TempDir()), its
	must(t, errors.Join(server.Start(), its.Close(), output.SetReadDeadline(time.Now().Add(time.Minute))))
	first, err := bufio.NewReader(output).ReadString('d')
	_, _ = server.Process.Kill(), server.Wait()
	if err != nil || first != "grand" {
		t.Fatalf("got %q (%v)", first, err)
	}
	_, err = io.ReadAll(output)
	must(t, err)
}

func TestAFrozenProgramStandsStill(t *testing.T) {
	p, output := begin(t, Sandbox{}, python(t, "print()\nwhile True: pass"))
	_, _ = output.ReadByte()
	for _, step := range []struct {
		do    func()
		state string
	}{{p.Freeze, "State:\tT"}, {p.Thaw, "State:\tR"}} {
		step.do()
		for deadline := time.Now().Add(time.Minute); !strings.Contains(procFile(p.cmd.Process.Pid, "status"),
			step.state); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("it never had the %s", step.state)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	c := python(t, "")
	workspace := t.TempDir()
	exposing, missing := c, c
	exposing.Readable, missing.Args = []string{filepath.Dir(workspace)}, []string{"/bin/no-such-program"}
	for words, attempt := range map[string]struct {
		Sandbox
		Command
	}{
		"Linux 5.13 or later with Landlock":       {Sandbox{abi: func() (int, error) { return 0, syscall.ENOSYS }}, c},
		"the workspace lies in there":             {Sandbox{Private: []string{workspace}}, exposing},
		"could not be started: running it: no su": {Sandbox{}, missing},
	} {
		attempt.Output = os.Stdout
		if _, err := attempt.Start(attempt.Command); agora.CodeOf(err) != agora.CodeUnavailable ||
			!strings.Contains(fmt.Sprint(err), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
