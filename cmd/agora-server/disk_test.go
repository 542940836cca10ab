//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

// smallDisk is a tmpfs over a folder of the test's.
type smallDisk struct {
	t   *testing.T
	dir string
}

func mountSmallDisk(t *testing.T, dir string) smallDisk {
	t.Helper()
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=32m"); err != nil {
		t.Skipf("this user cannot mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	return smallDisk{t, dir}
}

func (d smallDisk) fill() (free func()) {
	d.t.Helper()
	ballast := filepath.Join(d.dir, ".ballast")
	if err := os.WriteFile(ballast, make([]byte, 32<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("the disk is not full: %v", err)
	}
	return func() { equal(d.t, "freeing the disk", os.Remove(ballast), nil) }
}

// remount fails while a file is open for writing.
func (d smallDisk) remount(flags uintptr) error {
	return unix.Mount("", d.dir, "", unix.MS_REMOUNT|flags, "")
}

// forbidWrites makes every write of a process to a file fail, also to one that is open.
func (b *background) forbidWrites() (allow func()) {
	b.t.Helper()
	var before unix.Rlimit
	err := unix.Prlimit(b.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &before)
	if err == nil {
		err = unix.Prlimit(b.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: before.Max}, nil)
	}
	if err != nil {
		b.t.Skipf("the size of files cannot be limited here: %v", err)
	}
	return func() {
		equal(b.t, "lifting the limit", unix.Prlimit(b.cmd.Process.Pid, unix.RLIMIT_FSIZE, &before, nil), nil)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, 20)
	disk := mountSmallDisk(t, filepath.Join(c.Dir, "conversations"))
	c.outlastDiskFailure("disk is full", func(*server) func() { return disk.fill() })
}

// Linux does not let a disk turn read-only under an open database, but for a failing device. To the server this is the
// same.
func TestADiskThatTakesNoWritesLosesNothing(t *testing.T) {
	t.Parallel()
	newCrowd(t, 20).outlastDiskFailure("disk", (*server).forbidWrites)
}

// outlastDiskFailure breaks the disk in the middle of a run, and repairs it under the same server.
func (c *crowd) outlastDiskFailure(cause string, breakDisk func(*server) (repair func())) {
	t, s, w := c.t, c.serve("only"), c.newWitness()
	nikos := newStrandedSeller(s)
	c.runAll(s)
	c.model.answer(60)
	s.await("a purchase", func() bool { return w.readLedger(s) && len(w.receipts) > 0 })

	repair := breakDisk(s)
	refused := w.writeUntilRefused(s, cause)
	nikos.registerInVain()
	before := c.model.answered.Load()
	c.model.hurry()
	// Files are tried every two seconds, which is time for each commit to be tried again too.
	s.await("two tries at the files", func() bool {
		return strings.Count(s.output(), "a conversation file is behind") >= 2
	})
	w.checkNothingLost(s)
	s.call(200, "GET /healthz")
	s.call(503, "GET /readyz")
	if calls := c.model.answered.Load() - before; calls > int64(len(c.budgets)) {
		t.Errorf("%d replies were paid for that could not be stored", calls)
	}

	repair()
	c.awaitEnd(s)
	nikos.comeBack()
	s.call(201, putGuest(refused)) // 200 would mean that the refused PUT took effect
	w.guests = append(w.guests, refused, "nikos")
	// Only what is on the disk outlasts this.
	s.kill()

	s = c.serve("only")
	w.checkNothingLost(s)
	c.checkBooks(s)
	s.stop()
	c.audit()
}

// strandedSeller uses the embedded broker, whose store is on the same disk, before, during and after the failure.
type strandedSeller struct {
	*mqtttest.Agent
	s            *server
	acknowledged func() bool
}

// longRegistration is too long for any space that the broker has reserved.
var longRegistration = `{"id":"a","action":"REGISTER","catalog":[{"item":"postcard"}]}` + strings.Repeat(" ", 100<<10)

func newStrandedSeller(s *server) *strandedSeller {
	mqtttest.Subscribe(s.t, s.mqtt, "notes", mqtttest.Persistent("absent")).Close()
	n := &strandedSeller{Agent: mqtttest.Dial(s.t, s.mqtt, "fair", "nikos"), s: s}
	n.Publish("notes", "from before the fault")
	return n
}

func (n *strandedSeller) registerInVain() {
	n.acknowledged = n.Post(mqtttest.Topic("fair", "from", "nikos"), longRegistration)
	n.s.awaitOutput("write error")
}

func (n *strandedSeller) comeBack() {
	t, s := n.s.t, n.s
	s.awaitOutput("the broker's store works again")
	s.awaitReady()
	equal(t, "the broker acknowledged what it could not store", n.acknowledged(), false)
	equal(t, "the message for an absent client",
		string(mqtttest.Subscribe(t, s.mqtt, "notes", mqtttest.Persistent("absent")).Receive()), "from before the fault")
	n.Agent = mqtttest.Dial(t, s.mqtt, "fair", "nikos")
	n.Send(longRegistration)
	equal(t, "the answer to the repeated message", n.Expect(agora.ActionAnswer).ReplyTo, "a")
}

// writeUntilRefused returns the seller that could not be added. Space that the database has reserved lasts for a while.
func (w *witness) writeUntilRefused(s *server, cause string) string {
	w.t.Helper()
	for i := range 5000 {
		name := fmt.Sprint("guest", i)
		status, body, err := s.send(putGuest(name))
		equal(w.t, "the error", err, nil)
		if status != 201 {
			if status != 503 || !strings.Contains(string(body), cause) {
				w.t.Errorf("the refusal is %d %s, want 503 and %q", status, body, cause)
			}
			return name
		}
		w.guests = append(w.guests, name)
	}
	w.t.Fatal("every write is acknowledged")
	return ""
}

func TestAReadOnlyDiskStopsTheStartAndIsLeftIntact(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	disk := mountSmallDisk(t, filepath.Join(dir, "conversations"))
	s := serve(t, dir)
	s.call(200, "POST "+xenos)
	s.kill()

	equal(t, "remounting", disk.remount(unix.MS_RDONLY), nil)
	launch(t, serveCommandIn(t, dir)).awaitExit(exitUnfinished, "read-only file system")
	equal(t, "remounting", disk.remount(0), nil)
	equal(t, "steps", serve(t, dir).call(200, "GET "+xenos)["steps"], 1.0)
}

func TestFilesCatchUpAfterAReadOnlySpell(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, 20)
	disk := mountSmallDisk(t, filepath.Dir(c.pathOf("any")))
	s := c.serve("only")
	c.runAll(s)
	s.await("a read-only disk", func() bool { return disk.remount(unix.MS_RDONLY) == nil })
	c.model.hurry()
	c.awaitEnd(s)
	s.awaitOutput("read-only file system")

	equal(t, "remounting", disk.remount(0), nil)
	for _, buyer := range c.buyers() {
		s.awaitFile("fair/"+buyer+".JSON", `"status": "finished"`)
	}
	c.checkFiles(s, c.onDisk())
}
