package mqtttest

import (
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

func TestMosquittoWithoutUsersIsOpenOnEveryListener(t *testing.T) {
	t.Parallel()
	EachMosquitto(t, func(t *testing.T, mosquitto Installation) {
		m := mosquitto.Start(t)
		m.Restart()
		for _, url := range m.URLs() {
			client := Subscribe(t, url, "echo", TLS(m.Certificate.Client))
			client.Publish("echo", url)
			if got := string(client.Receive()); got != url {
				t.Errorf("%s: got %q", url, got)
			}
			client.Close()
		}
	})
}

func TestMosquittoKeepsMessagesForADisconnectedClient(t *testing.T) {
	t.Parallel()
	EachMosquitto(t, func(t *testing.T, mosquitto Installation) {
		m := mosquitto.Start(t, "agora-server", "nikos")
		topic := Topic("bazaar", "to", "nikos")
		for _, url := range m.URLs() {
			nikos := []Option{Login("nikos", Password("nikos")), Persistent("shop"), TLS(m.Certificate.Client)}
			send := func(payload string) {
				server, err := Connect(t, m.URL, Login("agora-server", Password("agora-server")))
				must(t, err)
				server.Publish(topic, payload)
				server.Close()
			}
			Subscribe(t, url, topic, nikos...).Close()
			send("before a restart")
			m.Restart()
			send("after a restart")
			returned := Subscribe(t, url, topic, nikos...)
			send("on its return")
			for _, want := range []string{"before a restart", "after a restart", "on its return"} {
				if got := string(returned.Receive()); got != want {
					t.Fatalf("%s: got %q, want %q", url, got, want)
				}
			}
			// A clean session drops whatever the client has not acknowledged yet.
			returned.Close()
			Subscribe(t, url, topic, append(nikos, func(o *mqtt.ClientOptions) { o.SetCleanSession(true) })...).Close()
		}
	})
}

func TestEveryListenerWantsALogin(t *testing.T) {
	t.Parallel()
	EachMosquitto(t, func(t *testing.T, mosquitto Installation) {
		m := mosquitto.Start(t, "nikos")
		for _, url := range m.URLs() {
			for user, welcome := range map[string]bool{"nikos": true, "stranger": false, "": false} {
				client, err := Connect(t, url, Login(user, Password(user)), TLS(m.Certificate.Client))
				client.Close()
				if (err == nil) != welcome {
					t.Errorf("%q at %s: %v", user, url, err)
				}
			}
		}
	})
}
