package broker

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestTLSIsRequiredOfAllButTheServer(t *testing.T) {
	t.Parallel()
	certificate := mqtttest.NewCertificate(t, "market.example")
	o := options(t)
	o.TLS = certificate.Server
	o.TLS.NextProtos = []string{"h2"}
	b := mustStart(t, o, maxBacklog)
	if _, err := mqtttest.Connect(t, b.Addr()); err == nil {
		t.Error("a client was let in without TLS")
	}

	certificate.Client.ServerName, certificate.Client.NextProtos = "market.example", []string{"mqtt"}
	client := mqtttest.Subscribe(t, "mqtts://"+b.Addr(), "news", mqtttest.TLS(certificate.Client))
	asServer(t, b, "other").Publish("news", "hello")
	expect(t, client, "hello")
}

func TestSecretIsNewAtEachStart(t *testing.T) {
	t.Parallel()
	o := options(t)
	first := mustStart(t, o, maxBacklog)
	_, user, password, _ := first.Client()
	first.Close()
	url, _, _, _ := mustStart(t, o, maxBacklog).Client()
	expectRefusal(t, url, mqtttest.Login(user, password))
}

func TestAnyClientIDWillDo(t *testing.T) {
	t.Parallel()
	b := mustStart(t, options(t), maxBacklog)
	var clients []*mqtttest.Client
	for _, id := range []string{"", "", "shop.example/1 *>", "Νίκος", strings.Repeat("n", 1000)} {
		clients = append(clients, mqtttest.Subscribe(t, b.Addr(), "news", mqtttest.ClientID(id)))
	}
	clients[0].Publish("news", "hello")
	for _, client := range clients {
		expect(t, client, "hello")
	}
}

func TestBadGreetingsEndTheConnection(t *testing.T) {
	t.Parallel()
	b := mustStart(t, options(t), maxBacklog)
	for name, c := range map[string]struct{ greeting, answer string }{
		"MQTT 5":     {"\x10\x10\x00\x04MQTT\x05\x02\x00\x3c\x03\x21\x00\x14\x00\x00", "\x20\x02\x00\x01"},
		"MQTT 3.1":   {"\x10\x0f\x00\x06MQIsdp\x03\x02\x00\x3c\x00\x01a", "\x20\x02\x00\x01"},
		"no id":      {"\x10\x0c\x00\x04MQTT\x04\x00\x00\x3c\x00\x00", "\x20\x02\x00\x02"},
		"HTTP":       {"GET / HTTP/1.1\r\n\r\n", ""},
		"enormous":   {"\x10\xff\xff\xff\x7f", ""},
		"cut short":  {"\x10\x08\x00\x04MQTT\x04\x02", ""},
		"no CONNECT": {"\xc0\x00", ""},
	} {
		conn, err := net.Dial("tcp", b.Addr())
		must(t, err)
		must(t, conn.SetDeadline(time.Now().Add(mqtttest.Timeout)))
		_, err = io.WriteString(conn, c.greeting)
		must(t, err)
		if answer, err := io.ReadAll(conn); err != nil || string(answer) != c.answer {
			t.Errorf("%s: got %q, %v", name, answer, err)
		}
		must(t, conn.Close())
	}
}

func TestClientsCannotFloodTheLog(t *testing.T) {
	var logged bytes.Buffer
	log := limitWarnings(slog.New(slog.NewTextHandler(&logged, nil)))
	const warnings = 1000
	for range warnings {
		log.Warn("denied")
	}
	if count := strings.Count(logged.String(), "denied"); count == 0 || count > warnings/2 {
		t.Errorf("%d warnings were logged", count)
	}
}
