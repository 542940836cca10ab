package broker

import (
	"bytes"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
)

// NATS keeps last wills in memory, so a crash would leave its clients online for good. The
// gate therefore keeps a file for each connection whose will says "offline", and the core
// publishes those that it finds when it starts. They queue behind all that the clients had
// sent, and concern no client of another server's broker.
const (
	willsDir = "wills"
	// willLinger keeps a file until the will that NATS publishes itself is on disk.
	willLinger = 2 * syncInterval

	offline = "offline"
)

// presenceTopic matches only what NATS takes as a topic to publish on.
var presenceTopic = regexp.MustCompile(`^agora/v1/([\pL\pM\pN_-]{1,512})/presence/([\pL\pM\pN_-]{1,512})$`)

// saysOffline reports whether a client's will is an "offline" that its pass lets it publish.
func saysOffline(greeting *packets.ConnectPacket, p pass) bool {
	names := presenceTopic.FindStringSubmatch(greeting.WillTopic)
	if !greeting.WillFlag || names == nil {
		return false
	}
	payload := string(bytes.TrimSpace(greeting.WillMessage))
	allowed := p == unrestricted || p.isOf(names[1], names[2])
	return allowed && (payload == offline || payload == `"`+offline+`"`)
}

// keepWill records a presence topic. The caller must call ended when the connection has ended.
func (c *core) keepWill(topic string) (ended func()) {
	path := filepath.Join(c.storeDir, willsDir, rand.Text())
	if err := os.WriteFile(path, []byte(topic), 0o600); err != nil {
		c.log.Warn("a client's last will would not outlast a crash", "topic", topic, "error", err)
	}
	return func() {
		time.AfterFunc(willLinger, func() {
			// A core that has stopped may not have published the will.
			if c.serving.Load() {
				_ = os.Remove(path) // a restart may have removed it
			}
		})
	}
}

// publishWills tells the server of the connections that ended with the core's last run.
func (c *core) publishWills(addr string) error {
	dir := filepath.Join(c.storeDir, willsDir)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	files, err := os.ReadDir(dir)
	if len(files) == 0 {
		return err
	}
	topics := map[string]bool{}
	for _, file := range files {
		topic, _ := os.ReadFile(filepath.Join(dir, file.Name())) // a power cut may have left it empty
		if presenceTopic.Match(topic) {
			topics[string(topic)] = true
		}
	}
	if err := c.publishOffline(addr, topics); err != nil {
		return err
	}
	for _, file := range files {
		err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
	}
	return err
}

func (c *core) publishOffline(addr string, topics map[string]bool) error {
	options := mqtt.NewClientOptions().AddBroker("tcp://" + addr).SetProtocolVersion(mqtt311).SetAutoReconnect(false)
	options.SetUsername(string(unrestricted)).SetPassword(c.secret).SetLogger(slog.New(slog.DiscardHandler))
	client := mqtt.NewClient(options)
	if err := await(client.Connect()); err != nil {
		return err
	}
	defer client.Disconnect(uint(time.Second.Milliseconds()))
	for topic := range topics {
		if err := await(client.Publish(topic, 1, false, offline)); err != nil {
			return err
		}
	}
	return nil
}

func await(token mqtt.Token) error {
	if !token.WaitTimeout(requestTimeout) {
		return errors.New("the broker does not answer")
	}
	return token.Error()
}
