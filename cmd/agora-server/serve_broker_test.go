package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

const serverUser = "agora-server"

func TestAnExistingBrokerReplacesTheEmbeddedOne(t *testing.T) {
	existing := mqtttest.Mosquitto(t, serverUser, "nikos")
	password := mqtttest.Password(serverUser)
	url := strings.Replace(existing.SecureWebSocketURL, "://", "://"+serverUser+":"+password+"@", 1)
	s := serve(t, t.TempDir(), "--broker", url, "--broker-ca", existing.Certificate.CertFile)
	equal(t, "the broker shown", s.mqttURL, existing.SecureWebSocketURL)
	equal(t, "the password is shown", strings.Contains(s.greeting, password), false)
	s.call(200, "GET /readyz")
	nikos := mqtttest.Dial(t, existing.URL, "heraklion", "nikos", mqtttest.Login("nikos", mqtttest.Password("nikos")))
	nikos.Send(registration)
	nikos.Expect(agora.ActionAnswer)
	s.stop()

	wrong := command(t, t.TempDir(), "serve", "--http", "127.0.0.1:0", "--broker", existing.URL, "--broker-user",
		serverUser, "--broker-password", "hush")
	output, _ := wrong.CombinedOutput()
	if wrong.ProcessState.ExitCode() != exitUnfinished || strings.Contains(string(output), "hush") {
		t.Errorf("a wrong password ended with %v:\n%s", wrong.ProcessState, output)
	}
}

func TestTheServerStartsBeforeItsBroker(t *testing.T) {
	existing := mqtttest.Mosquitto(t)
	existing.Stop()
	s := serve(t, t.TempDir(), "--broker", existing.URL)
	s.call(200, "GET /healthz")
	equal(t, "code", s.call(503, "GET /readyz")["code"], "unavailable")
	s.stop()
}

func TestBrokerFlags(t *testing.T) {
	passwordFile := filepath.Join(t.TempDir(), "password")
	if err := os.WriteFile(passwordFile, []byte("from a file\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[brokerFlags]string{
		{Broker: "mqtts://ann:a%2Fb@localhost"}: "mqtts://localhost:8883 ann a/b",
		{
			Broker: "ws://ann:old@localhost:9/mqtt", BrokerPasswordFile: passwordFile,
		}: "ws://localhost:9/mqtt ann from a file",
		{Broker: "tcp://ann:old@localhost", BrokerUser: "bob", BrokerPassword: "new"}: "tcp://localhost:1883 bob new",
	} {
		o, err := flags.options()
		equal(t, "the error", err, nil)
		equal(t, flags.Broker, o.Broker+" "+o.Username+" "+o.Password, want)
	}
}
