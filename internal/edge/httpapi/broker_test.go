package httpapi

import (
	"encoding/json"
	"testing"
)

func TestTheBrokersAddressHasNoSecrets(t *testing.T) {
	for broker, want := range map[Broker]string{
		{"tcp://127.0.0.1:1883", true}: `{"host":"127.0.0.1","port":1883,"tls":false,"webSocket":false,` +
			`"loopback":true,"embedded":true}`,
		{"mqtts://[::]:8883", true}: `{"port":8883,"tls":true,"webSocket":false,"loopback":false,"embedded":true}`,
		{"wss://me:secret@broker.example:443/mqtt?key=secret", false}: `{"host":"broker.example","port":443,` +
			`"path":"/mqtt","tls":true,"webSocket":true,"loopback":false,"embedded":false}`,
	} {
		answer, err := (&server{Options: Options{Broker: broker}}).getBroker(t.Context(), nil)
		must(t, err)
		got, err := json.Marshal(answer.Body)
		must(t, err)
		equal(t, broker.URL, string(got), want)
	}
	start(t, setup{}).get("/v1/broker").refuses(404, codeNoRoute, "no MQTT broker")
}
