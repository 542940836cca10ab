package mqtttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/agora/agora/internal/testing/porttest"
)

var (
	// startDir is read before a test can change it.
	startDir, _ = os.Getwd()

	// webSocketBuilds says, by program, whether it speaks WebSocket.
	webSocketBuilds sync.Map

	optionalSetting = regexp.MustCompile(`(?m)^#([a-z])`)
	accessSetting   = regexp.MustCompile(`(?m)^(allow_anonymous|password_file|acl_file|use_username_as_clientid) .*\n`)
)

func (m *MosquittoBroker) writePasswords(program string, users []string) {
	m.t.Helper()
	must(m.t, os.WriteFile(m.path("passwords"), nil, 0o600))
	for _, user := range users {
		command := exec.Command(program, "-b", m.path("passwords"), user, Password(user))
		if output, err := command.CombinedOutput(); err != nil {
			m.t.Fatalf("mosquitto_passwd: %v\n%s", err, output)
		}
	}
}

// speaksWebSocket finds out by starting Mosquitto, which refuses a listener that it was not built for.
func (m *MosquittoBroker) speaksWebSocket() bool {
	m.t.Helper()
	known, asked := webSocketBuilds.Load(m.program)
	if asked {
		return known.(bool)
	}
	defer m.Stop()
	err := m.startOnFreePorts(func() {
		config := m.onFreePorts("user root\nlistener 1883\nlistener 9001\nprotocol websockets\n")
		must(m.t, os.WriteFile(m.path("mosquitto.conf"), []byte(config), 0o600))
	})
	webSocketBuilds.Store(m.program, err == nil)
	return err == nil
}

func (m *MosquittoBroker) writeConfig(open, webSocket bool) {
	m.t.Helper()
	config := optionalSetting.ReplaceAllString(m.shipped("mosquitto.conf"), "$1")
	if open {
		config = "allow_anonymous true\n" + accessSetting.ReplaceAllString(config, "")
	}
	config = strings.NewReplacer(
		"/secrets/mosquitto/cert.pem", m.Certificate.CertFile, "/secrets/mosquitto/key.pem", m.Certificate.KeyFile,
		"/secrets/mosquitto", m.dir, "/mosquitto/config", m.dir, "/mosquitto/data", m.dir,
	).Replace(m.onFreePorts(config))
	if !webSocket {
		// Those listeners come last.
		config, _, _ = strings.Cut(config, "# WebSocket\n")
		m.WebSocketURL, m.SecureWebSocketURL = "", ""
	}
	// Started by root, Mosquitto would become a user who cannot read the folder. Others ignore the line.
	must(m.t, os.WriteFile(m.path("mosquitto.conf"), []byte("user root\n"+config), 0o600))
	must(m.t, os.WriteFile(m.path("acl"), []byte(m.shipped("acl")), 0o600))
}

func (m *MosquittoBroker) onFreePorts(config string) string {
	m.t.Helper()
	addrs := map[string]string{}
	for _, shipped := range []string{"1883", "8883", "9001", "9443"} {
		port := porttest.Free(m.t)
		addrs[shipped] = porttest.Address(port)
		moved := fmt.Sprintf("listener %d 127.0.0.1\nsocket_domain ipv4\n", port)
		config = strings.Replace(config, "listener "+shipped+"\n", moved, 1)
	}
	m.Addr = addrs["1883"]
	m.URL, m.TLSURL = "tcp://"+m.Addr, "mqtts://"+addrs["8883"]
	m.WebSocketURL, m.SecureWebSocketURL = "ws://"+addrs["9001"], "wss://"+addrs["9443"]
	return config
}

// shipped reads a file of deploy/mosquitto.
func (m *MosquittoBroker) shipped(name string) string {
	m.t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if text, err := os.ReadFile(filepath.Join(dir, "deploy", "mosquitto", name)); err == nil {
			return string(text)
		}
	}
	m.t.Fatalf("there is no deploy/mosquitto/%s above %s", name, startDir)
	return ""
}
