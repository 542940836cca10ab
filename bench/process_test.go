//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/internal/profiling"
)

var profiles = flag.String("profiles", "", "a folder for the CPU and memory profiles of the last program that is run")

// build compiles a program. With -profiles it writes profiles, and so is a little slower.
func build(b *testing.B, pkg string) string {
	binary, tags := filepath.Join(b.TempDir(), "program"), ""
	if *profiles != "" {
		tags = "profile"
		b.Setenv(profiling.FolderVariable, *profiles)
	}
	command := exec.Command("go", "build", "-tags", tags, "-o", binary, pkg)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// timed is what a whole process took.
type timed struct{ seconds, cpuSeconds, peakMB float64 }

// runTimed also returns what the program has printed.
func runTimed(b *testing.B, program string, args ...string) (timed, []byte) {
	command := exec.Command(program, args...)
	var notes bytes.Buffer
	command.Stderr = &notes
	forgetOwnPeak(b)
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%v\n%s", err, &notes)
	}
	return usage(command, time.Since(start).Seconds()), output
}

// forgetOwnPeak comes before a command, whose peak memory Linux begins at that of this process.
func forgetOwnPeak(b *testing.B) {
	debug.FreeOSMemory()
	must(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
}

// usage is for a command that has ended.
func usage(command *exec.Cmd, seconds float64) timed {
	state := command.ProcessState
	return timed{seconds, (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

// server is a running "serve".
type server struct {
	b          *testing.B
	command    *exec.Cmd
	http, mqtt string
	client     *http.Client
}

func serve(b *testing.B, binary, dir string, args ...string) *server {
	s := &server{b: b, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	s.command = exec.Command(binary, append([]string{"serve", "--dir", dir, "--http", "127.0.0.1:0", "--mqtt", "127.0.0.1:0"}, args...)...)
	notes, err := s.command.StderrPipe()
	must(b, err)
	must(b, s.command.Start())
	b.Cleanup(s.stop)
	var greeting string
	for lines := bufio.NewScanner(notes); !strings.Contains(greeting, "Try: "); greeting += lines.Text() + "\n" {
		if !lines.Scan() {
			b.Fatal(greeting)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, notes) }()
	addresses := regexp.MustCompile(`(?s)REST +(\S+).*MQTT +(\S+)`).FindStringSubmatch(greeting)
	s.http, s.mqtt = addresses[1], addresses[2]
	return s
}

func (s *server) stop() {
	_ = s.command.Process.Signal(syscall.SIGTERM)
	_ = s.command.Wait()
}

func (s *server) send(method, path string) (string, error) {
	request, err := http.NewRequest(method, s.http+path, nil)
	if err != nil {
		return "", err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		err = fmt.Errorf("%s %s: %s", method, path, body)
	}
	return string(body), err
}

// callEach posts to every buyer's conversation, spread over the servers.
func callEach(b *testing.B, servers []*server, buyers int, suffix string) {
	var calls errgroup.Group
	calls.SetLimit(64)
	for n := range buyers {
		calls.Go(func() error {
			_, err := servers[n%len(servers)].send(http.MethodPost, "/v1/agoras/fair/conversations/"+buyerName(n)+suffix)
			return err
		})
	}
	must(b, calls.Wait())
}

// metric returns the value of a line of /metrics.
func (s *server) metric(name string) float64 {
	metrics, err := s.send(http.MethodGet, "/metrics")
	must(s.b, err)
	_, rest, _ := strings.Cut(metrics, "\n"+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(line, 64)
	must(s.b, err)
	return value
}

func (s *server) awaitEmpty(queue string) {
	for s.metric(`agora_queue_depth{agora="fair",queue="`+queue+`"}`) > 0 {
		time.Sleep(50 * time.Millisecond)
	}
}
