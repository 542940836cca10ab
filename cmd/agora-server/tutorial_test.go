//go:build unix

package main

import (
	"encoding/json"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/mqtttest"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|json)\n(.*?)```")

// TestTheFirstSaleGoesAsWritten types the page's commands, and expects the
// messages that it shows. Only the build and the ports are the test's own.
func TestTheFirstSaleGoesAsWritten(t *testing.T) {
	mqtttest.Program(t, "mosquitto_pub")
	if _, err := exec.LookPath("curl"); err != nil {
		lacking(t, "curl is not installed")
	}
	blocks, dir := codeBlock.FindAllStringSubmatch(readText(t, "../../docs/guides/first-sale.md"), -1), t.TempDir()
	shell := func(script string) *background { return launch(t, exec.Command("sh", "-ec", script)) }
	_, setup, _ := strings.Cut(blocks[0][2]+blocks[1][2], "\n")
	shell("cd "+dir+"; mkdir my-market; ln -s "+binary+" my-market\n"+strings.TrimSuffix(setup, "./agora-server serve\n")).
		awaitExit(0, "")
	s := serve(t, filepath.Join(dir, "my-market"))
	host, port, _ := net.SplitHostPort(s.mqtt)
	ports := strings.NewReplacer("-h 127.0.0.1", "-h "+host+" -p "+port, "127.0.0.1:8080", s.http)

	// -d says when it has subscribed, and a pipe would hold that back without stdbuf.
	listener := shell("exec $(command -v stdbuf >/dev/null && echo stdbuf -oL) " +
		strings.TrimSpace(ports.Replace(blocks[2][2])) + " -d")
	listener.awaitOutput("SUBACK")
	var last *background
	for _, block := range blocks[3:] {
		if block[1] == "sh" {
			last = shell(ports.Replace(block[2]))
			last.awaitExit(0, "")
			continue
		}
		for shown := range strings.Lines(block[2]) {
			listener.await(shown, func() bool { return hasMessage(listener.output(), shown) })
		}
	}
	last.awaitOutput(`"seller":"nikos"`)
	equal(t, "spent", s.call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.00")
}

// hasMessage reports whether a line of output has all the fields that are shown.
func hasMessage(output, shown string) bool {
	for line := range strings.Lines(output) {
		var got, want any
		if json.Unmarshal([]byte(line), &got) == nil && json.Unmarshal([]byte(shown), &want) == nil && includes(got, want) {
			return true
		}
	}
	return false
}

func includes(got, want any) bool {
	wanted, isObject := want.(map[string]any)
	if !isObject {
		return got == want
	}
	fields, _ := got.(map[string]any)
	for key, value := range wanted {
		if !includes(fields[key], value) {
			return false
		}
	}
	return true
}
