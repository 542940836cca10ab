package mqtttest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// MosquittoBroker is a Mosquitto process that listens on loopback until the test ends.
type MosquittoBroker struct {
	// Addr is the host:port of URL.
	Addr string
	// The URLs are for plain MQTT, TLS, WebSocket and WebSocket over TLS.
	// The last two are empty if this Mosquitto was built without WebSocket.
	URL, TLSURL, WebSocketURL, SecureWebSocketURL string
	Certificate                                   Certificate

	t       testing.TB
	dir     string
	program string
	process *os.Process
	exited  chan struct{}
}

// Mosquitto starts the system's Mosquitto, as [Installation.Start] does.
func Mosquitto(t testing.TB, users ...string) *MosquittoBroker {
	t.Helper()
	return Installation{}.Start(t, users...)
}

// Start starts a real Mosquitto on the files of deploy/mosquitto, with its
// optional listeners switched on. Each user has the password Password(user). With
// no users it is open to all.
func (i Installation) Start(t testing.TB, users ...string) *MosquittoBroker {
	t.Helper()
	m := &MosquittoBroker{t: t, program: i.Program(t, "mosquitto"), dir: t.TempDir()}
	m.Certificate = NewCertificate(t, "127.0.0.1")
	t.Cleanup(m.Stop)
	m.writePasswords(i.Program(t, "mosquitto_passwd"), users)
	webSocket := m.speaksWebSocket()
	must(t, m.startOnFreePorts(func() { m.writeConfig(len(users) == 0, webSocket) }))
	return m
}

// startOnFreePorts makes three attempts, since another process can take a free port before Mosquitto does.
func (m *MosquittoBroker) startOnFreePorts(configure func()) (err error) {
	for range 3 {
		configure()
		err = m.start()
		if err == nil {
			break
		}
	}
	return err
}

// URLs returns those of all listeners.
func (m *MosquittoBroker) URLs() []string {
	if m.WebSocketURL == "" {
		return []string{m.URL, m.TLSURL}
	}
	return []string{m.URL, m.TLSURL, m.WebSocketURL, m.SecureWebSocketURL}
}

// Password returns the password of a user of Mosquitto. All of [Servers] have that of agora-server.
func Password(user string) string {
	name, _, _ := strings.Cut(user, ".")
	return "secret-of-" + name
}

// Servers returns the first users for servers that share a database.
func Servers(count int) (users []string) {
	for n := range count {
		users = append(users, fmt.Sprint("agora-server.", n+1))
	}
	return users
}

// Start starts a stopped Mosquitto again, with its ports and its store.
func (m *MosquittoBroker) Start() {
	m.t.Helper()
	must(m.t, m.start())
}

// Stop has Mosquitto save its store, and waits for it to exit.
func (m *MosquittoBroker) Stop() {
	if m.process == nil {
		return
	}
	_ = m.process.Signal(os.Interrupt)
	defer killLater(m.process).Stop()
	<-m.exited
	m.process = nil
}

func killLater(process *os.Process) *time.Timer {
	return time.AfterFunc(Timeout, func() { _ = process.Kill() })
}

// Restart stops Mosquitto and starts it again.
func (m *MosquittoBroker) Restart() {
	m.t.Helper()
	m.Stop()
	m.Start()
}

func (m *MosquittoBroker) path(name string) string { return filepath.Join(m.dir, name) }

func (m *MosquittoBroker) start() error {
	log, err := os.Create(m.path("log"))
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(m.program, "-c", m.path("mosquitto.conf"))
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	m.process, m.exited = command.Process, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	return m.awaitRunning()
}

func (m *MosquittoBroker) awaitRunning() error {
	defer killLater(m.process).Stop()
	for !bytes.Contains(m.log(), []byte(" running")) {
		select {
		case <-m.exited:
			return fmt.Errorf("mosquitto does not start:\n%s", m.log())
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

func (m *MosquittoBroker) log() []byte {
	text, _ := os.ReadFile(m.path("log"))
	return text
}
