package broker

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestOnlyAPermittedOfflineIsKept(t *testing.T) {
	nikos := agentPass("bazaar", "nikos")
	for _, c := range []struct {
		pass           pass
		topic, payload string
		want           bool
	}{
		{nikos, topic("presence", "nikos"), "offline", true},
		{nikos, topic("presence", "nikos"), " \"offline\"\n", true},
		{unrestricted, topic("presence", "νίκος"), "offline", true},
		{nikos, topic("presence", "nikos"), "online", false},
		{nikos, topic("presence", "moe"), "offline", false},
		{nikos, "agora/v1/other/presence/nikos", "offline", false},
		{"viewer/1", topic("presence", "nikos"), "offline", false},
		{unrestricted, topic("from", "nikos"), "offline", false},
		{unrestricted, topic("presence", "a b"), "offline", false},
		{unrestricted, topic("presence", "#"), "offline", false},
	} {
		greeting := &packets.ConnectPacket{WillFlag: true, WillTopic: c.topic, WillMessage: []byte(c.payload)}
		if saysOffline(greeting, c.pass) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestWillsOfTheLastRunArePublishedOnce(t *testing.T) {
	t.Parallel()
	o := options(t)
	b := mustStart(t, o, maxBacklog)
	join := func(agent string) *mqtttest.Client {
		c := mqtttest.Subscribe(t, b.Addr(), topic("to", agent), mqtttest.Will(topic("presence", agent), "offline"))
		c.Retain(topic("presence", agent), "online")
		return c
	}
	join("moe").Close()
	wills := filepath.Join(o.StoreDir, willsDir)
	awaitEmpty(t, wills)
	join("nikos").Retain(events, "retained")
	mqtttest.Subscribe(t, b.Addr(), "agora/v1/+/presence/+", mqtttest.Persistent("server")).Close()

	// A copy of the files stands for what a kill leaves.
	crashed := options(t)
	if err := os.CopyFS(crashed.StoreDir, os.DirFS(o.StoreDir)); err != nil {
		t.Fatal(err)
	}
	b = mustStart(t, crashed, maxBacklog)
	awaitEmpty(t, filepath.Join(crashed.StoreDir, willsDir))
	server := mqtttest.Subscribe(t, b.Addr(), "agora/v1/+/presence/+", mqtttest.Persistent("server"))
	expect(t, server, "offline")
	server.Publish(topic("presence", "last"), "no retained presence, and no other will")
	expect(t, server, "no retained presence, and no other will")
	expect(t, mqtttest.Subscribe(t, b.Addr(), events), "retained")
}

func awaitEmpty(t *testing.T, dir string) {
	t.Helper()
	for deadline := time.Now().Add(mqtttest.Timeout); ; time.Sleep(10 * time.Millisecond) {
		files, err := os.ReadDir(dir)
		if err == nil && len(files) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s holds %v, %v", dir, files, err)
		}
	}
}
