package main

import (
	"net"
	"os"
	"os/exec"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

const examples = "../../examples/"

// lacking skips a test for want of a tool, which CI must have.
func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must not skip this test: %s", what)
	}
	t.Skip(what)
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestThePythonExamplesTrade(t *testing.T) {
	if exec.Command("python3", "-c", "from paho.mqtt.enums import CallbackAPIVersion").Run() != nil {
		lacking(t, "python3 with paho-mqtt 2 is needed: pip install -r examples/requirements.txt")
	}
	s := serve(t,
		withRemote(t).With(worktest.Files{"heraklion/agents/Eleni.JSON": readText(t, examples+"Eleni.JSON")}).Dir)
	python := func(script string) *background {
		host, port, _ := net.SplitHostPort(s.mqtt)
		cmd := exec.Command("python3", examples+script)
		cmd.Env = append(os.Environ(), "MQTT_HOST="+host, "MQTT_PORT="+port)
		return launch(t, cmd)
	}
	seller := python("seller.py")
	seller.awaitOutput("You are in the directory")
	python("buyer.py").awaitExit(0, "Bought black olives from nikos for 1.60")
	seller.awaitOutput("r1: Eleni paid 1.60")
	equal(t, "Eleni's state", s.call(200, "GET "+heraklion+"/conversations/eleni")["state"], "success")

	equal(t, "what Xenos spent", s.call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.10")
	seller.awaitOutput("Xenos paid 1.60")
}
