package broker

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func options(t *testing.T) Options {
	return Options{
		Addr: "127.0.0.1:0", StoreDir: filepath.Join(t.TempDir(), "not", "there"), Logger: slog.New(slog.DiscardHandler),
	}
}

func mustStart(t *testing.T, o Options, backlog int64) *Broker {
	t.Helper()
	b, err := start(o, backlog)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func TestOnlyMQTTListens(t *testing.T) {
	b := mustStart(t, options(t), maxBacklog)
	if s := b.core.server; s.Addr() != nil || s.MonitorAddr() != nil || s.ClusterAddr() != nil || s.ProfilerAddr() != nil {
		t.Errorf("other listeners: %v, %v, %v, %v", s.Addr(), s.MonitorAddr(), s.ClusterAddr(), s.ProfilerAddr())
	}
	client := mqtttest.Subscribe(t, b.Addr(), "echo")
	client.Publish("echo", "hello")
	if got := string(client.Receive()); got != "hello" {
		t.Errorf("got %q", got)
	}
}

func TestStartNamesWhatIsWrong(t *testing.T) {
	taken := mustStart(t, options(t), maxBacklog).Addr()
	blocked := t.TempDir()
	file := filepath.Join(blocked, "jetstream")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ addr, store, want string }{
		"port in use":        {taken, t.TempDir(), "cannot start on " + taken},
		"no port":            {"127.0.0.1", t.TempDir(), "not host:port"},
		"port out of range":  {"127.0.0.1:65536", t.TempDir(), "0 to 65535"},
		"no store":           {"127.0.0.1:0", "", "cannot keep its store"},
		"store below a file": {"127.0.0.1:0", filepath.Join(file, "store"), "cannot keep its store"},
		"file in the store":  {"127.0.0.1:0", blocked, "not a directory"},
	} {
		t.Run(name, func(t *testing.T) {
			b, err := Start(Options{Addr: c.addr, StoreDir: c.store, Logger: slog.New(slog.DiscardHandler)})
			if err == nil {
				b.Close()
			}
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestSessionSurvivesRestart(t *testing.T) {
	o := options(t)
	b := mustStart(t, o, maxBacklog)
	mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.Persistent("away")).Close()
	mqtttest.Subscribe(t, b.Addr(), "other").Publish("news", "kept")
	b.Close()

	o.Addr = b.Addr()
	mustStart(t, o, maxBacklog)
	if got := string(mqtttest.Subscribe(t, o.Addr, "news", mqtttest.Persistent("away")).Receive()); got != "kept" {
		t.Errorf("got %q", got)
	}
}

func TestAbandonedSessionLocksNobodyOut(t *testing.T) {
	const backlog, size, count = 1 << 20, 64 << 10, 64
	b := mustStart(t, options(t), backlog)
	leaveSession(t, b, "news", "away")
	sender := mqtttest.Subscribe(t, b.Addr(), "other")
	for n := range count {
		sender.Publish("news", fmt.Sprintf("%-*d", size, n))
	}

	returned := mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.Persistent("away"))
	kept := 1
	for strings.TrimSpace(string(returned.Receive())) != fmt.Sprint(count-1) {
		kept++
	}
	if kept < 2 || kept > backlog/size {
		t.Errorf("%d messages were kept, want the newest that fit in the backlog", kept)
	}
}

func TestSlowSubscriberLosesNothing(t *testing.T) {
	const count = window + 100 // more than the broker sends without acknowledgement
	b := mustStart(t, options(t), maxBacklog)
	leaveSession(t, b, "news", "slow")
	sender := mqtttest.Subscribe(t, b.Addr(), "other")
	for n := range count {
		sender.Publish("news", fmt.Sprint(n))
	}
	slow := mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.Persistent("slow"))
	for n := range count {
		if got := string(slow.Receive()); got != fmt.Sprint(n) {
			t.Fatalf("got %s, want %d", got, n)
		}
	}
}

func TestBrokersInOneFolderKeepTheirOwnStores(t *testing.T) {
	t.Parallel()
	o := options(t)
	addrs := []string{"127.0.0.1:0", "localhost:0"}
	var brokers []*Broker
	for _, o.Addr = range addrs {
		b := mustStart(t, o, maxBacklog)
		mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.Persistent("reader")).Close()
		mqtttest.Subscribe(t, b.Addr(), "other").Publish("news", "kept at "+o.Addr)
		brokers = append(brokers, b)
	}
	for _, b := range brokers {
		b.Close()
	}
	for _, o.Addr = range slices.Backward(addrs) {
		b := mustStart(t, o, maxBacklog)
		expect(t, mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.Persistent("reader")), "kept at "+o.Addr)
	}
}
